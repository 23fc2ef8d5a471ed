"""A shorter first run: another process compiles the kernel while this one compiles the solver.

That process runs this file, and deals one game of a few small tables.
"""

import gc
import sys
from functools import cache

from sim.dealing import kernel
from sim.dealing.chunks import Seed
from sim.dealing.launch import deal_function
from sim.dealing.layout import lay_out
from sim.dealing.shoes import kernel as shoe_kernel
from sim.dealing.shoes.launch import tally_function
from sim.dealing.shoes.layout import lay_out_shoe
from sim.dealing.shoes.worths import worths_of
from sim.game.rules import Rules
from sim.inputs.sampling import usable_cores
from sim.jit import compile_elsewhere
from sim.model.options import Options
from sim.model.readings import readings_of
from sim.model.tabulate import tabulate
from sim.policy.strategy import Matchup, stand_at


@cache
def start_compiling(for_shoes: bool) -> None:
    if usable_cores() > 1:
        function = shoe_kernel.deal_shoes if for_shoes else kernel.deal
        compile_elsewhere(function, __name__, "shoe" if for_shoes else "fresh")


def _small_game(target: int, penetration: float = 0) -> Matchup:
    rules = Rules(cards=tuple(range(1, 11)), copies=4, replace=False, target=target, penetration=penetration)
    return Matchup(rules, stand_at(target - 4), stand_at(target - 4))


def _deal_from_a_shoe() -> None:
    game = _small_game(target=21, penetration=0.5)
    layout = lay_out_shoe(tabulate(game, Options(in_shoe=True)), game.rules, readings_of(game), range(1))
    tally_function(layout, worths_of(layout))(Seed(0), 1)


def _deal_from_fresh_decks() -> None:
    """The kernel is compiled once for tables whose states fit in a byte, and once for larger ones."""
    for game in _small_game(target=21), _small_game(target=60):
        layout = lay_out(tabulate(game), game.rules.deck, most_hands=1, can_spare=True)
        deal_function(layout, by_totals=False)(Seed(0), 1)


if __name__ == "__main__":
    gc.disable()  # compiling makes many objects, and this process is soon over
    _deal_from_a_shoe() if sys.argv[1] == "shoe" else _deal_from_fresh_decks()
