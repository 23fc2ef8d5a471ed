"""The table window. It follows the game, and its buttons answer just as the terminal does."""

import queue
import sys
import threading
import time
import tkinter as tk
from collections.abc import Sequence

from sim.errors import InputError
from sim.game.rules import Rules
from sim.play.scenes import Scene
from sim.play.table_canvas import GAP, GREEN, TableCanvas
from sim.play.voices import Voice
from sim.play.words import in_spoken_order

PAUSE = 0.5  # seconds to wait before showing a card that the player didn't ask for
DOUBLE_CLICK = 0.25  # seconds
NOTE_LINES = 3
_UNASKED = "dealer_peeked", "dealer_showed", "dealer_began", "dealer_drew"


class Window:
    def __init__(self, rules: Rules, voice: Voice) -> None:
        try:
            self.root = tk.Tk()
        except tk.TclError:
            raise InputError("There is no display to open the table window on; play without --gui.") from None
        self.rules, self.voice, self.closed = rules, voice, False
        self.answers: queue.SimpleQueue[str] = queue.SimpleQueue()
        self.root.title("Blackjack")
        self.root.configure(background=GREEN)
        self.root.resizable(False, False)
        self.root.protocol("WM_DELETE_WINDOW", self._close)
        self.root.report_callback_exception = lambda *_: self._close()  # Ctrl-C during a callback
        self.table = TableCanvas(self.root, rules)
        self.notes = tk.Label(
            self.root,
            height=NOTE_LINES,
            wraplength=self.table.width - 2 * GAP,
            font=("Helvetica", -15),
            foreground="white",
            background=GREEN,
        )
        self.notes.pack(fill="x")
        row = tk.Frame(self.root, background=GREEN)
        row.pack(pady=GAP)
        self.usual_buttons = [*map(str, in_spoken_order(rules.moves)), "continue"]
        self.buttons = {name: self._button(row, name) for name in (*self.usual_buttons, "yes", "no")}
        self._lay_out(self.usual_buttons)
        threading.Thread(target=self._listen, daemon=True).start()

    def show(self, scene: Scene) -> None:
        starts_split_hand = scene.moment == "player_drew" and scene.player.origin and scene.player.size == 2
        self.notes.configure(text="", height=NOTE_LINES)
        if scene.moment in _UNASKED or starts_split_hand:
            self._wait(PAUSE)
        self.table.draw(scene)
        if scene.moment == "over":
            self.announce(self.voice.headline(self.rules, scene))
        self.root.update()

    def announce(self, text: str) -> None:
        """Write across the table, until the next scene."""
        self.table.announce(text)

    def note(self, text: str) -> None:
        """Add a line under the table, until the next scene. The window grows rather than cut it off."""
        usual = self.notes.winfo_reqheight()
        self.notes.configure(text=f"{self.notes['text']}\n{text}".strip(), height=0)
        if self.notes.winfo_reqheight() < usual:
            self.notes.configure(height=NOTE_LINES)

    def read_line(self, buttons: Sequence[str]) -> str:
        """The next answer, from the terminal or a button. Empty once input ends or the window closes."""
        self._lay_out(self.usual_buttons if buttons[0] in self.usual_buttons else buttons)
        for name in buttons:
            self.buttons[name].configure(state="normal")
        while self.answers.empty() and not self.closed:
            self._wait(0.02)
        self._disable_buttons()
        self._lay_out(self.usual_buttons)
        answer = "" if self.closed else self.answers.get()
        self.closed = not answer
        return answer

    def linger(self) -> None:
        """Leave the result up until the player goes on, or for a moment if the answers are piped."""
        if sys.stdin.isatty():
            print("Press Enter or Continue.", file=sys.stderr)
            self.read_line(("continue",))
        else:
            self._wait(4 * PAUSE)

    def _button(self, row: tk.Frame, name: str) -> tk.Button:
        def press() -> None:
            self._disable_buttons()
            self._wait(DOUBLE_CLICK)  # or its second half would answer the next question
            self.answers.put(name)

        return tk.Button(
            row, text=name.title(), command=press, state="disabled", width=8, font=("Helvetica", -16)
        )

    def _lay_out(self, names: Sequence[str]) -> None:
        for column, (name, button) in enumerate(self.buttons.items()):
            if name in names:
                button.grid(row=0, column=column, padx=5)
            else:
                button.grid_remove()

    def _disable_buttons(self) -> None:
        for button in self.buttons.values():
            button.configure(state="disabled")

    def _listen(self) -> None:
        # Unbuffered, since a thread that waits inside sys.stdin would hold its lock as Python exits.
        with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as terminal:
            for line in terminal:
                self.answers.put(line.decode(errors="replace"))
        self.answers.put("")

    def _wait(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and not self.closed:
            self.root.update()
            time.sleep(0.01)

    def _close(self) -> None:
        self.closed = True
