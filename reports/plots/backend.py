"""Importing Matplotlib, whatever MPLBACKEND says.

Jupyter exports its own backend to the commands that it runs, and Matplotlib's import fails where that isn't
installed. Plots need no backend, but the user's own may, so one that exists is still chosen.
"""

import os
import sys
from contextlib import suppress

if "matplotlib" not in sys.modules and (_backend := os.environ.pop("MPLBACKEND", None)):
    try:
        import matplotlib
    finally:
        os.environ["MPLBACKEND"] = _backend
    with suppress(ValueError):
        matplotlib.rcParams["backend"] = _backend
