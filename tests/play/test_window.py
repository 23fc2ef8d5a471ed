"""The window runs in a process of its own, as Tk ends any process that outlives its display."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from conftest import process, write

# Presses each button once it can be pressed, and reports what the window showed at that moment.
PRESSER = """
import json, os, sys
from sim.cli.app import run_command
from sim.play import window

window.PAUSE = 0
presses, read_line = iter(sys.argv[1].split()), window.Window.read_line
sys.stdin = open(os.pipe()[0])  # nothing is ever typed

def report(self):
    canvas = self.table.canvas
    texts = [item for item in canvas.find_all() if canvas.type(item) == "text"]
    shown = {
        "buttons": [name for name, button in self.buttons.items() if button["state"] == "normal"],
        "texts": {canvas.itemcget(item, "text"): canvas.itemcget(item, "fill") for item in texts},
        "notes": self.notes["text"],
    }
    print(json.dumps(shown), file=sys.stderr)

def pressing(self, buttons):
    self.root.after(0, lambda: (report(self), self.buttons[next(presses)].invoke()))
    return read_line(self, buttons)

window.Window.read_line, window.Window.linger = pressing, report
run_command(sys.argv[2].split())
"""


@pytest.fixture(scope="module")
def with_display():
    if not shutil.which("Xvfb"):
        pytest.skip("needs Xvfb")
    pytest.importorskip("tkinter")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        yield os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
        screen.terminate()


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a display")
def test_with_no_display_the_window_says_so():
    environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    assert "without --gui" in process("play --gui", env=environment).refusal()


def test_the_terminal_answers_while_the_window_is_open(with_display, cli):
    game, typed = "play --cards 8,1,4,4,8,9,2", "1\n2\n"
    assert process(f"{game} --gui", typed=typed, env=with_display).out == cli(game, typed=typed).out


def test_the_buttons_answer_and_the_window_follows_a_split(with_display, cli):
    game, presses = "play --rules casino --hint --hands 1 --cards 8,8,A,7,3,9,10", "yes split double stand"
    command = [sys.executable, write("presser.py", PRESSER), presses, f"{game} --gui"]
    done = subprocess.run(command, capture_output=True, text=True, env=with_display, timeout=120, check=True)
    assert done.stdout == cli(game, typed=presses.replace(" ", "\n")).out

    views = [json.loads(line) for line in done.stderr.splitlines() if line.startswith("{")]
    insurance, opening, first, second, over = views
    assert insurance["buttons"] == ["yes", "no"]
    assert opening["buttons"] == ["hit", "stand", "double", "split"]
    assert first["buttons"] == ["hit", "stand", "double"]
    hints = [line for line in done.stdout.splitlines() if line.startswith("Hint")]
    assert [view["notes"] for view in views[:-1]] == hints
    assert not any("7" in view["texts"] for view in views[:-1])
    assert first["texts"]["Hand 1: 11"] == second["texts"]["Hand 2: 18"] != first["texts"]["Hand 2: 8"]
    assert {"7", "Insurance costs 0.5. Net result: +1.5."} <= set(over["texts"])
    assert "Insurance cost 3.40%." in over["notes"]
    assert "Score: 1 won" in over["notes"]
