"""The dealer's edge, and its causes."""

from collections.abc import Iterator, Sequence

from sim.analyses.bias import Bias, Cause
from sim.game.rules import KEYS
from sim.game.variants import in_words
from sim.policy.strategy import stand_at
from sim.prose import counted, listed, set_off
from sim.reports.sentences import DEALERS_IN_WORDS, favours, percent, points, rate_or_blank
from sim.reports.sheet import Block, Sheet
from sim.stats.results import ROUNDING, Solved

_TOPICS = {"dealer": "the way the dealer draws", "strategy": "choosing when to stand"}
SHARES = (
    "Edges and shares are exact. Shares are Shapley values, in points of edge: they add up to the edge, "
    "with the player's own choices brought in last. "
    '"Without" is the edge that would be left if that cause alone were removed. '
    "A cause can have a share although removing it alone changes nothing, or does the opposite. That is "
    "because causes overlap: a share is what one adds on average, over every order of bringing them in."
)


def blocks(biases: Sequence[Bias]) -> Iterator[Block]:
    for why in biases:
        yield from (edges_sheet(why), causes_sheet(why))
        yield " ".join(filter(None, [main_cause(why), details(why), noticing(why)]))
    yield SHARES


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


def main_cause(why: Bias) -> str:
    """The game's lean, and the cause that does most to bring it about."""
    edge = why.exact.dealer_edge
    lean = f"With {set_off(why.matchup.player.name)}, {set_off(why.matchup.game)} {favours(edge)}"
    if abs(edge) < ROUNDING:
        return f"{lean}."
    causes = [cause for cause in why.causes if cause.share * edge > 0 and not why.share_misleads(cause)]
    if not causes:
        return f"{lean}, through several causes together."
    cause = max(causes, key=lambda cause: abs(cause.share))
    extent = "all because" if abs(cause.share - edge) < ROUNDING else "above all because"
    return f"{lean}, {extent} {cause_in_words(why, cause.key)}."


def cause_in_words(why: Bias, key: str) -> str:
    matchup, instead = why.matchup, f"not {set_off(stand_at(why.threshold).name)}"
    if key == "strategy":
        return f"the player plays {set_off(matchup.player.name)}, {instead}"
    if key == "dealer":
        return DEALERS_IN_WORDS.get(
            matchup.dealer.known_as, f"the dealer plays {set_off(matchup.dealer_name)}, {instead}"
        )
    return in_words(matchup.rules, key)


def give_and_take(why: Bias) -> str:
    """Where a casino's edge comes from."""
    causes = [cause for cause in why.causes if not why.share_misleads(cause)]
    gains = [cause for cause in causes if cause.share > 5e-5]
    losses = sorted((cause for cause in causes if cause.share < -5e-5), key=lambda cause: cause.share)
    sides = ("In points of edge, the dealer gains", gains), ("The player gets back", losses)
    return " ".join(f"{side} {listed(map(_in_points, causes))}." for side, causes in sides if causes)


def _in_points(cause: Cause) -> str:
    return f"{100 * abs(cause.share):.2f} from {_topic(cause)}"


def misleading_shares(why: Bias) -> str:
    """A sentence for each cause whose share points away from what it does in this game."""
    return " ".join(
        f"The share of {_topic(cause)} is {points(cause.share)}, but in this game it helps the "
        f"{'player' if cause.share > 0 else 'dealer'}: without it the edge would be "
        f"{rate_or_blank(cause.edge_without)}."
        for cause in why.causes
        if why.share_misleads(cause)
    )


def _topic(cause: Cause) -> str:
    return _TOPICS.get(cause.key) or KEYS[cause.key].topic


def cost_of_ties(why: Bias, other: Solved) -> str:
    reading = (
        "Giving ties to the dealer" if other.matchup.rules.ties == "dealer" else "Calling equal totals a tie"
    )
    edges = f"from {percent(why.exact.dealer_edge)} to {percent(other.exact.dealer_edge)}"
    return f"{reading} would move the dealer's edge in {set_off(why.matchup.game)} {edges}."
