"""Real processes: finding, building and running programs, and what a bad one can and can't do."""

import csv
import os
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pytest
from conftest import SIM

import sim
from sim import limits
from sim.auditing import activity, auditor, terminals

HERE = Path(__file__).parent
JAVA = {each.name: each.read_text("utf-8") for each in (HERE / "java").iterdir()}
needs_java = pytest.mark.skipif(not shutil.which("javac"), reason="needs a JDK")
posix_only = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals or a shell script")


def hand_in(files):
    for name, text in files.items():
        (path := Path("class", name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())


def student(*switches, first=""):
    """A Python program, which does `first` before its game."""
    game = (HERE / "students.py").read_text("utf-8")
    return game.replace("main(*sys.argv[1:])", f"{first or 'pass'}\n    main(*{switches!r})")


def audited(cli, line, *more):
    return {row["name"]: row for row in cli(f"audit --format json {line}", *more).rows}


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path("class").rglob("*")}


def running_with(word):
    lines = (each.info["cmdline"] or [] for each in psutil.process_iter(["cmdline"]))
    return [line for line in lines if word in " ".join(line)]


@pytest.mark.parametrize("rules", ["lab", "exercise"])
def test_sim_play_passes(cli, rules):
    command = subprocess.list2cmdline([*SIM, "play", "--rules", rules])
    outcome = cli(f"audit --rules {rules} --games 1 --format json --command", command)
    (row,) = outcome.rows
    assert (outcome.status, row["games"], row["faults"], row["wording"], row["error"]) == (0, 1, [], [], None)


def test_a_class_gets_a_gradebook_feedback_and_a_plot(cli):
    hand_in(
        {
            "s10.py": student("exercise", first="open('score.txt', 'w').close()"),
            "s2/game/main.py": "import blackjack\nblackjack.main('exercise', 'shows_dealer')",
            "s2/game/blackjack.py": student().partition("if __name__")[0],
            "s2/city.py": "input('Please enter city plan string: ')",
            "=s3/notes.txt": "Sorry.",
            "README.md": "",
            ".git/config": "",
        }
    )
    before = contents()
    outcome = cli("audit class --rules exercise --games 4 --out marks.csv --feedback notes --plot marks.svg")
    assert (outcome.status, contents()) == (1, before)
    assert "not in a sandbox" in outcome.err
    assert "3 programs. Passed: 1; with faults: 1; with an error: 1." in outcome.err
    assert "Passed over 1 file in class: README.md." in outcome.err
    rows = list(csv.DictReader(Path("marks.csv").read_text("utf-8").splitlines()))
    assert [(row["name"], row["verdict"], row["games"], row["program"]) for row in rows] == [
        ("'=s3", "error", "0", ""),
        ("s2", "faults", "4", "game/main.py"),
        ("s10.py", "passes", "4", "s10.py"),
    ]
    assert rows[1]["found"].startswith("shows hidden card")
    assert sorted(each.name for each in Path("notes").glob("*.txt")) == ["s10.txt", "s2.txt", "s3.txt"]
    feedback = Path("notes/s2.txt").read_text("utf-8")
    assert "Fault 1. The player was shown 2 of the dealer's cards" in feedback
    assert "    Welcome to Blackjack!\n" in feedback
    assert "s10" not in feedback
    assert "1 of 3 programs passed" in Path("marks.svg").read_text("utf-8")


def test_feedback_keeps_the_accents_of_a_name_from_a_mac(cli):
    hand_in({"Zoe\u0308 U\u0308nal/notes.txt": ""})
    cli("audit class --feedback notes")
    assert Path("notes/Zoë_Ünal.txt").is_file()


def test_the_library_answers_as_the_command_does():
    hand_in(
        {"a.py": "import cards\n" + student("lab", "bad_sum"), "b.py": student("exercise"), "cards.py": ""}
    )
    marks = sim.audit("class", "lab", games=6, seed=1, feedback="notes")
    assert [fault["kind"] for fault in marks.faults[0]] == ["wrong_total"]
    assert list(marks.faults[0][0]) == ["kind", "sentence", "count", "transcript"]
    assert list(marks.name) == ["a.py", "b.py"]
    assert "--rules exercise" in marks.error[1]
    assert marks.faults[1] == []
    assert Path("notes/a.txt").is_file()


