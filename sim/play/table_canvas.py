"""Drawing the table in a window: the dealer's cards above, the player's hands below, and words between."""

import tkinter as tk

from sim.game.hands import Hand
from sim.game.rules import Rules
from sim.play.scenes import Scene
from sim.play.words import hand_results, total_name

GREEN, GOLD, BACK, RED = "#17623B", "#FFE08A", "#1F3F8F", "#B3261E"
LEAST_WIDTH, HAND_WIDTH, HEIGHT = 720, 240, 480
CARD_WIDTH, CARD_HEIGHT, GAP = 84, 120, 12
DEALER_TOP, HEADLINE, PLAYER_TOP = 50, 226, 330
SPLIT_SCALE = 0.72  # of a split hand's cards, which leaves room for its result below them


class TableCanvas:
    def __init__(self, parent: tk.Tk, rules: Rules) -> None:
        self.rules, self.width = rules, max(LEAST_WIDTH, HAND_WIDTH * rules.split_hands)
        self.canvas = tk.Canvas(
            parent, width=self.width, height=HEIGHT, background=GREEN, highlightthickness=0
        )
        self.canvas.pack()

    def draw(self, scene: Scene) -> None:
        self.canvas.delete("all")
        middle, total = self.width / 2, total_name(self.rules, scene.dealer)
        shown = self._faces(scene.dealer)
        hidden = f"Dealer shows {shown[0]}" if shown else "Dealer"
        self._write(middle, DEALER_TOP - 24, hidden if scene.face_down else f"Dealer: {total}", 20)
        self._draw_cards(shown + [""] * scene.face_down, middle, DEALER_TOP, self.width)
        if len(scene.hands) > 1:
            self._draw_split_hands(scene)
        else:
            self._write(middle, PLAYER_TOP - 24, f"You: {total_name(self.rules, scene.player)}", 20)
            self._draw_cards(self._faces(scene.player), middle, PLAYER_TOP, self.width)

    def announce(self, text: str) -> None:
        self._write(self.width / 2, HEADLINE, text, 22, GOLD)

    def _draw_split_hands(self, scene: Scene) -> None:
        room = self.width / len(scene.hands)
        results = hand_results(self.rules, scene) if scene.gains else []
        below = PLAYER_TOP + CARD_HEIGHT * SPLIT_SCALE
        for number, hand in enumerate(scene.hands):
            middle, colour = room * (number + 0.5), GOLD if number == scene.in_play else "white"
            caption = f"Hand {number + 1}: {total_name(self.rules, hand)}"
            self._write(middle, PLAYER_TOP - 24, caption, 16, colour, room)
            self._draw_cards(self._faces(hand), middle, PLAYER_TOP, room, SPLIT_SCALE)
            if number == scene.in_play:
                frame = middle - room / 2 + 4, PLAYER_TOP - 48, middle + room / 2 - 4, below + GAP
                self.canvas.create_rectangle(frame, outline=GOLD, width=3)
            if results:
                self._write(middle, (below + HEIGHT) / 2, results[number], 13, GOLD, room)

    def _faces(self, hand: Hand) -> list[str]:
        return [self.rules.card_name(card) for card in hand.cards]

    def _draw_cards(self, faces: list[str], middle: float, top: float, room: float, scale: float = 1) -> None:
        width, gaps = CARD_WIDTH * scale, max(1, len(faces) - 1)
        step = min(width + GAP * scale, (room - 2 * GAP - width) / gaps)
        first = middle - (width + step * (len(faces) - 1)) / 2
        for number, face in enumerate(faces):
            is_covered = step < width and number < len(faces) - 1
            self._draw_card(first + number * step, top, face, scale, is_covered)

    def _draw_card(self, left: float, top: float, face: str, scale: float, is_covered: bool) -> None:
        right, bottom, round_by = left + CARD_WIDTH * scale, top + CARD_HEIGHT * scale, 14 * scale
        across = [left + round_by, right - round_by, right, right, right, right]
        down = [top, top, top, top + round_by, bottom - round_by, bottom]
        half = list(zip(across, down, strict=True))
        outline = half + [(left + right - x, top + bottom - y) for x, y in half]
        self.canvas.create_polygon(outline, smooth=True, fill="white", outline="#333333")
        centre, inset = ((left + right) / 2, (top + bottom) / 2), 16 * scale
        if not face:
            self.canvas.create_rectangle(left + 7, top + 7, right - 7, bottom - 7, fill=BACK, width=0)
            self._write(*centre, "?", 44)
            return
        self._write(left + inset, top + inset, face, 15, RED)
        if not is_covered:  # or part of a figure would stick out
            self._write(*centre, face, int(min(44, 110 // len(face)) * scale), "#222222")
            self._write(right - inset, bottom - inset, face, 15, RED)

    def _write(
        self, x: float, y: float, text: str, pixels: int, colour: str = "white", room: float = 0
    ) -> None:
        font, width = ("Helvetica", -pixels, "bold"), (room or self.width) - 2 * GAP
        self.canvas.create_text(x, y, text=text, font=font, fill=colour, justify="center", width=width)
