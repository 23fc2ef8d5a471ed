"""Playing by hand. It steps through `sim.game`, and holds no rule of its own."""
