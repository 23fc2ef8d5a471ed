"""The table window. It follows the game, and its buttons answer just as the terminal does."""

import queue
import sys
import threading
import time
import tkinter as tk

from sim.errors import InputError
from sim.game.machine import Hand
from sim.game.rules import Rules
from sim.play.scenes import Scene
from sim.play.voices import Voice, card_name, total_name

WIDTH, HEIGHT = 720, 480
CARD_WIDTH, CARD_HEIGHT, GAP = 84, 120, 12
FELT, GOLD, BACK = "#17623B", "#FFE08A", "#1F3F8F"
PAUSE = 0.5  # seconds that each of the dealer's cards is left to sink in


class Window:
    def __init__(self, rules: Rules, voice: Voice) -> None:
        try:
            self.root = tk.Tk()
        except tk.TclError:
            raise InputError("There is no display to open the table window on; play without --gui.") from None
        self.rules, self.voice, self.closed = rules, voice, False
        self.answers: queue.SimpleQueue[str] = queue.SimpleQueue()
        self.root.title("Blackjack")
        self.root.configure(background=FELT)
        self.root.resizable(False, False)
        self.root.protocol("WM_DELETE_WINDOW", self._close)
        self.root.report_callback_exception = lambda *_: self._close()  # Ctrl-C during a callback
        self.canvas = tk.Canvas(self.root, width=WIDTH, height=HEIGHT, background=FELT, highlightthickness=0)
        self.canvas.pack()
        row = tk.Frame(self.root, background=FELT)
        row.pack(pady=12)
        self.buttons = {name: self._button(row, name) for name in ("hit", "stand", "continue")}
        threading.Thread(target=self._listen, daemon=True).start()

    def show(self, scene: Scene) -> None:
        if scene.moment in ("dealer_began", "dealer_drew"):
            self._wait(PAUSE)
        self.canvas.delete("all")
        self._draw_hand("Dealer", scene.dealer, scene.face_down, top=50)
        self._draw_hand("You", scene.player, 0, top=HEIGHT - CARD_HEIGHT - 20)
        if scene.moment == "over":
            self._write(WIDTH / 2, HEIGHT / 2 - 10, self.voice.result(self.rules, scene), 22, GOLD)
        self.root.update()

    def read_line(self, buttons: tuple[str, ...] = ("hit", "stand")) -> str:
        """The next answer, from the terminal or a button. Empty once input ends or the window closes."""
        for name in buttons:
            self.buttons[name].configure(state="normal")
        while self.answers.empty() and not self.closed:
            self._wait(0.02)
        self._disable_buttons()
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
            self._disable_buttons()  # a double click must not answer the next question too
            self.answers.put(name)

        button = tk.Button(
            row, text=name.title(), command=press, state="disabled", width=9, font=("Helvetica", -18)
        )
        button.pack(side="left", padx=8)
        return button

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

    def _draw_hand(self, seat: str, hand: Hand, face_down: int, top: int) -> None:
        total = total_name(self.rules, hand)
        caption = f"{seat}: {total}" if not face_down else f"{seat} shows {total}" if hand.cards else seat
        self._write(WIDTH / 2, top - 24, caption, 20, "white")
        faces = [*(card_name(self.rules, card) for card in hand.cards), *[""] * face_down]
        step = min(CARD_WIDTH + GAP, (WIDTH - 2 * GAP - CARD_WIDTH) / max(1, len(faces) - 1))
        first = (WIDTH - CARD_WIDTH - step * (len(faces) - 1)) / 2
        for number, face in enumerate(faces):
            self._draw_card(first + number * step, top, face)

    def _draw_card(self, left: float, top: float, face: str) -> None:
        right, bottom, round_by = left + CARD_WIDTH, top + CARD_HEIGHT, 14
        across = [left + round_by, right - round_by, right, right, right, right]
        down = [top, top, top, top + round_by, bottom - round_by, bottom]
        half = list(zip(across, down, strict=True))
        outline = half + [(left + right - x, top + bottom - y) for x, y in half]
        self.canvas.create_polygon(outline, smooth=True, fill="white", outline="#333333")
        if face:
            self._write(left + 16, top + 16, face, 16, "#B3261E")
            self._write((left + right) / 2, (top + bottom) / 2, face, min(44, 110 // len(face)), "#222222")
            self._write(right - 16, bottom - 16, face, 16, "#B3261E")
        else:
            self.canvas.create_rectangle(left + 7, top + 7, right - 7, bottom - 7, fill=BACK, width=0)
            self._write((left + right) / 2, (top + bottom) / 2, "?", 44, "white")

    def _write(self, x: float, y: float, text: str, pixels: int, colour: str) -> None:
        font = ("Helvetica", -pixels, "bold")
        self.canvas.create_text(
            x, y, text=text, font=font, fill=colour, justify="center", width=WIDTH - 2 * GAP
        )
