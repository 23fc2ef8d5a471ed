"""The dealer's edge, and its causes."""

from collections.abc import Iterator, Sequence

from sim.analyses.bias import Bias
from sim.reports.sentences import cause_in_words, main_cause, percent, points
from sim.reports.sheet import Block, Sheet

SHARES = (
    "All figures are exact. Shares are Shapley values, in points of edge: they add up to the edge, whatever "
    'the order of the causes. "Without" is the edge that would be left if that cause alone were removed.'
)


def blocks(biases: Sequence[Bias]) -> Iterator[Block]:
    for why in biases:
        yield from (edges_sheet(why), causes_sheet(why), main_cause(why))
    yield SHARES


def edges_sheet(why: Bias) -> Sheet:
    rules, player, dealer, _ = why.matchup
    edges = [(player.name, why.rates.dealer_edge)]
    if why.ceiling:
        best, best_edge, optimal_edge = why.ceiling
        edges += [(f"the best threshold, stand-at-{best}", best_edge), ("perfect play", optimal_edge)]
    title = f"{rules.label}: the edge of the dealer, who plays {dealer.name}"
    return Sheet(title, ["against", "dealer edge"], [[name, percent(edge, 4)] for name, edge in edges])


def causes_sheet(why: Bias) -> Sheet:
    rows = [
        [key, cause_in_words(why, key), points(share, 4), percent(rest, 4)] for key, share, rest in why.causes
    ]
    rows.append(["total", "", points(why.rates.dealer_edge, 4), ""])
    title = f"Why, starting from a fair game in which both seats stand at {why.threshold}"
    return Sheet(title, ["cause", "in words", "share", "without"], rows, text_columns=2)
