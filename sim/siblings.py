"""Importing our `strategies` and `reports`, whatever else goes by those names.

A script that uses the library often has a strategies.py of its own beside it. That file must stay the
script's `strategies`, and must not become ours.
"""

import importlib
import importlib.util
import sys
from pathlib import Path
from types import ModuleType


def ours(name: str) -> ModuleType:
    """The module from the package beside `sim`, loaded under a private name."""
    package = name.partition(".")[0]
    if (private := f"_sim_{package}") not in sys.modules:
        spec = importlib.util.spec_from_file_location(
            private, Path(__file__).parents[1] / package / "__init__.py"
        )
        assert spec and spec.loader
        sys.modules[private] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[private])
    return importlib.import_module(f"_sim_{name}")
