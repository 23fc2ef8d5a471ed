"""Labels whose meaning shows only in the whole chart, such as whether `88` is a total or a pair."""

from sim.policy.hand_labels import ACE_AS_ELEVEN, doubled_card, read_dealer, read_hands, read_upcards
from sim.strategies.charts import words
from sim.strategies.charts.entries import Entry


def with_plain_labels(entries: list[Entry]) -> list[Entry]:
    """The entries, relabelled so that each can be read by itself."""
    if all(entry.dealer == "0" for entry in entries):  # as a game that hides the upcard is observed
        entries = [entry._replace(dealer="") for entry in entries]
    entries = _with_pairs_spelled(_with_pair_totals_halved(_with_hands_down(entries)))
    return _with_surrenders_last(entries)


def _with_hands_down(entries: list[Entry]) -> list[Entry]:
    """Turned about, if the dealer is down the side and the player's hands are across."""
    down = {entry.hand for entry in entries} - {"move"}
    across = [read_hands(label) for label in {entry.dealer for entry in entries}]
    if entries[0].soft or not all(map(read_dealer, down)) or not all(across):
        return entries
    kinds = {hands.kind for hands in across if hands}
    has_16 = any(16 in hands.numbers for hands in across if hands)
    if all(map(read_upcards, down)):
        # If the numbers down the side reach 17 they are the player's, and those across the dealer's totals.
        highest = max((read_upcards(label)[-1] for label in down), default=0)
        is_turned = (highest < 17 and bool(kinds & {"hard", "soft"})) or (highest <= ACE_AS_ELEVEN and has_16)
    else:  # both sides are totals, and only the player has pairs
        is_turned = has_16 and "pair" in kinds and not all(read_dealer(entry.dealer) for entry in entries)
    return [each._replace(hand=each.dealer, dealer=each.hand) for each in entries] if is_turned else entries


def _with_pair_totals_halved(entries: list[Entry]) -> list[Entry]:
    """With `pair 8` for 16, if the pairs are listed by their totals. Aces then come to 2 or to 22."""
    labels = {entry.hand: entry.hand.removeprefix("pair ") for entry in entries if entry.section == "pair"}
    totals = {label: int(number) for label, number in labels.items() if number.isdecimal()}
    if not ({*totals.values()} <= {*range(2, 23, 2)} and {*totals.values()} & {*range(12, 21)}):
        return entries
    pairs = {("pair", label): f"pair {total // 2}" for label, total in totals.items()}
    return [entry._replace(hand=pairs.get((entry.section, entry.hand), entry.hand)) for entry in entries]


def _with_pairs_spelled(entries: list[Entry]) -> list[Entry]:
    """With `pair 8` for a label such as `88`, unless that is a total among its neighbours."""
    follow_a_row = {hands.numbers.stop for entry in entries if (hands := read_hands(entry.hand))}
    doubled = [entry for entry in entries if not entry.soft and doubled_card(entry.hand)]
    pairs = {each.hand for each in doubled if int(each.hand) not in follow_a_row | {22}}
    for each in doubled:
        choices = words.read_choices(str(each.content)) or ()
        if each.section == "pair" or "split" in choices or words.SPLIT_IF_DAS in choices:
            pairs.add(each.hand)
    if pairs:  # 22 follows 21 either way, so it is a pair in the company of another
        pairs.add("22")
    spelled = {label: f"pair {doubled_card(label)}" for label in pairs}
    return [entry._replace(hand=spelled.get(entry.hand, entry.hand)) for entry in entries]


def _with_surrenders_last(entries: list[Entry]) -> list[Entry]:
    """A block for surrender, perhaps of Y and N, adds to the moves that the other blocks give."""
    block = [entry for entry in entries if entry.section == "surrender" and entry.content not in ("n", "no")]
    block = [entry._replace(content="r") if entry.content in ("y", "yes") else entry for entry in block]
    return [entry for entry in entries if entry.section != "surrender"] + block
