"""The dealer's edge, and its causes."""

from collections.abc import Iterator, Sequence

from sim.analyses.bias import Bias
from sim.prose import counted, set_off
from sim.reports.sentences import (
    cause_in_words,
    give_and_take,
    main_cause,
    misleading_shares,
    percent,
    points,
    rate_or_blank,
)
from sim.reports.sheet import Block, Sheet

SHARES = (
    "Edges and shares are exact. Shares are Shapley values, in points of edge: they add up to the edge, "
    "with the player's own choices brought in last. "
    '"Without" is the edge that would be left if that cause alone were removed. '
    "A cause can have a share although removing it alone changes nothing, or does the opposite. That is "
    "because causes overlap: a share is what one adds on average, over every order of bringing them in."
)


def blocks(biases: Sequence[Bias]) -> Iterator[Block]:
    for why in biases:
        yield from (edges_sheet(why), causes_sheet(why), f"{summary(why)} {noticing(why)}".strip())
    yield SHARES


def summary(why: Bias) -> str:
    return f"{main_cause(why)} {details(why)}".strip()


def details(why: Bias) -> str:
    return f"{give_and_take(why) if why.matchup.rules.options else ''} {misleading_shares(why)}".strip()


def noticing(why: Bias) -> str:
    hands = why.hands_to_notice
    if hands is None:
        return ""
    many = counted(hands, "hand") if why.exact.odds else f"about {float(f'{hands:.2g}'):,.0f} hands"
    return f"It takes {many} to show that edge four times in five."


def edges_against(why: Bias) -> list[tuple[str, float]]:
    """The player as given, and those who do best."""
    edges = [(why.matchup.player.name, why.exact.dealer_edge)]
    if why.ceiling:
        best, best_edge, optimal_edge = why.ceiling
        edges += [(f"the best threshold, stand-at-{best}", best_edge), ("perfect play", optimal_edge)]
    return edges


def edges_sheet(why: Bias) -> Sheet:
    matchup, edges = why.matchup, edges_against(why)
    title = (
        f"{set_off(matchup.rules.label)}: the edge of the dealer, who plays {set_off(matchup.dealer_name)}"
    )
    return Sheet(title, ["against", "dealer edge"], [[name, percent(edge, 4)] for name, edge in edges])


def causes_sheet(why: Bias) -> Sheet:
    rows = [
        [key, cause_in_words(why, key), points(share, 4), rate_or_blank(rest, 4)]
        for key, share, rest in why.causes
    ]
    rows.append(["total", "", points(why.exact.dealer_edge, 4), ""])
    title = f"Why, starting from a fair game in which both seats stand at {why.threshold}"
    return Sheet(title, ["cause", "in words", "share", "without"], rows, text_columns=2)
