"""Money as people type it."""

import pytest

import sim
from sim.inputs.money import currency_of, read_money, read_risk, read_spread
from sim.inputs.stakes import read_evening, read_staking
from sim.inputs.sweeps import read_sweep
from sim.policy.ramps import Ramp, Sizing, Spread


@pytest.mark.parametrize(
    ("typed", "currency"),
    [
        *[(each, "") for each in (20000, 2e4, "20k", "20K", "20,000", "20 000", "20.000,00")],
        *[(each, "$") for each in ("$20,000", "$ 20k", "$20,000.00", "20000 usd")],
        *[(each, "€") for each in ("€20.000", "20.000 €", "20\u00a0000\u00a0€", "EUR 20.000", "€20,000")],
        ("£20000", "£"),
        ("CHF 20'000", "CHF"),
    ],
)
def test_twenty_thousand(typed, currency):
    assert (read_money(typed, "bankroll"), currency_of([typed])) == (20000, currency)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("20.000", "write 20000"),
        ("$20.000", "write 20000"),
        ("0,000", "single quotes"),  # what a shell makes of $20,000
        ("$20,000.50", "whole number"),
        ("20,5", "whole number"),
        ("$20,00", "whole number"),
        ("-$5", "1 or more"),
        ("$2B", "limit"),
    ],
)
def test_an_amount_that_is_unclear_is_refused(typed, cause):
    with pytest.raises(sim.InputError, match=cause):
        read_money(typed, "bankroll")


@pytest.mark.parametrize(
    "typed", ["25-300", "$25-$300", "$25-300", "25 to 300", "25 - 300", "25\u2013300", "25:300", "25€-300€"]
)
def test_a_spread(typed):
    assert read_spread(typed) == (25, 300)


def test_one_number_is_a_spread_from_1():
    assert [*map(read_spread, (12, "12", "1-12", "1,000", "1k"))] == [(1, 12)] * 3 + [(1, 1000)] * 2


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("300-25", "write 25-300"),
        ("$300", "as 25-300"),
        ("25,300", "as 25-300"),
        ("8..12", "as 25-300"),
        ("25-100-300", "as 25-300"),
        ("5-00", "single quotes"),  # what a shell makes of $25-$300
        ("0-12", "smallest bet"),
        ("-5", "1 or more"),
    ],
)
def test_a_spread_that_is_unclear_is_refused(typed, cause):
    with pytest.raises(sim.InputError, match=cause):
        read_spread(typed)


def test_a_risk():
    assert [*map(read_risk, ("5%", "5 %", 0.05, "0,05"))] == [0.05] * 4
    for typed in "5", "0%", "100%", "nan", "low":
        with pytest.raises(sim.InputError, match="written as 5%"):
            read_risk(typed)


def test_a_spread_bounds_kelly_and_otherwise_asks_for_the_best_bets():
    spread = Spread(25, 300)
    assert read_staking("Half Kelly", "25-300").bets == [Sizing("half-kelly", spread)]
    assert read_staking("flat", "25-300").bets == [Ramp(((0, 25),)), Sizing("best", spread)]
    assert read_staking("0:$25, 2:$100").bets == [Ramp(((0, 25), (2, 100)))]


def test_a_bankroll_that_isnt_given_is_so_many_smallest_bets():
    assert (read_staking().bankroll, read_staking(spread="25-300").bankroll) == (1000, 25000)
    assert (read_evening().bankroll, read_evening(spread="25-300").bankroll) == (100, 2500)


@pytest.mark.parametrize(
    ("bankroll", "spread"), [("$20,000", (10, 120)), ("€25k", (25, 300)), ("$500", (1, 12)), ("20k", (1, 12))]
)
def test_a_bankroll_in_a_currency_gets_a_spread_that_suits_it(bankroll, spread):
    assert read_staking(bankroll=bankroll).bets == [Sizing("best", spread)]
    assert read_staking("flat", bankroll=bankroll).bets == [Ramp(((0, spread[0]),))]
    assert read_evening(bankroll=bankroll).spread == spread


@pytest.mark.parametrize(
    "call",
    [
        lambda: sim.solve(seen=range(10**10)),
        lambda: sim.solve(seen="1..9999," * 5000),
        lambda: sim.count(spread=range(1, 10**10)),
        lambda: sim.evening(bet=range(1, 10**10)),
        lambda: sim.count(bet=["best", "kelly"], spread=range(1, 9000)),
        lambda: sim.count(rules="lab", count="hi-lo", set="target=20..23", bet=range(1, 9000)),
        lambda: sim.env("lab", count="hi-lo", bets=range(10**10)),
    ],
)
def test_a_list_past_its_limit_is_refused_before_it_is_read(call):
    with pytest.raises(sim.InputError, match="limit of"):
        call()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("count --spread $25-$300 --bankroll €5000", "both $ and €"),
        ("evening --bet £5 --bankroll $500", "both £ and $"),
        ("count --spread 25-300 --bet 0:1,2:4", "write bets in money"),
        ("evening --spread 25-300 --bet 10", "below the spread's smallest bet"),
        ("evening --spread 25-300 --bankroll 20", "bankroll of 20 is below"),
        ("evening --spread 25-300 --max-bet 12", "largest bet of 12 is below"),
        ("evening --spread 5-10 --spread 25-300", "one spread"),
        ("count --bet 25-300", "give it as the spread"),
        ("count --per-hour 0", "games an hour"),
        ("evening --bet kelly", "add --count"),
        ("evening --bet kely", "'kelly'"),
        ("indices --bet kelly", "needs a bankroll"),
        ("count --set penetration=0.9..0.5", "must rise"),
    ],
)
def test_amounts_that_dont_fit_together_are_refused(line, cause, cli):
    assert cause in cli(line).refusal()


@pytest.mark.parametrize(
    ("typed", "shares"),
    [
        ("0.5..0.9", [0.5, 0.6, 0.7, 0.8, 0.9]),
        ("65%..80%", [0.65, 0.7, 0.75, 0.8]),
        ("0.57..0.59,3/4", [0.57, 0.58, 0.59, 0.75]),
    ],
)
def test_a_range_of_penetrations(typed, shares):
    assert read_sweep(f"penetration={typed}") == {"penetration": shares}
