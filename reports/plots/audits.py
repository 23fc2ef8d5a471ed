"""What an audit found in a class."""

from collections import Counter
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from sim.analyses.gradebook import Mark, kind_in_words
from sim.prose import counted, set_off
from sim.reports.plots import canvas
from sim.reports.plots.canvas import DEALER, INK, NEUTRAL, PLAYER, Plot
from sim.reports.sentences import percent
from sim.reports.sheets.audit import toughest_first

MOST_NAMED = 30


def audit_plots(marks: Sequence[Mark]) -> list[Plot]:
    with_dealers = sorted((each for each in marks if each.dealer), key=toughest_first)
    return [findings(marks), dealers(with_dealers)] if with_dealers else [findings(marks)]


def findings(marks: Sequence[Mark]) -> Plot:
    verdicts = Counter(each.verdict for each in marks)
    kinds = Counter(kind_in_words(fault.kind) for each in marks for fault in each.faults)
    bars = [
        ("no fault", verdicts["passes"], PLAYER),
        *((kind, count, DEALER) for kind, count in kinds.most_common()),
        ("an error", verdicts["error"], NEUTRAL),
    ]
    labels, counts, colours = zip(*bars, strict=True)

    def draw(axes: Axes) -> None:
        axes.barh(range(len(bars)), counts, 0.6, color=colours)
        for row, count in enumerate(counts):
            canvas.label_beside(axes, count, row, f"{count:,}")
        canvas.rows_named(axes, labels)
        axes.set_xlim(0, 1.15 * max(counts))
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        canvas.label_below(axes, "programs; one may have several faults")

    game = set_off(marks[0].matchup.rules.label)
    title = f"{verdicts['passes']:,} of {counted(len(marks), 'program')} passed the audit of {game}"
    return Plot(title, draw, max(2.2, 1.1 + 0.33 * len(bars)))


def dealers(marks: Sequence[Mark]) -> Plot:
    """Toughest first, and named while there is room."""
    found = [each.dealer for each in marks if each.dealer]
    is_named, player = len(marks) <= MOST_NAMED, marks[0].matchup.player.name

    def draw(axes: Axes) -> None:
        rows = range(len(found)) if is_named else range(1, len(found) + 1)
        lows, highs = zip(*(each.interval for each in found), strict=True)
        axes.hlines(rows, lows, highs, color=NEUTRAL, lw=3 if is_named else 1.5)
        edges = [each.edge for each in found]
        colours = [DEALER if edge > 0 else PLAYER for edge in edges]
        axes.scatter(edges, rows, 30 if is_named else 10, colours, zorder=3)
        axes.axvline(0, color=INK, lw=0.8)
        if is_named:
            canvas.rows_named(axes, [canvas.wrapped(each.name, 28, lines=1) for each in marks])
        else:
            axes.set(ylim=(len(found) + 1, 0), ylabel="programs, toughest dealer first")
        axes.locator_params(axis="x", nbins=6)
        axes.xaxis.set_major_formatter(canvas.percentages())
        canvas.label_below(axes, f"the dealer's edge against the player {player}, with its 95% interval")

    title = f"The toughest dealer has an edge of {percent(found[0].edge, 1)}"
    return Plot(title, draw, max(2.2, 1.3 + 0.26 * len(marks)) if is_named else 5.5)
