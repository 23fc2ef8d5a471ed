"""Exact odds from a table and a deck.

Once cards stay out of the deck, the odds from a state depend on which have been drawn. So the solver works on
*positions*: a state, together with a *removal*, which is the cards drawn so far in any order.
"""
