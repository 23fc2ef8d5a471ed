"""The `sim` command."""

import gc
import importlib
import io
import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

INTERRUPTED = 130


def main() -> NoReturn:
    """Set the process up, run the command line, and exit with its status."""
    # Loading Numba makes many objects and no garbage. Collecting as usual nearly doubles a short run's time.
    gc.set_threshold(500_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in sys.stdin, sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        _import_our_reports()
        from sim.cli.app import run

        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = INTERRUPTED
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # from here on, a Ctrl-C has nothing to spoil
    gc.freeze()
    sys.exit(status)


def _import_our_reports() -> None:
    """Before a `reports` in the working folder can take its name."""
    sys.path.insert(0, str(Path(__file__).parents[2]))
    importlib.import_module("reports")
    del sys.path[0]
