"""A person playing a game, for `sim play`. It steps through `sim.game`, and holds no rule of its own."""
