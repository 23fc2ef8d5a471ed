"""The `sim` command, and its subcommands. Each imports heavy libraries only when it runs."""

import gc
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
    sys.unraisablehook = _exit_on_lost_ctrl_c
    try:
        from sim.cli import streams

        streams.set_up()  # first, or a file that an import keeps open could take a closed stream's place
        from sim.cli.app import run_command

        status = run_command(sys.argv[1:])
    except KeyboardInterrupt:
        status = INTERRUPTED
    if status == INTERRUPTED:  # all output is flushed, and threads that are still solving needn't finish
        os._exit(status)
    # The work is saved, so Ctrl-C may now end the process at once.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.freeze()  # spares a last collection on the way out
    sys.exit(status)


def _exit_on_lost_ctrl_c(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops a Ctrl-C that lands in a callback from C, as one may while Numba compiles."""
    if lost.exc_type is KeyboardInterrupt:
        os._exit(INTERRUPTED)
    sys.__unraisablehook__(lost)
