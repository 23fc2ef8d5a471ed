"""The commands that ask whether a game is fair: `sim balance`, `sim bias` and `sim report`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from sim.cli import options as opt
from sim.cli.output import Output
from sim.cli.streams import emit, working
from sim.cli.working import working_on
from sim.feedback import tracked
from sim.inputs.numbers import read_edge
from sim.inputs.sampling import read_sampling
from sim.planning.reporting import report_on
from sim.planning.request import Request
from sim.planning.rivals import other_dealers


def balance(
    rules: opt.Rules = None,
    settings: opt.Settings = None,
    strategy: Annotated[
        list[str] | None,
        Option(metavar="S", help="How the player plays. Default: optimal, which is perfect play."),
    ] = None,
    dealer: opt.Dealers = None,
    edge: Annotated[
        str, Option(metavar="X", help="The dealer's edge to aim for, such as 1% or 0.01. 0 is a fair game.")
    ] = "0",
    form: opt.Format = None,
    out: Annotated[
        Path | None,
        Option(
            metavar="PATH",
            help="Write the result here. A name that ends in .toml gets the game with the best change, "
            "as a rule file.",
        ),
    ] = None,
    plot: opt.Plot = None,
) -> None:
    """Find the smallest changes that make a game fair."""
    from sim.analyses.balance import balance
    from sim.reports.sheets.balance import blocks, rule_file

    is_rule_file = out is not None and out.suffix.lower() == ".toml"
    output = Output(form, None if is_rule_file else out, plot)
    saving = Output(None, out)
    aim = read_edge(edge)
    with working():
        matchup = Request(strategy, rules, dealer, settings, default_player="optimal", solves=True).single()
        found = balance(matchup, other_dealers(matchup), aim)
    if is_rule_file:
        saving.write(rule_file(found[0]))
    output.show_results(found, blocks(found))
    output.draw(found)


def bias(
    rules: opt.Rules = None,
    settings: opt.Settings = None,
    strategy: opt.Players = None,
    dealer: opt.Dealers = None,
    form: opt.Format = None,
    out: opt.Out = None,
    plot: opt.Plot = None,
) -> None:
    """Measure the dealer's edge, and find the rules to blame.

    The edge is what the player loses on average, as a share of the bet. Each rule gets a share of it.
    """
    from sim.analyses.bias import bias_of
    from sim.reports.sheets.bias import blocks

    request = Request(strategy, rules, dealer, settings, solves=True)
    output = Output(form, out, plot)
    with working():
        matchups = request.matchups()
        output.check_panels(len(matchups))
        biases = [bias_of(matchup) for matchup in tracked("Explaining", matchups)]
    output.show_results(biases, blocks(biases), request.failures)
    output.draw(biases)


def report(
    rules: opt.Rules = None,
    settings: opt.Settings = None,
    strategy: opt.Players = None,
    dealer: opt.Dealers = None,
    games: opt.Games = None,
    precision: opt.Precision = None,
    seed: opt.Seed = None,
    threads: opt.Threads = None,
    cluster: opt.Cluster = None,
    out: Annotated[Path, Option(metavar="FOLDER", help="Where to write it.")] = Path("sim-report"),
) -> None:
    """Write the whole story as one page, with plots.

    The page is about the first strategy and the first dealer; any others join its comparisons.
    """
    request = Request(strategy, rules, dealer, settings)
    with working_on(cluster, read_sampling(games, precision, seed, threads)) as sampling:
        page = report_on(request, out, sampling)
    emit(f"Wrote {page}, from seed {sampling.seed}.\n")
