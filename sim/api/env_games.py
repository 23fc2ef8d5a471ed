"""The games in play in an environment, or in a vector of them."""

from typing import Any

import numpy as np

from sim.api.env_setup import Setup
from sim.dealing import episodes, starts
from sim.dealing.episodes import BET, IS_FINISHED, LOGGED, STATE, TO_PLAYER, Results
from sim.dealing.ordering import Array
from sim.dealing.shoes.stepping import RAN_DRY
from sim.errors import InputError
from sim.game.moves import Move
from sim.game.observations import SOFT, TOTAL
from sim.jit import specialised
from sim.prose import listed

# The observations as [part, game]; and for each game its reward, whether it is over, and its info.
Outcome = tuple[Array, Array, Array, dict[str, Array]]

_MOST_CARDS_SHOWN = 100
_kernels: dict[object, Any] = {}


def run_kernel(kernel: Any, *arguments: Any) -> Any:
    """Call a compiled function. Every environment gives it the same types, so they are checked only once."""
    if kernel not in _kernels:
        _kernels[kernel] = specialised(kernel, *arguments)
    return _kernels[kernel](*arguments)


class GamesInPlay:
    """Each call takes `words`: for each game that it changes, a random word that decides the cards."""

    def __init__(self, setup: Setup, number: int, is_shown: bool) -> None:
        self.setup, self.all = setup, np.ones(number, bool)
        self._no_actions = np.zeros(number, np.int64)
        self.games = episodes.new_games(setup.shoe, number, _MOST_CARDS_SHOWN * is_shown)

    def shuffle_next(self, which: Any) -> None:
        """These games' shoes won't be used again."""
        self.games.rows[which, RAN_DRY] = True

    def restart(self, which: Array, words: Array, wanted: Array | None = None) -> Outcome:
        """New games, dealt as usual or from the starts that are `wanted`. The others stay as they are."""
        if wanted is None:
            self.games.rows[slice(None) if which is self.all else which, IS_FINISHED] = True
            return self._step(which, words, self._no_actions)
        self._start(np.where(which, wanted, -1), words)
        return self._as_they_are()

    def check(self, actions: Array) -> None:
        """Refuse a forbidden action, before any game or generator has changed."""
        tables, masks, rows = self.setup.tables, self.setup.offers.masks, self.games.rows
        if (game := run_kernel(episodes.first_forbidden, tables.allowed, masks, rows, actions)) < 0:
            return
        bets, state = self.setup.training.bets, rows[game, STATE]
        choices = (
            f"{action} (bet {bets[action]:g})" if state == tables.table.idle else f"{action} ({Move(action)})"
            for action in np.flatnonzero(masks[tables.allowed[state]]).tolist()
        )
        where = f" in environment {game}" if len(rows) > 1 else ""
        raise InputError(
            f"The action {actions[game]} isn't allowed{where} now; choose {listed(choices, 'or')}."
        )

    def step(self, actions: Array, words: Array) -> Outcome:
        """The actions must have been checked."""
        return self._step(self.all, words, actions)

    def starts_at(self, observation: Any) -> Array:
        """Each game's start, from one observation for them all, or from a part with a value for each."""
        rules, numbers = self.setup.rules, self.setup.starts.numbers
        if rules.penetration:
            raise InputError(
                "A game in a shoe starts with whatever cards come next; to choose the start, make an "
                "environment with no count and with penetration=0."
            )
        try:
            parts = [np.broadcast_to(part, self.all.shape) for part in observation]
        except (TypeError, ValueError):
            parts = []
        if len(parts) != len(self.setup.ranges) or any(part.dtype.kind not in "iub" for part in parts):
            each = f", each one number or {len(self.all):,}" if len(self.all) > 1 else ""
            raise InputError(
                f"An observation of {rules.label} has {len(self.setup.ranges)} whole-number parts{each}, "
                f"as in {max(numbers, default='what reset gives')}, and {observation!r:.40} doesn't."
            )
        observations = list(zip(*(part.tolist() for part in parts), strict=True))
        if strays := [each for each in observations if each not in numbers]:
            raise InputError(
                f"The player never has a move to make at {strays[0]} in {rules.label}; "
                "start from one of the environment's starts."
            )
        return np.array([numbers[each] for each in observations])

    def texts(self) -> list[str]:
        """Each game, for a person to read."""
        return [self._text(game, seen) for game, seen in enumerate(self._as_they_are()[0].T.tolist())]

    def _text(self, game: int, observation: list[int]) -> str:
        setup, row = self.setup, self.games.rows[game]
        rules, count = setup.rules, setup.matchup.card_count
        bets, idle = setup.training.bets, setup.tables.table.idle
        lines = [f"{count.by.capitalize()} count: {observation[-1]}"] if count else []
        if row[STATE] == idle:
            return "\n".join([*lines, f"Bet {listed((f'{bet:g}' for bet in bets), 'or')}?"])
        player, dealer = list[str](), list[str]()
        for card in self.games.logs[game, : row[LOGGED]].tolist():
            hand = player if card >= TO_PLAYER else dealer
            hand.append(rules.card_name(rules.deck.values[card % TO_PLAYER]))
        if row[LOGGED] > _MOST_CARDS_SHOWN:
            player.append("...")
        if not row[IS_FINISHED]:
            dealer = dealer[: rules.cards_shown] + ["?"] * (rules.opening_cards - rules.cards_shown)
        bet = bets[row[BET]] if bets else 1
        lines += [f"Bet: {bet:g}"] if bets else []
        lines.append(f"Dealer: {' '.join(dealer)}")
        lines.append(f"Player: {' '.join(player)} ({'soft ' * observation[SOFT]}{observation[TOTAL]})")
        if row[IS_FINISHED]:
            lines.append(f"Result: {bet * setup.tables.payoffs[row[STATE] - idle - 1]:+zg}")
        return "\n".join(lines)

    def _as_they_are(self) -> Outcome:
        return self._step(~self.all, np.zeros(len(self.all), np.uint64), self._no_actions)

    def _step(self, acts: Array, words: Array, actions: Array) -> Outcome:
        setup, rows, number, info = self.setup, self.games.rows, len(acts), {}
        seen = np.empty((len(setup.ranges), number), np.int64)
        masks = np.empty((number * setup.has_masks, setup.offers.masks.shape[1]), np.int8)
        results = Results(seen, masks, np.empty(number), np.empty(number, bool))
        run_kernel(
            episodes.step, setup.tables, setup.shoe, setup.offers, self.games, acts, words, actions, results
        )
        if setup.has_masks:
            info["action_mask"] = masks
        if setup.rules.penetration:
            info["unseen"] = self.games.left.copy()
            run_kernel(episodes.observe_shoes, setup.shoe, rows, info["unseen"], seen[-1])
        if setup.training.bets:
            info["bet"] = setup.offers.bets.take(rows[:, BET]) * (rows[:, STATE] != setup.tables.table.idle)
        return seen, results.rewards, results.are_over, info

    def _start(self, wanted: Array, words: Array) -> None:
        setup, rows = self.setup, self.games.rows
        numbers, *ways = setup.starts
        arguments = setup.tables, setup.shoe, self.games, *ways, wanted, words, np.empty_like(rows[0])
        while wanted.max() >= 0:
            if (game := run_kernel(starts.start_games, *arguments)) >= 0:
                rows[game, STATE], rows[game, IS_FINISHED] = setup.tables.table.idle, True
                raise InputError(
                    f"None of {starts.MOST_TRIES:,} games of {setup.rules.label} came to "
                    f"{list(numbers)[wanted[game]]}; choose a start that its deck can deal."
                )
