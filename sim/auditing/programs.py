"""From a submission to a program that can be started. All of it happens on copies, in a scratch folder."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from sim import limits
from sim.auditing.processes import Command, Host, StuckError
from sim.auditing.sources import Source, game_among, read_source, with_helpers
from sim.auditing.submissions import Submission, files_in, is_source
from sim.errors import InputError

# Java starts once for each game, and these make that quicker. So does compiling `+` on strings inline.
_QUICK_START = "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"
_COMPILING = "-encoding", "UTF-8", "-proc:none", "-nowarn", "-Xmaxerrs", "1", "-XDstringConcat=inline"
# On Windows, Java would print in the local code page. Its versions name the setting differently.
_IN_UTF8 = [f"-D{each}.encoding=UTF-8" for each in ("file", "stdout", "stderr", "sun.stdout", "sun.stderr")]
_LARGEST_DATA_FILE = 10**6  # bytes. Anything larger beside a game is a video or a library


class Java(NamedTuple):
    compiler: str
    launcher: str


class Plan(NamedTuple):
    """What is to be run, before anything is built."""

    label: str  # the main file, or the command
    root: Path | None  # the student's folder
    files: list[Path]  # within it, which the program may need beside it
    sources: list[Source]  # the main one first. Empty for a command
    libraries: Sequence[Path] = ()  # the exercise comes with some, and editors add imports from them unasked

    @property
    def is_java(self) -> bool:
        return bool(self.sources) and self.sources[0].is_java


@dataclass
class Program:
    command: Command
    plan: Plan
    scratch: Path
    _spare_copies: list[Path] = field(default_factory=list)

    @contextmanager
    def folder(self) -> Iterator[Path]:
        """To run in. Games that are played at once have a copy each, so that their files don't clash."""
        if self.plan.root is None:
            yield Path.cwd()
            return
        try:
            copy = self._spare_copies.pop()
        except IndexError:
            copy = Path(tempfile.mkdtemp(dir=self.scratch))
            for file in self.plan.files:
                (target := copy / file.relative_to(self.plan.root)).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, target)
                target.chmod(file.stat().st_mode | 0o600)
        yield copy
        self._spare_copies.append(copy)


def find_java() -> Java | None:
    compiler, quiet = shutil.which("javac"), subprocess.DEVNULL
    # macOS has a javac even with no JDK, which only says so.
    if not compiler or subprocess.run([compiler, "-version"], stdout=quiet, stderr=quiet).returncode:
        return None
    launcher = shutil.which("java", path=Path(compiler).resolve().parent) or shutil.which("java")
    return Java(compiler, launcher) if launcher else None


def plan_for(submission: Submission, command: str | None, usual_name: str) -> Plan:
    """Raises InputError if there is nothing to run."""
    path = submission.path
    if path is None:
        return Plan(submission.name, None, [], [])
    if not path.is_dir():
        return _plan_for_file(path)
    files = list(islice(files_in(path), limits.ENTRIES + 1))
    copied = [each for each in files if command or each.stat().st_size <= _LARGEST_DATA_FILE]
    if len(files) > limits.ENTRIES or sum(each.stat().st_size for each in copied) > limits.FILE_BYTES:
        raise InputError(
            f"The folder is past the limit of {limits.ENTRIES:,} files or {limits.FILE_BYTES // 10**6} MB; "
            "remove what the program doesn't need."
        )
    if command:
        return Plan(command, path, copied, [])
    sources = _readable([each for each in files if is_source(each)])
    if not (main := game_among(sources, path, usual_name)):
        raise InputError("The folder holds no .py file, and no .java file with a main method.")
    libraries = [each for each in files if _is_library(each)]
    return Plan(main.path.relative_to(path).as_posix(), path, copied, with_helpers(main, sources), libraries)


def built(plan: Plan, host: Host, java: Java | None) -> Program:
    """Raises InputError if it doesn't compile."""
    scratch = Path(tempfile.mkdtemp(dir=host.scratch))
    if not plan.is_java:
        return Program([sys.executable, f"./{plan.label}"] if plan.sources else plan.label, plan, scratch)
    if not java:
        raise InputError("Not audited, since Java can't be compiled here.")
    classes = scratch / "classes"
    classes.mkdir()
    # On Windows, Java's arguments lose any letter outside the local code page, as in a student's name.
    libraries = [
        str(shutil.copyfile(each, scratch / f"{number}.jar")) for number, each in enumerate(plan.libraries)
    ]
    class_path = os.pathsep.join(filter(None, [str(classes), *libraries, os.environ.get("CLASSPATH")]))
    names = []
    for number, source in enumerate(plan.sources):
        (scratch / str(number)).mkdir()
        (scratch / str(number) / source.file_name).write_bytes(source.text.encode())
        names.append(f"{number}/{source.file_name}")
    options = [*(f"-J{each}" for each in (*_QUICK_START, *_IN_UTF8, "-Duser.language=en")), *_COMPILING]
    _compile([java.compiler, *options, "-cp", class_path, "-d", "classes", *names], plan, scratch, host)
    launching = [java.launcher, *_QUICK_START, *_IN_UTF8, "-Xmx256m"]
    return Program([*launching, "-cp", class_path, plan.sources[0].main], plan, scratch)


def _plan_for_file(path: Path) -> Plan:
    """Of the files beside it, which may be other students', it gets only those that it names."""
    main = read_source(path)
    if not main.main:
        raise InputError("The file has no main method.")
    sources = [main]
    for source in sources:  # which grows
        names = source.uses.difference(*(each.defines for each in sources))
        beside = [each for each in path.parent.glob(f"*{path.suffix}") if each.stem in names]
        sources += [
            each for each in _readable(beside) if each.defines & names and not (each.is_java and each.main)
        ]
    # The file may be deep in a project, as src/edu/nyu/cs/Blackjack.java is.
    jars = [jar for folder in path.absolute().parents[:6] for jar in sorted(folder.glob("lib/*.jar"))]
    libraries = [each for each in jars if _is_library(each)]
    return Plan(path.name, path.parent, [each.path for each in sources], sources, libraries)


def _is_library(path: Path) -> bool:
    """On a memory stick or a shared drive, macOS leaves ._junit.jar beside junit.jar, and it is no jar."""
    is_jar = path.suffix == ".jar" and not path.name.startswith(".") and path.is_file()
    return is_jar and path.parent.name == "lib"


def _readable(paths: list[Path]) -> list[Source]:
    """A file that isn't text matters only if the game needs it, and then the compiler says so."""
    sources = []
    for path in paths:
        with suppress(InputError):
            sources.append(read_source(path))
    return sources


def _compile(command: list[str], plan: Plan, folder: Path, host: Host) -> None:
    with (
        host.core() as give_up_core,
        host.running(command, folder, give_up_core, limits.BUILD_SECONDS) as javac,
    ):
        try:
            while javac.status is None:
                javac.wait(lambda _: False)
        except StuckError as stuck:
            raise InputError(f"The compiler {stuck}.") from None
        if javac.status == 0:
            return
        said = javac.take_output()
    if not (error := re.search(r"^(\d+)[\\/].*\.java:(\d+): error: (.*)", said, re.M)):
        raise InputError(f"It doesn't compile: {' '.join(said.split()):.200}")
    symbol = re.search(r"^\s*symbol:(.*)", said, re.M)
    cause = error[3].strip() + (f" ({' '.join(symbol[1].split())})" if symbol else "")
    raise InputError(
        f"It doesn't compile: {plan.sources[int(error[1])].path.name} line {error[2]}: {cause:.200}."
    )
