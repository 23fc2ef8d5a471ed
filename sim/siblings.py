"""Importing our `strategies` and `reports`, though users often have their own in the working folder."""

import importlib
import importlib.util
import sys
from pathlib import Path
from types import ModuleType


def ours(name: str) -> ModuleType:
    """The module, under a private name: in a script, `strategies` must still mean the script's own."""
    package = name.partition(".")[0]
    load_as(f"_sim_{package}", package)
    return importlib.import_module(f"_sim_{name}")


def load_as(name: str, package: str) -> None:
    """Give that name to the package beside `sim`, unless the name is taken."""
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(
            name, Path(__file__).parents[1] / package / "__init__.py"
        )
        assert spec and spec.loader
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
