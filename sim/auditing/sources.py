"""Finding the game among a student's files, which may hold tests and other exercises too."""

import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from sim.inputs.files import read_text

_JAVA_PROSE = re.compile(r'//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\'', re.S)
_JAVA_LANDMARKS = re.compile(
    r"[{}]|(?P<public>\bpublic\s+(?:\w+\s+)?)?\b(?:class|interface|enum|record)\s+(?P<type>[\w$]+)"
    r"|(?P<main>\bvoid\s+main\s*\()"
)
_GAME_WORDS = "hit", "stand", "dealer", "card"


class Source(NamedTuple):
    path: Path
    text: str
    defines: frozenset[str]  # the names by which other files use it
    uses: frozenset[str]
    main: str  # what to run: a Java class with its package, or a Python file. Empty if there is nothing
    file_name: str  # which Java demands, whatever the file was renamed to when it was handed in

    @property
    def is_java(self) -> bool:
        return self.path.suffix.lower() == ".java"


def read_source(path: Path) -> Source:
    text = read_text(path).removeprefix("\ufeff")
    return _java(path, text) if path.suffix.lower() == ".java" else _python(path, text)


def with_helpers(main: Source, others: Iterable[Source]) -> list[Source]:
    """The file, and all that it needs. Of two that define one name, the nearer is taken."""
    needed = [main]
    nearest_first = sorted(others, key=lambda each: each.path.parent != main.path.parent)
    for source in needed:  # which grows
        for other in nearest_first:
            missing = source.uses.difference(*(each.defines for each in needed))
            if other.is_java == main.is_java and missing & other.defines:
                needed.append(other)
    return needed


def game_among(sources: Sequence[Source], folder: Path, usual_name: str) -> Source | None:
    """The file to run: one that speaks of blackjack, is no test, and has the assignment's name for it."""
    no_tests = [each for each in sources if not _is_test(each.path.relative_to(folder))]

    def merit(source: Source) -> tuple[object, ...]:
        text = " ".join(each.text.lower() for each in with_helpers(source, no_tests))
        is_helper = not source.is_java and "__main__" not in source.text and _is_used(source, no_tests)
        return (
            sum(word in text for word in _GAME_WORDS) >= 3,
            source in no_tests,
            not is_helper,
            source.path.stem.lower() == usual_name.lower(),
            sum(word in text for word in _GAME_WORDS),
            -len(source.path.parts),
            -len(source.path.name),
        )

    return max((each for each in sources if each.main), key=merit, default=None)


def _is_used(source: Source, others: Iterable[Source]) -> bool:
    return any(source.defines & each.uses for each in others if each is not source)


def _is_test(path: Path) -> bool:
    return bool(re.search(r"(^|[/_])[Tt]ests?([/_.A-Z]|$)|Tests?\.", path.as_posix()))


def _java(path: Path, text: str) -> Source:
    code = _JAVA_PROSE.sub(" ", text)
    stem = path.stem if path.stem.isascii() else "Main"  # on Windows, javac can't be given every letter
    types, public, main, depth = [], stem, "", 0
    for found in _JAVA_LANDMARKS.finditer(code):
        depth += {"{": 1, "}": -1}.get(found[0], 0)
        if found["type"] and not depth:
            types.append(found["type"])
            public = found["type"] if found["public"] else public
        elif found["main"] and (not main or types[-1:] == [public]):
            main = types[-1] if types and depth else stem
    if main and (package := re.search(r"\bpackage\s+([\w.$]+)\s*;", code)):
        main = f"{package[1]}.{main}"
    return Source(
        path, text, frozenset(types), frozenset(re.findall(r"[\w$]+", code)), main, f"{public}.java"
    )


def _python(path: Path, text: str) -> Source:
    imports = " ".join(re.findall(r"^[ \t]*(?:from|import)\s(.*)", text, re.M))
    uses = frozenset(re.findall(r"\w+", imports)) - sys.stdlib_module_names
    return Source(path, text, frozenset([path.stem]), uses, path.name, path.name)
