"""The `sim` command, with a module for each subcommand. Each imports heavy libraries only when it runs."""

import gc
import io
import os
import signal
import sys
from typing import NoReturn

INTERRUPTED = 130


def main() -> NoReturn:
    """Set the process up, run the command line, and exit with its status."""
    # Loading Numba makes many objects and no garbage. Collecting as usual nearly doubles a short run's time.
    gc.set_threshold(500_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.unraisablehook = _heed_ctrl_c
    for stream in sys.stdin, sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        from sim.cli.app import run_command

        status = run_command(sys.argv[1:])
    except KeyboardInterrupt:
        status = INTERRUPTED
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # from here on, a Ctrl-C has nothing to spoil
    gc.freeze()
    sys.exit(status)


def _heed_ctrl_c(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops a Ctrl-C that lands in a callback from C, as one may while Numba compiles."""
    if lost.exc_type is KeyboardInterrupt:
        os._exit(INTERRUPTED)
    sys.__unraisablehook__(lost)
