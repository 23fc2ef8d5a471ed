import csv
import io
import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest
from conftest import ROOT, SIM, process, write

import sim
from sim.cli.app import EXAMPLES, run_command

posix_only = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals or limits")


@pytest.mark.parametrize("example", EXAMPLES.values())
def test_each_commands_help_has_an_example_that_runs_and_fits(example, cli):
    assert f"sim {example}" in cli(f"{example.split()[0]} --help").out
    if example.startswith("audit"):
        program = (ROOT / "tests" / "audit" / "students.py").read_text("utf-8")
        for name in "ann", "bob":
            write(f"submissions/{name}.py", program.replace("main(*sys.argv[1:])", "main('exercise')"))
        example += " --games 3"
    outcome = cli(example)
    assert outcome.status == 0
    assert 0 < max(map(len, outcome.out.splitlines())) <= 80
    assert "\x1b" not in outcome.out


def test_version(cli):
    assert cli("--version").out == f"sim {sim.__version__}\n"


def test_the_default_table_names_the_seed_and_ends_with_who_is_favoured(cli):
    lines = cli("run --seed 77").out.splitlines()
    assert "10,000,000 games for each row, from seed 77." in lines
    assert " ".join(lines[-4:]) == (
        "When the player plays stand-at-17, the game lab favours the dealer by 6.72% of the stake. "
        "When the player plays stand-at-17, the game exercise favours the dealer by 9.61% of the stake."
    )
    said = " ".join(cli("solve --rules exercise --dealer random").out.split())
    assert "favours the player by 23.13%" in said


def test_a_fresh_seed_is_printed_and_repeats_the_run(cli):
    first = cli("run --games 1e5 --format json").rows[0]
    assert cli(f"run --games 1e5 --format json --seed {first['seed']}").rows[0]["wins"] == first["wins"]


@pytest.mark.parametrize(
    "line", ["run --seed 1 --games 99", "solve --set ties=dealer", "bias", "grade random", "list"]
)
def test_csv_has_the_columns_and_the_precision_of_json(line, cli):
    rows, table = (
        cli(f"{line} --format json").rows,
        list(csv.DictReader(io.StringIO(cli(f"{line} --format csv").out))),
    )
    assert [list(row) for row in table] == [list(row) for row in rows]
    assert [row.get("dealer_edge", "None") for row in table] == [repr(row.get("dealer_edge")) for row in rows]


def test_long_names_and_wide_sweeps_keep_every_figure_within_80_columns(cli):
    name = write(f"{'a_long_name_' * 8}.py", "def f(total): return total < 17")
    sweep = "--set player_wins_on_target=true,false --set dealer_must_draw=true,false"
    sweep += " --dealer chase --dealer match"
    for line in f"run {sweep}", "compare":
        out = cli(f"{line} --rules lab --games 1M --strategy random --strategy {name}").out
        assert max(map(len, out.splitlines())) <= 80
        assert "6.72%" in out or "6.719%" in out
        assert "…" not in out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run --strategy stand-at17", "did you mean 'stand-at-17'"),
        ("run --strategy chase", "for the dealer"),
        ("run --strategy stand-at-21..12", "runs backwards"),
        ("run --strategy missing.csv", "Can't read missing.csv"),
        ("run --dealer chace", "did you mean 'chase'"),
        ("run --rules labb", "did you mean 'lab'"),
        ("run --rules .", "preset or rule file"),
        ("run --set targt=3", "did you mean 'target'"),
        ("run --set target", "KEY=VALUE"),
        ("run --games 0", "1 or more"),
        ("run --games -5", "1 or more"),
        ("run --games 1e16", "limit of 1,000,000,000,000,000"),
        ("run --games 5 --precision 0.1", "just one"),
        ("run --precision 0", "between 0 and 1"),
        ("run --precision 1e-300", "limit"),
        ("run --threads 0", "1 or more"),
        ("run --seed -1", "0 or more"),
        ("run --format xml", "--format"),
        ("run --gams 5", "--games"),
        ("rnu", "run"),
        ("run --out nowhere/x.csv", "Can't write to"),
        ("run --out .", "is a folder"),
        ("solve --out x.png", "--plot for a picture"),
        ("solve --dealer chase --set dealer=match", "give just one"),
        ("solve --plot x.gif", ".png, .svg or .pdf"),
        ("solve --set target=1..1000 --set copies=1..1000", "limit of 10,000"),
        ("solve --strategy stand-at-1..1000000", "limit of 10,000"),
        ("report --set target=1..20", "limit of 12"),
        ("chart --set target=20..21", "one game"),
        ("chart --hand 4,5", "give it as the upcard"),
        ("chart --hand 9,9,9 --upcard 2", "no choice"),
        ("chart --hand 4 --upcard 2", "no choice"),
        ("chart --hand 1,1,1,1 --upcard 1", "only 4"),
        ("check --wins 0 --losses 0", "1 or more"),
        ("check --wins 5", "--losses"),
    ],
)
def test_bad_input_gets_one_sentence(line, cause, cli):
    assert cause in cli(line).refusal()


