"""The strategies in a folder or a glob. One that fails is set aside with its cause, and the rest play."""

import glob
import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim import limits, strategies
from sim.errors import InputError
from sim.feedback import log, progress
from sim.game.machine import Seat
from sim.game.moves import STAND_OR_HIT, Move
from sim.game.rules import Rules
from sim.inputs.files import read_bytes
from sim.policy.strategy import Kind, Strategy, why_unplayable
from sim.prose import counted, listed
from sim.stats.results import Failure
from sim.strategies.python_files import file_and_function

if TYPE_CHECKING:
    from sim.planning.vetting import Transcript

SUFFIXES = ".py", ".csv", ".tsv", ".txt", ".json", ".npy", ".xlsx"


def entries_in(source: object) -> list[str] | None:
    """In natural order, with any option after a colon. None unless the source is a folder or a glob."""
    if not isinstance(source, str | os.PathLike) or os.path.isfile(text := os.fspath(source).strip()):  # noqa: PTH113
        return None
    place, option = re.fullmatch(r"(.*?)((?::[^\\/:]+)*)", text, re.DOTALL).groups()  # type: ignore[union-attr]
    if os.path.isdir(place) and not strategies.has_name(text):  # noqa: PTH112
        pattern = f"{glob.escape(place.rstrip('/' + os.sep))}/**/*"
    elif re.search(r"[*?[]", place) and not os.path.isfile(place):  # noqa: PTH113
        pattern = place
    else:
        return None
    found = (Path(each) for each in glob.iglob(pattern, recursive=True))  # noqa: PTH207
    files = list(
        islice((each for each in found if each.is_file() and not _is_litter(each)), limits.ENTRIES + 1)
    )
    if len(files) > limits.ENTRIES:
        raise InputError(
            f"{text} holds more than the limit of {limits.ENTRIES:,} files; narrow it, as in {place}/*.py."
        )
    if not (entries := [each for each in files if each.suffix.lower() in SUFFIXES]):
        raise InputError(f"{text} holds no strategy; look for files that end in {listed(SUFFIXES, 'or')}.")
    if others := sorted(str(each) for each in files if each.suffix.lower() not in SUFFIXES):
        log.warning(f"Passed over {counted(len(others), 'file')} of another kind: {listed(others):.300}.")
    return [each + option for each in sorted(map(str, entries), key=_naturally)]


def load_entries(
    sources: Sequence[str], seat: Seat, games: Sequence[Rules], tries_charts: bool = True
) -> list[Strategy | Failure]:
    from sim.planning.vetting import answers_in, vetted

    programs = {source: found[0] for source in sources if (found := file_and_function(source))}
    for path in programs.values():
        with suppress(InputError):
            read_bytes(path)  # so that no output replaces it
    transcripts: dict[str, Transcript | str] = {}
    for source, transcript in vetted(list(programs), seat, games) if programs else ():
        transcripts[source] = transcript
        progress("Questioning", len(transcripts) / len(programs))

    def entry(source: str) -> Strategy | Failure:
        try:
            said = transcripts.get(source)
            if isinstance(said, str):
                raise InputError(said)
            strategy = _replaying(source, seat, said) if said else strategies.load(source, seat)
            if all(reasons := [why_unplayable(rules, strategy) for rules in games]):
                raise InputError(reasons[0])
            for rules in games if tries_charts and not said else ():
                if not why_unplayable(rules, strategy):
                    answers_in(strategy, seat, rules)
        except InputError as error:
            return Failure({"strategy" if seat == "player" else "dealer": source}, str(error))
        return replace(strategy, is_entry=True)

    return list(map(entry, sources))


def _replaying(source: str, seat: Seat, transcript: "Transcript") -> Strategy:
    looks_at = tuple(dict.fromkeys([*transcript.looks_at, *(["moves"] if seat == "player" else [])]))
    decide = partial(_replay, transcript, cache(partial(strategies.load, source, seat)))
    return Strategy(
        source,
        Kind.FUNCTION,
        decide,
        looks_at,
        transcript.needs_dealers_cards,
        is_vetted=True,
        description=transcript.description,
    )


def _replay(transcript: "Transcript", original: Callable[[], Strategy], **seen: Any) -> object:
    allowed = tuple(move for move in Move if str(move) in seen["moves"]) if "moves" in seen else STAND_OR_HIT
    names = tuple(name for name in transcript.looks_at if name in seen)
    answer = transcript.answers.get((names, (allowed, tuple(seen[name] for name in names))))
    if answer is None:  # only a variant of the game leads here, as one in a report may
        decide = original().decide
        assert decide
        return decide(**{name: seen[name] for name in names})
    if isinstance(answer, InputError):
        raise answer
    return {move: answer[move] for move in allowed}


def _is_litter(path: Path) -> bool:
    return path.name.startswith(("__", "~$")) or not {"__pycache__", "__MACOSX"}.isdisjoint(path.parts)


def _naturally(name: str) -> list[tuple[str, int]]:
    """So that q2 comes before q10."""
    return [(text, int(digits or -1)) for text, digits in re.findall(r"(\D*)(\d*)", name.lower())]