def test_a_bad_program_harms_only_its_own_row(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "GAME_SECONDS", 1)
    monkeypatch.setattr(limits, "SILENT_SECONDS", 0.5)
    sleeper = [sys.executable, "-c", f"import time; time.sleep(60) # {tmp_path.name}"]
    leave_child = f"import subprocess; subprocess.Popen({sleeper!r}, start_new_session=True)"
    causes = {
        "spins.py": ("while True: pass", "still computing"),
        "sleeps.py": ("import time; time.sleep(60)", "was silent"),
        "floods.py": ("while True: print('\\x1b[2J\\x08' * 50)", "printed more than"),
        "waits.py": ("import sys; sys.stdin.read()", "waiting for input|was silent"),
        "broken.py": ("def", "SyntaxError"),
        "crashes.py": ("1 / 0", "ZeroDivisionError: division by zero, at crashes.py line 1"),
        "random.py": ("", "without printing anything"),
        "foreign.py": ("print('Karten: f\\u00fcnf\\x08')", "Karten: f\u00fcnf\\x08"),
    }
    hand_in({name: code for name, (code, _) in causes.items()})
    hand_in({"good.py": student("exercise", first=leave_child)})
    rows = audited(cli, "class --rules exercise --games 2")
    for name, (_, cause) in causes.items():
        assert any(each in rows[name]["error"] for each in cause.split("|")), rows[name]
        assert (rows[name]["faults"], rows[name]["games"]) == ([], 0)
    assert (rows["good.py"]["verdict"], rows["good.py"]["games"]) == ("passes", 2)
    time.sleep(0.1)
    assert not running_with(tmp_path.name)


def test_a_program_that_pauses_is_not_answered_early(cli):
    slowly = "import time; say = print; print = lambda *a, **k: (time.sleep(0.04), say(*a, **k))"
    hand_in({"slow.py": student("exercise", "chats", first=slowly)})
    assert audited(cli, "class --rules exercise --games 4")["slow.py"]["verdict"] == "passes"


def test_it_works_with_no_terminal_and_no_view_into_the_process(cli, monkeypatch):
    """As on Windows. A question in words of its own is learnt from the program's reaction to an answer."""
    monkeypatch.setattr(terminals, "Terminal", terminals.Pipe)
    monkeypatch.setattr(activity, "CAN_TELL", False)
    monkeypatch.setattr(limits, "SILENT_SECONDS", 2)
    own_words = student("exercise").replace("Would you like to hit or stand?", "Well?")
    hand_in({"a.py": student("exercise", "runs_on", "chats"), "b.py": own_words})
    rows = audited(cli, "class --rules exercise --games 5")
    assert [(row["verdict"], row["games"]) for row in rows.values()] == [("passes", 5)] * 2


def test_a_process_that_macos_hides_costs_no_marks(cli, monkeypatch):
    def as_on_macos(_):
        raise SystemError("proc_environ returned a result with an exception set")

    monkeypatch.setattr(psutil.Process, "environ", as_on_macos)
    hand_in({"a.py": "1 / 0"})
    assert "ZeroDivisionError" in audited(cli, "class --games 1")["a.py"]["error"]


def test_a_menu_that_comes_slowly_is_answered_once(cli, monkeypatch):
    monkeypatch.setattr(activity, "CAN_TELL", False)
    by_line = "lambda text, end='\\n': [(time.sleep(0.015), say(line)) for line in text.splitlines()]"
    hand_in({"slow.py": student("lab", first=f"import time; say = print; print = {by_line}")})
    assert audited(cli, "class --games 4")["slow.py"]["verdict"] == "passes"


