"""Labels whose meaning shows only in the whole chart, such as whether `88` is a total or a pair."""

from sim.policy.hand_labels import ACE_AS_ELEVEN, read_dealer, read_hands, read_upcards, repeated_card
from sim.strategies.charts import words
from sim.strategies.charts.records import Record


def with_plain_labels(records: list[Record]) -> list[Record]:
    """The records, relabelled so that each can be read by itself."""
    if all(record.dealer == "0" for record in records):  # as a game that hides the upcard is observed
        records = [record._replace(dealer="") for record in records]
    records = _with_pairs_spelled(_with_pair_totals_halved(_with_hands_down(records)))
    return _with_surrenders_last(records)


def _with_hands_down(records: list[Record]) -> list[Record]:
    """The records transposed, if the dealer is down the side and the player's hands are across."""
    down = {record.hand for record in records} - {"move"}
    across = [read_hands(label) for label in {record.dealer for record in records}]
    if records[0].soft or not all(map(read_dealer, down)) or not all(across):
        return records
    kinds = {hands.kind for hands in across if hands}
    has_16 = any(16 in hands.numbers for hands in across if hands)
    if all(map(read_upcards, down)):
        # If the numbers down the side reach 17 they are the player's, and those across the dealer's totals.
        highest = max((read_upcards(label)[-1] for label in down), default=0)
        is_turned = (highest < 17 and bool(kinds & {"hard", "soft"})) or (highest <= ACE_AS_ELEVEN and has_16)
    else:  # both sides are totals, and only the player has pairs
        is_turned = has_16 and "pair" in kinds and not all(read_dealer(record.dealer) for record in records)
    return [each._replace(hand=each.dealer, dealer=each.hand) for each in records] if is_turned else records


def _with_pair_totals_halved(records: list[Record]) -> list[Record]:
    """With `pair 8` for 16, if the pairs are listed by their totals. Aces then come to 2 or to 22."""
    labels = {
        record.hand: record.hand.removeprefix("pair ") for record in records if record.section == "pair"
    }
    totals = {label: int(number) for label, number in labels.items() if number.isdecimal()}
    if not ({*totals.values()} <= {*range(2, 23, 2)} and {*totals.values()} & {*range(12, 21)}):
        return records
    pairs = {("pair", label): f"pair {total // 2}" for label, total in totals.items()}
    return [record._replace(hand=pairs.get((record.section, record.hand), record.hand)) for record in records]


def _with_pairs_spelled(records: list[Record]) -> list[Record]:
    """With `pair 8` for a label such as `88`, unless that is a total among its neighbours."""
    follow_a_row = {hands.numbers.stop for record in records if (hands := read_hands(record.hand))}
    repeated = [record for record in records if not record.soft and repeated_card(record.hand)]
    pairs = {each.hand for each in repeated if int(each.hand) not in follow_a_row | {22}}
    for each in repeated:
        choices = words.read_choices(str(each.content)) or ()
        if each.section == "pair" or "split" in choices or words.SPLIT_IF_DAS in choices:
            pairs.add(each.hand)
    if pairs:  # 22 follows 21 either way, so it is a pair in the company of another
        pairs.add("22")
    spelled = {label: f"pair {repeated_card(label)}" for label in pairs}
    return [record._replace(hand=spelled.get(record.hand, record.hand)) for record in records]


def _with_surrenders_last(records: list[Record]) -> list[Record]:
    """A block for surrender, perhaps of Y and N, adds to the moves that the other blocks give."""
    block = [
        record for record in records if record.section == "surrender" and record.content not in ("n", "no")
    ]
    block = [record._replace(content="r") if record.content in ("y", "yes") else record for record in block]
    return [record for record in records if record.section != "surrender"] + block
