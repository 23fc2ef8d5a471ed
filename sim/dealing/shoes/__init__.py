"""Dealing games one after another through a shoe.

Each lane has a shoe of its own. Its *depth* is how many cards have left it, and its *points* are its running
count, scaled so that every tag is a whole number. Its *place* is both of those in one number, which indexes
the arrays that say what the true count is. A *deal* is one shoe in every lane. A finished game is logged as a
*code*: one number for the count before the game together with its payoff.
"""