@needs_java
def test_java_as_students_hand_it_in(cli):
    one_file = JAVA["Blackjack.java"] + JAVA["Cards.java"].partition("List;")[2]
    hand_in(
        {
            **{f"project/src/edu/nyu/cs/{name}": text for name, text in JAVA.items()},
            "project/src/City.java": "public class City { public static void main(String[] a) { oops } }",
            "project/test/BlackjackTest.java": "import org.junit.Test; class BlackjackTest { Blackjack b; }",
            "renamed by moodle.java": one_file.replace("2 + (int)", "12 + (int)").encode("cp1252"),
            "player.java": "public class Blackjack {\n  public static void main(String[] a) { dael(); }\n}",
        }
    )
    before = contents()
    typo, project, renamed = audited(cli, "class --rules exercise --games 2").values()
    assert (project["verdict"], project["games"], project["unread"]) == ("passes", 2, [])
    assert project["program"] == "src/edu/nyu/cs/Blackjack.java"
    assert [each["kind"] for each in renamed["faults"]] == ["wrong_card"]
    assert typo["error"] == "It doesn't compile: player.java line 2: cannot find symbol (method dael())."
    assert contents() == before


@needs_java
def test_java_is_audited_whatever_letters_the_students_name_has(cli, monkeypatch):
    """On Windows, Java's arguments and messages are in the local code page. Here they are in ASCII."""
    monkeypatch.setenv("LC_ALL", "C")
    hand_in(
        {
            "Łukasz/src/Blackjack.java": JAVA["Blackjack.java"],
            "Łukasz/lib/._cards.jar": "What macOS leaves beside a file on a memory stick.",
            "Şule.java": "class Game { public static void main(String[] a) { değer(); } }",
        }
    )
    subprocess.run(["javac", "-d", "classes", HERE / "java" / "Cards.java"], check=True)
    Path(shutil.make_archive("cards", "zip", "classes")).rename("class/Łukasz/lib/cards.jar")
    rows = audited(cli, "class --rules exercise --games 1")
    assert (rows["Łukasz"]["verdict"], rows["Łukasz"]["error"]) == ("passes", None)
    assert rows["Şule.java"]["error"].endswith("Şule.java line 1: cannot find symbol (method değer()).")


def test_a_missing_javac_is_mentioned_once(cli, monkeypatch):
    monkeypatch.setattr(auditor, "find_java", lambda: None)
    hand_in({"a.java": JAVA["Blackjack.java"], "b.java": JAVA["Blackjack.java"]})
    assert "install a JDK" in cli("audit class").refusal()
    hand_in({"c.py": student("lab")})
    outcome = cli("audit class --games 1 --format json")
    assert (outcome.out + outcome.err).count("javac") == 1
    assert [row["verdict"] for row in outcome.rows] == ["error", "error", "passes"]


@posix_only
def test_a_command_runs_in_a_copy_of_each_subfolder(cli):
    hand_in({"a/game": student("lab"), "a/run": f"touch made\n'{sys.executable}' game\n", "b/other": ""})
    Path("class/a/run").chmod(0o555)
    before, rows = contents(), audited(cli, "class --games 2 --command ./run")
    assert (rows["a"]["verdict"], contents()) == ("passes", before)
    assert "exit status 127" in rows["b"]["error"]


@posix_only
def test_ctrl_c_ends_the_audit_and_its_programs(tmp_path):
    began = str(tmp_path / "began")
    hand_in({f"{tmp_path.name}.py": f"open({began!r}, 'w').close()\nimport time; time.sleep(60)"})
    hear_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background shell turns it off
    audit = subprocess.Popen([*SIM, "audit", "class"], preexec_fn=hear_ctrl_c)
    while not Path("began").exists() and audit.poll() is None:
        time.sleep(0.02)
    audit.send_signal(signal.SIGINT)
    assert audit.wait(5) == 130
    assert not running_with(f"{tmp_path.name}.py")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "nothing to audit"),
        ("nowhere", "no file or folder 'nowhere'"),
        ("class/notes.txt", "not a .java or .py file"),
        ("class/a.py --command ./run", "is a file"),
        ("class/a.py --rules casino", "only as lab or exercise"),
        ("class/a.py --set target=25", "set no rule but ties or dealer"),
        ("class/a.py --rules lab --rules exercise", "one game at a time"),
        ("class/a.py --games 1M", "limit of 100,000"),
        ("class/a.py --out class/a.py", "which this command reads"),
    ],
)
def test_refusals(cli, line, words):
    hand_in({"a.py": "print()", "notes.txt": ""})
    assert words in cli(f"audit {line}").refusal()
