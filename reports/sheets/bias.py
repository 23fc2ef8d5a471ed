"""The tables and sentences of `sim bias`: the dealer's edge, and each cause's share of it."""

from collections.abc import Iterator, Sequence

from sim.analyses.bias import Bias, Cause
from sim.game.rules import KEYS
from sim.game.variants import in_words
from sim.policy.strategy import stand_at
from sim.prose import counted, listed, set_off
from sim.reports.sentences import DEALERS_IN_WORDS, favours, percent, points, rate_or_blank, when_playing
from sim.reports.sheet import Block, Sheet
from sim.stats.results import ROUNDING, Solved

_TOPICS = {"dealer": "the dealer's strategy", "strategy": "choosing when to stand"}
SHARES = (
    "These figures are exact. The shares are in percentage points, and add up to the dealer's edge. "
    '"Without" is the edge that would be left if that cause alone were removed. '
    "The two can seem to disagree, because causes overlap: what one adds depends on which others are there. "
    "So a share is what the cause adds on average, over every order of bringing the causes in "
    "(its Shapley value). The player's own choices always come in last."
)


def blocks(biases: Sequence[Bias]) -> Iterator[Block]:
    for bias in biases:
        yield from (edges_sheet(bias), causes_sheet(bias))
        yield " ".join(filter(None, [main_cause(bias), details(bias), hands_to_notice(bias)]))
    yield SHARES


def details(bias: Bias) -> str:
    return f"{gains_and_losses(bias) if bias.matchup.rules.options else ''} {misleading_shares(bias)}".strip()


def hands_to_notice(bias: Bias) -> str:
    hands = bias.hands_to_notice
    if hands is None:
        return ""
    many = counted(hands, "game") if hands < 100 else f"about {float(f'{hands:.2g}'):,.0f} games"
    return f"A player would need {many} to tell this game from a fair one."


def edges_against(bias: Bias) -> list[tuple[str, float]]:
    """The dealer's edge against the player, the best stand-at-N and perfect play, each with its name."""
    edges = [(bias.matchup.player.name, bias.exact.dealer_edge)]
    if bias.best_play:
        best, best_edge, optimal_edge = bias.best_play
        edges += [(f"stand-at-{best}, the best total to stand on", best_edge), ("perfect play", optimal_edge)]
    return edges


def edges_sheet(bias: Bias) -> Sheet:
    matchup, edges = bias.matchup, edges_against(bias)
    title = (
        f"{set_off(matchup.rules.label)}: the edge of the dealer, who plays {set_off(matchup.dealer_name)}"
    )
    return Sheet(
        title, ["the player's strategy", "dealer edge"], [[name, percent(edge, 4)] for name, edge in edges]
    )


def causes_sheet(bias: Bias) -> Sheet:
    rows = [
        [key, cause_in_words(bias, key), points(share, 4), rate_or_blank(rest, 4)]
        for key, share, rest in bias.causes
    ]
    rows.append(["total", "", points(bias.exact.dealer_edge, 4), ""])
    title = (
        f"Why {set_off(bias.matchup.game)} differs from a fair game, in which both stand at {bias.threshold}"
    )
    return Sheet(title, ["cause", "in words", "share", "without"], rows, text_columns=2)


def main_cause(bias: Bias) -> str:
    """A sentence on which seat the game favours, and the cause that does most to bring that about."""
    edge = bias.exact.dealer_edge
    verdict = f"{when_playing(bias.matchup)} {favours(edge)}"
    if abs(edge) < ROUNDING:
        return f"{verdict}."
    causes = [cause for cause in bias.causes if cause.share * edge > 0 and not bias.share_misleads(cause)]
    if not causes:
        return f"{verdict}, through several causes together."
    cause = max(causes, key=lambda cause: abs(cause.share))
    extent = "entirely because" if abs(cause.share - edge) < ROUNDING else "mainly because"
    return f"{verdict}, {extent} {cause_in_words(bias, cause.key)}."


def cause_in_words(bias: Bias, key: str) -> str:
    matchup, instead = bias.matchup, f"not {set_off(stand_at(bias.threshold).name)}"
    if key == "strategy":
        return f"the player plays {set_off(matchup.player.name)}, {instead}"
    if key == "dealer":
        return DEALERS_IN_WORDS.get(
            matchup.dealer.known_as, f"the dealer plays {set_off(matchup.dealer_name)}, {instead}"
        )
    return in_words(matchup.rules, key)


def gains_and_losses(bias: Bias) -> str:
    """Sentences on which causes add to the dealer's edge, and which take from it."""
    causes = [cause for cause in bias.causes if not bias.share_misleads(cause)]
    gains = [cause for cause in causes if cause.share > 5e-5]
    losses = sorted((cause for cause in causes if cause.share < -5e-5), key=lambda cause: cause.share)
    sides = ("In percentage points, the dealer gains", gains), ("The player gets back", losses)
    return " ".join(f"{side} {listed(map(_in_points, causes))}." for side, causes in sides if causes)


def _in_points(cause: Cause) -> str:
    return f"{100 * abs(cause.share):.2f} from {topic_of(cause)}"


def misleading_shares(bias: Bias) -> str:
    """A sentence for each cause whose share points away from what it does in this game."""
    return " ".join(
        f"Although {topic_of(cause)} has a share of {points(cause.share)}, in this game it helps the "
        f"{'player' if cause.share > 0 else 'dealer'}: without it the edge would be "
        f"{rate_or_blank(cause.edge_without)}."
        for cause in bias.causes
        if bias.share_misleads(cause)
    )


def topic_of(cause: Cause) -> str:
    """The cause in a few words, such as `doubling`."""
    return _TOPICS.get(cause.key) or KEYS[cause.key].topic


def cost_of_ties(bias: Bias, other: Solved) -> str:
    reading = (
        "Giving ties to the dealer" if other.matchup.rules.ties == "dealer" else "Calling equal totals a tie"
    )
    edges = f"from {percent(bias.exact.dealer_edge)} to {percent(other.exact.dealer_edge)}"
    return f"{reading} would move the dealer's edge in {set_off(bias.matchup.game)} {edges}."
