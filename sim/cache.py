"""Work that is kept for the next question, such as a game's table. All of it shares one bound on memory.

Large values go first, since one of them takes the room of hundreds of tables; and then whatever was used
longest ago. Anything here can be worked out again, so losing it only costs time.
"""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Value = TypeVar("Value")

MOST_BYTES = 96 * 2**20
_LEAST_BYTES = 2**16  # that an entry counts for, which covers its key and Python's own objects

_entries: dict[Hashable, tuple[Any, int]] = {}  # each value with its bytes, oldest first
_lock = threading.Lock()


def cached(key: Hashable, make: Callable[[], Value], bytes_in: Callable[[Value], int] | None = None) -> Value:
    """The value that is kept under this key, or else a new one, which is then kept."""
    value: Value | None = find(key)
    if value is None:
        value = make()
        keep(key, value, bytes_in(value) if bytes_in else 0)
    return value


def find(key: Hashable) -> Any:
    """The value that is kept under this key, or None."""
    with _lock:
        if key not in _entries:
            return None
        _entries[key] = _entries.pop(key)
        return _entries[key][0]


def take(key: Hashable) -> Any:
    """As `find`, but nobody else can have the value until it is kept again."""
    with _lock:
        return _entries.pop(key, (None, 0))[0]


def keep(key: Hashable, value: object, size: int) -> None:
    """`size` is roughly the value's bytes. The newest value stays, however large it is."""
    with _lock:
        _entries.pop(key, None)
        _entries[key] = value, max(size, _LEAST_BYTES)
        # However large the newest is, it leaves room for the tables that the next question will need.
        overflow = max(0, size - MOST_BYTES * 3 // 4)
        excess = sum(size for _, size in _entries.values()) - overflow - MOST_BYTES
        others = list(_entries.items())[:-1] if excess > 0 else []
        for each, _ in sorted(others, key=lambda entry: entry[1][1] < MOST_BYTES // 8):
            if excess > 0:
                excess -= _entries.pop(each)[1]


def clear() -> None:
    with _lock:
        _entries.clear()
