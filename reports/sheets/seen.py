"""What an answer for the rest of a shoe is about: which cards are left, and how the strategies play them."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from sim.game.rules import ACE, Rules
from sim.game.settling import insurance_gains
from sim.game.variants import offers_insurance
from sim.policy.strategy import Kind, Matchup
from sim.prose import counted
from sim.reports.sheet import Block
from sim.stats.results import ROUNDING, Row


def seen_blocks(matchups: Sequence[Matchup], dealt: Sequence[int] | None = None) -> Iterator[Block]:
    """Nothing for a fresh shoe. `dealt` has one hand's cards, and last any upcard."""
    games = list(dict.fromkeys(each.rules for each in matchups))
    if not games[0].cards_gone:
        return
    sentences = [_cards_left(games, dealt), *_strategies(matchups)]
    if len(games) == 1 and offers_insurance(games[0]):
        sentences += _insurance(games[0], dealt)
    yield " ".join(sentences)


def footer(rules: Rules) -> list[Row]:
    """For a chart's CSV, whose grid names no rules. A chart that is read back may have a footer."""
    line = f"For the shoe that is left after --seen {rules.cards_gone_as_typed}"
    return [{"hand": line}] if rules.cards_gone else []


def _cards_left(games: Sequence[Rules], dealt: Sequence[int] | None) -> str:
    rules = games[0]
    seen = f"Seen: {rules.cards_gone_as_typed}."
    if dealt is not None:
        others = "The hand and the dealer's face-up cards" if rules.cards_shown else "The hand's cards"
        return (
            f"{seen} {others} are gone as well, which leaves {counted(rules.deck.size - len(dealt), 'card')}."
        )
    if len({each.deck.size for each in games}) > 1:
        return f"{seen} The next game is dealt from the rest of each shoe."
    return f"{seen} The next game is dealt from the {counted(rules.deck.size, 'card')} left."


def _strategies(matchups: Sequence[Matchup]) -> Iterator[str]:
    kinds = {seat.kind for each in matchups for seat in (each.player, each.dealer)}
    if Kind.BASIC in kinds:
        yield "Here basic is the best chart for just those cards, and may differ from a fresh shoe's."
    if Kind.OPTIMAL in kinds:
        yield "Perfect play (optimal) knows just which cards are left."


def _insurance(rules: Rules, dealt: Sequence[int] | None) -> list[str]:
    """No strategy insures, but a shoe that is rich in tens can make that pay."""
    if not (dealt[-1] == ACE if dealt else rules.deck.holds(ACE)):
        return []
    gain = fmean(insurance_gains(rules, rules.deck.without(dealt or [ACE])))
    if dealt:
        return [f"Insurance is not in these values; taking it would add {gain:+z.6f}."]
    return ["These odds leave out insurance, which these cards make worth taking."] if gain > ROUNDING else []
