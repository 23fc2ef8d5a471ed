"""Strategies by name or from a file: the built-ins, installed ones, Python functions, charts and Q-tables.

Imports within this package are relative, because `sim.siblings` loads it under another name.
"""

from .built_in import dealer_policies
from .lookup import Source, catalogue, load, named

__all__ = ["Source", "catalogue", "dealer_policies", "load", "named"]