def test_a_strategy_whose_states_explode_is_refused(cli, monkeypatch):
    monkeypatch.setattr("sim.limits.STATES", 5_000)
    write("every.py", "def every(cards, target): return sum(cards) < target")
    for line in "run --strategy every.py", "compare --strategy every.py", "compare --dealer every.py":
        assert "limit of 5,000 states" in cli(f"{line} --rules exercise --set target=90").refusal()


def test_out_takes_its_format_from_the_name(cli):
    assert cli("solve --out odds.json").out == ""
    assert Path("odds.json").read_text() == cli("solve --format json").out
    assert [path.name for path in Path().iterdir()] == ["odds.json"]


def test_what_another_program_prints_stays_out_of_the_results():
    write("loud.py", "import os\nos.system('echo noise')\ndef f(total): return total < 17")
    assert len(process("solve --strategy loud.py --format json").rows) == 2


def test_an_ascii_terminal():
    name = write("café.py", "def f(total): return total < 17")
    outcome = process(f"run --games 1k --strategy {name}", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert outcome.status == 0
    assert "+/-" in outcome.out


def test_csv_keeps_every_name_when_windows_redirects_it(monkeypatch):
    name = write("Łukasz Zoë.py", "def f(total): return total < 17")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(printed := io.BytesIO(), "cp1252"))
    assert run_command(["solve", "--rules", "lab", "--strategy", name, "--format", "csv"]) == 0
    assert next(csv.DictReader(printed.getvalue().decode().splitlines()))["strategy"] == name


@pytest.mark.parametrize("is_old", [False, True])
def test_windows_older_console_gets_no_colours(is_old, cli, monkeypatch):
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: is_old)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert ("\x1b[" in cli("solve --rules lab").out) != is_old


@pytest.mark.parametrize(
    ("line", "status"), [("list", 0), ("check --wins 900 --losses 1 --rules exercise", 1)]
)
def test_a_reader_that_leaves_changes_nothing(line, status):
    with subprocess.Popen([*SIM, *line.split()], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as command:
        command.stdout.close()
        assert (b"Error" in command.stderr.read(), command.wait()) == (False, status)


def test_completion_offers_names():
    words = {"_SIM_COMPLETE": "complete_bash", "COMP_WORDS": "sim run --dealer ch", "COMP_CWORD": "3"}
    assert process("", env=os.environ | words).out.split() == ["chase"]


def on_a_terminal(line, **variables):
    import pty

    reader, terminal = pty.openpty()
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"} | {
        "TERM": "xterm"
    }
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
    hear_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background shell turns it off
    command = subprocess.Popen(
        [*SIM, *line.split()], **streams, env=environment | variables, preexec_fn=hear_ctrl_c
    )
    os.close(terminal)
    return command, reader


