"""Gymnasium's own Blackjack-v1, to check against."""

import random

import gymnasium


def real_blackjack(**mode):
    """With Python's generator, whose `choice` is many times faster than NumPy's."""
    environment = gymnasium.make("Blackjack-v1", **mode).unwrapped
    environment.np_random = random.Random(1)
    return environment
