"""The largest input that is accepted. docs/commands.md states each limit."""

TARGET = 1_000
CARD_VALUES = 64
REPLACED_CARD_VALUES = 127  # where drawn cards go back
SPECIAL_HANDS = 20
SPECIAL_CARDS = 12  # in one of those
ENTRIES = 2_000  # in a folder
ENTRY_SECONDS = 5  # of processor time, for one of those to load and answer every question of a game
FILE_SECONDS = 20  # on the clock: for the same, and for any other Python file to load or give one answer
DECK = 10_000
GAMES = 10**15
LIVE_GAMES = 10**9  # with a function that flips its own coins
ROWS = 10_000
THREADS = 1_024
FILE_BYTES = 50_000_000
TOML_CHARACTERS = 1_000_000
CHART_CELLS = 500_000
COUNT_CELLS = 16_000_000  # cards in the shoe, times the running counts that can arise
SHOE_TALLIES = 60_000  # levels of a count, times payoffs
READINGS = 50_000  # of a count, that a strategy can tell apart
MONEY = 10**9  # units in a bankroll or a bet
HANDS = 10**7  # in an evening
BET_SITUATIONS = 1_000_000  # that a betting function is asked about
LISTED_GAMES = 10**7  # from sim.games
ENVIRONMENTS = 100_000
BETS = 100  # for an environment's agent to choose from
AUDITED_GAMES = 100_000  # for each program
# For one game of a program that is audited:
GAME_SECONDS = 5  # of processor time
SILENT_SECONDS = 10  # asleep, with nothing printed
ASLEEP_SECONDS = 60  # in all
GAME_BYTES = 100_000  # printed
GAME_MEGABYTES = 2_000  # of memory
GAME_PROCESSES = 100
BUILD_SECONDS = 60  # of processor time, to compile it

PANELS = 12  # games in a report, or charts in a plot

PLAYOUT_POSITIONS = 30_000_000  # with no choice to come
RETURNS = 20_000  # to an earlier state, before a game with cycles is all but surely over
# Both are for ten card values, and shrink in proportion when there are more.
STATES = 600_000
POSITIONS = 4_000_000