def read_until(reader, text):
    shown = b""
    while text not in shown:
        shown += os.read(reader, 4096)
    return shown


@posix_only
@pytest.mark.parametrize(("variables", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_a_terminal_gets_colour_unless_it_asks_for_none(variables, coloured):
    command, reader = on_a_terminal("chart --rules exercise", **variables)
    assert (b"\x1b[" in read_until(reader, b"edge against")) == coloured
    assert command.wait() == 0


@posix_only
@pytest.mark.parametrize(
    ("line", "task", "figure"),
    [
        ("run --games 1e14", b"Dealing", b"46.6"),
        ("count --count hi-lo --bet flat --games 1e14", b"Dealing", b"can't be"),
        ("evening --evenings 1e12", b"Playing", b"93.28"),
    ],
)
def test_ctrl_c_on_a_long_run_prints_the_games_so_far(line, task, figure):
    command, reader = on_a_terminal(f"{line} --rules lab")
    read_until(reader, task)
    command.send_signal(signal.SIGINT)
    shown = read_until(reader, b"the result is partial")
    assert command.wait() == 130
    assert b"PARTIAL" in shown
    assert figure in shown


@posix_only
def test_ctrl_c_at_the_prompt_ends_cleanly():
    command, reader = on_a_terminal("play")
    read_until(reader, b"2) Stand")
    time.sleep(0.1)
    command.send_signal(signal.SIGINT)
    assert command.wait() == 130


@posix_only
def test_a_full_disk_gives_a_sentence_and_keeps_the_old_file():
    import resource

    write("odds.json", "earlier")
    line = "solve --set target=17..28 --out odds.json"
    process("solve")  # so that compiling isn't what fills the disk
    outcome = process(line, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)))
    assert (outcome.status, outcome.err.count("\n")) == (3, 1)
    assert "no room to write odds.json" in outcome.err
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"odds.json": "earlier"}


CLOSED = ["<&-", ">&-", "2>&-", "<&- >&- 2>&-", "0>/dev/null", "1</dev/null", "2</dev/null"]


def redirected(line, redirection):
    command = ["sh", "-c", f'exec "$@" {redirection}', "sh", *SIM, *line.split()]
    done = subprocess.run(command, input="", capture_output=True, text=True, timeout=120)
    return done.returncode, done.stdout, done.stderr


@posix_only
@pytest.mark.parametrize("redirection", CLOSED)
def test_a_closed_stream_changes_neither_the_result_nor_the_status(redirection):
    write("loud.py", "import os\nprint('noise')\nos.system('echo noise')\ndef f(total): return total < 17")
    status, out, _ = redirected("solve --rules lab --strategy loud.py --out odds.csv", redirection)
    (row,) = csv.DictReader(io.StringIO(Path("odds.csv").read_text()))
    assert (status, out, float(row["win"])) == (0, "", pytest.approx(0.466402853998))
    assert redirected("solve --rules labb", redirection)[:2] == (2, "")
    assert redirected("list", redirection)[::2] == (0, "")


@posix_only
@pytest.mark.parametrize("line", ["play --cards 2,3,4,5", "city"])
@pytest.mark.parametrize("redirection", ["<&-", "0>/dev/null"])
def test_a_closed_stdin_is_an_empty_one(line, redirection):
    assert redirected(line, redirection) == (0, process(line).out, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_stderr_changes_no_status():
    assert redirected("list --out list.csv", "2>/dev/full")[0] == 0
    assert redirected("solve --rules labb", "2>/dev/full")[0] == 2


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_the_casinos_bias_fits_under_a_cap_of_two_gigabytes():
    resource = pytest.importorskip("resource")
    capped = process(
        "bias --rules casino", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9,) * 2)
    )
    assert capped.status == 0, capped.err


def test_a_name_in_csv_cannot_steer_the_terminal(cli):
    write("class.csv", "name,wins,losses\nA\x1b[31m,5,5\n")
    assert "A\\x1b[31m" in cli("check --rules exercise --counts class.csv --format csv").out
