"""The report's section on counting cards."""

from sim.analyses.count import CountingResult
from sim.analyses.study import Study
from sim.prose import set_off
from sim.reports.page.section import Section, rows_without_seconds
from sim.reports.plots.counts import edges_by_count
from sim.reports.sheets import count
from sim.stats.results import names_row


def finding(result: CountingResult) -> str:
    return f"All of that is from a fresh shoe. {count.verdict([result])}"


def section(study: Study) -> Section:
    result = study.counting
    assert result
    row = rows_without_seconds([result])[0]
    levels = [names_row(result.run.matchup) | level for level in row.pop("by_count")]
    (plot,) = edges_by_count([result])
    introduction = (
        "A counter adds up a tag for each card that is seen, and bets more when the rest favour "
        "the player. The true count is that sum for each deck unseen."
    )
    blocks = list(count.blocks([result]))
    heading = f"Counting cards in {set_off(result.run.matchup.game)}"
    return Section("counting", heading, introduction, plot, blocks, levels, {"winnings": [row]})
