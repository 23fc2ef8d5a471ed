"""A plot of what each index play earns."""

from matplotlib.axes import Axes

from sim.analyses.indices.choosing import IndexPlay, IndexPlays
from sim.reports.plots import canvas
from sim.reports.plots.canvas import PLAYER, Plot
from sim.reports.plots.rankings import MOST_BARS
from sim.reports.sheets.indices import bets_in_words, verdict


def gain_bars(found: IndexPlays) -> Plot:
    shown = found.plays[:MOST_BARS]
    gains = [100 * each.gain for each in shown]
    labels = [_label(found, each) for each in shown]

    def draw(axes: Axes) -> None:
        axes.barh(range(len(gains)), gains, 0.6, color=PLAYER)
        for row, gain in enumerate(gains):
            canvas.label_beside(axes, gain, row, f"{gain:.4f}", size=10)
        canvas.rows_named(axes, labels or ["none"])
        axes.set_xlim(0, 1.25 * max(gains, default=1))
        axes.locator_params(axis="x", nbins=4)
        axes.set_xlabel("estimated gain in 100 games")
        only = f"The first {len(shown)} are shown. " * (len(shown) < len(found.plays))
        canvas.footnote(axes, f"{only}For {found.count.name}, with {bets_in_words(found)}.")

    return Plot(verdict(found), draw, 1.5 + 0.25 * len(shown))


def _label(found: IndexPlays, play: IndexPlay) -> str:
    hand = " v ".join(filter(None, found.hand_and_upcard(play)))
    return f"{hand}: {play.play}" if play.candidate.written else play.play
