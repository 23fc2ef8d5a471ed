"""Strategies by name or from a file: the built-ins, installed ones, Python functions, charts and Q-tables."""

from sim.strategies.built_in import dealer_policies
from sim.strategies.lookup import Source, catalogue, has_name, load, named

__all__ = ["Source", "catalogue", "dealer_policies", "has_name", "load", "named"]
