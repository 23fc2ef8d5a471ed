"""Reading a Q-table or a policy from an array, indexed [total, upcard, usable ace, ..., action]."""

from collections import defaultdict
from functools import lru_cache
from itertools import product
from typing import Any

from sim.game.view import Cell, Column
from sim.policy.written_cells import WrittenCell
from sim.strategies.charts.records import ChartError, Record, Records, check_size
from sim.strategies.charts.words import MOVES, plain

HOW_TO_INDEX = "index it by total, upcard, usable ace and action, each from 0, as in (32, 11, 2, 2)"
AS_JSON = "save it as JSON, with json.dump({str(state): list(values) for state, values in q.items()}, file)"


def records_of_array(data: Any) -> Records:
    """A record for each group of states with equal values, since reading each state by itself is slow."""
    import numpy as np

    check_size(getattr(data, "size", 0))
    try:
        array = np.asarray(data, float)
    except (TypeError, ValueError):
        raise ChartError("is neither keyed by state nor an array of numbers", AS_JSON) from None
    shape, has_actions = array.shape, array.ndim >= 4
    are_actions = not has_actions or 2 <= shape[-1] <= len(MOVES)
    if array.ndim < 2 or shape[2:3] not in [(), (2,)] or not are_actions or not array.size:
        raise ChartError(f"has the shape {shape}", HOW_TO_INDEX)
    upcards = _upcards(np.nan_to_num(array).reshape(*shape[:2], -1).any(axis=(0, 2)).tolist())
    cells = _cells(len(array), upcards, array.ndim > 2, shape[3:-1])
    if not cells:
        return
    numbers = array[:, list(upcards)].reshape(len(cells), -1)
    sums = np.nansum(numbers[np.nan_to_num(numbers).any(axis=1)], axis=1)
    if has_actions and ((numbers < 0).any() or (abs(sums - 1) > 0.011).any()):
        # They aren't chances, so only their order matters: the best becomes -1, the next -2, and so on.
        beaten_by = (numbers[:, None] > numbers[..., None]).sum(axis=2)
        numbers = np.where(np.isnan(numbers), np.nan, -1.0 - beaten_by)
    alike = defaultdict(list)
    for at, as_bytes in enumerate(
        np.ascontiguousarray(numbers).view(f"V{numbers[0].nbytes}").ravel().tolist()
    ):
        alike[as_bytes].append(at)
    for group in alike.values():
        first, texts = cells[group[0]], [plain(number) for number in numbers[group[0]].tolist()]
        index = (first.cell.total, first.cell.column.upcard, int(first.cell.soft))[
            : array.ndim
        ] + first.further
        yield Record(
            f"index {index}",
            {str(action): text for action, text in enumerate(texts)} if has_actions else texts[0],
            str(first.cell.total),
            soft=str(index[2]) if array.ndim > 2 else "",
            origin="array",
            cells=[cells[at] for at in group],
        )


def _upcards(is_filled: list[bool]) -> range:
    """The indexes that stand for what the dealer shows, from whether each has any values."""
    if is_filled[0] and not any(is_filled[1:]):  # the game hides the upcard
        return range(1)
    if is_filled[0] and not is_filled[-1]:
        raise ChartError("has values for an upcard of 0, and none for its last", HOW_TO_INDEX)
    is_ace_at_11 = len(is_filled) == 12 and not is_filled[1]
    return range(2 if is_ace_at_11 else 1, len(is_filled))


@lru_cache(maxsize=4)
def _cells(totals: int, upcards: range, has_softness: bool, further: tuple[int, ...]) -> list[WrittenCell]:
    """In the order of the array's elements."""
    states = product(range(totals), upcards, [False, True][: 1 + has_softness], product(*map(range, further)))
    return [
        WrittenCell(Cell(total, soft, Column(upcard)), further=rest) for total, upcard, soft, rest in states
    ]
