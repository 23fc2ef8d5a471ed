"""The largest input that is accepted. docs/commands.md states each limit."""

TARGET = 1_000
CARD_VALUES = 64
DECK = 10_000
GAMES = 10**15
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
PANELS = 12  # games in a report, or charts in a plot

# Both are for ten card values, and shrink in proportion when there are more.
STATES = 600_000
POSITIONS = 4_000_000
