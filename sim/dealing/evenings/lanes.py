"""What is kept of each lane's evening, and of the evenings that are over."""

from typing import NamedTuple

from sim.dealing.ordering import Array
from sim.dealing.vectors import LANES
from sim.model.wagers import Terms

# `EveningState.lanes` has a row for each of these, with an element for each lane. Each is where its row
# starts, since in one flat array LLVM can tell that they don't overlap.
ROW = LANES + 8  # or rows would be a power of two apart, and compete for the same lines of the cache
EVENING = 0 * ROW  # the number of the lane's evening
BANKROLL = 1 * ROW  # in chips
LAST_BET = 2 * ROW  # in cents
LAST_RESULT = 3 * ROW  # as its part of a key
STREAK = 4 * ROW
HANDS = 5 * ROW  # played so far
STAKED = 6 * ROW  # in all its evenings, in cents
NEXT_MARK = 7 * ROW  # the hands after which its path is next marked, or its evening ends
LOWEST, HIGHEST = 8 * ROW, 9 * ROW  # the bankrolls that any of its evenings has touched
WANTED = 10 * ROW  # the bet for this round's game, or else NOT_PLAYING
GAIN, RESULT = 11 * ROW, 12 * ROW  # that game's GAINS and AS_RESULT
ROWS_END = 13 * ROW

# The rows of `EveningState.games`: chips won for a cent, and the level and the payoff as parts of a key.
GAINS, AS_LEVEL, AS_RESULT = range(3)
# The elements of `EveningState.progress`: where to go on in the log, and then counts.
ROUND, DEAL, STARTED, FINISHED, ALL_HANDS = range(5)
NO_GAME = 2**16 - 1
NOT_PLAYING = -1.0


class EveningState(NamedTuple):
    """Some evenings that are being played, one to a lane."""

    terms: Terms
    in_shoes: bool  # then an evening waits for a fresh one
    game_of: Array  # [code in the log]: a column of `games`, or NO_GAME
    games: Array  # with a column for each payoff at each level of the count
    key_factors: tuple[float, float, float]  # for the bankroll, the last bet and the streak; 0 if unseen
    lanes: Array
    is_free: Array  # [lane]: NO_GAME, or 0 while it has an evening
    progress: Array
    finals: Array  # [evening]: its last bankroll
    paths: Array  # [evening, mark]: the bankroll after every so many hands
    marked_every: int
    # Room for one round:
    played: Array  # [lane]: its game, or NO_GAME
    flags: Array  # [lane]: 0 for the few that need more than the rest
    listed: Array  # room to list lanes
    unknown: Array  # [lane, word]: keys that the memo lacks
