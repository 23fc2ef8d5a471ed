"""`python -m benchmarks [SECTION ...]` prints its measurements as Markdown tables."""

import argparse
import platform
from collections.abc import Callable
from functools import partial
from importlib.metadata import version

from benchmarks import auditing, commands, dealing, latency, scaling
from benchmarks.measuring import Rows, print_table
from sim.inputs.sampling import usable_cores
from sim.jit import machine

SECTIONS: dict[str, Callable[[], Rows]] = {
    "dealing": dealing.against_c,
    "casino": partial(dealing.against_c, dealing.casino_cases),
    "precision": dealing.at_equal_precision,
    "evenings": dealing.evenings,
    "environments": dealing.environments,
    "peers": dealing.against_peers,
    "latency": latency.library_calls,
    "commands": commands.whole_processes,
    "counters": commands.counters_and_variants,
    "growth": commands.growth,
    "audit": auditing.against_bare_java,
    "threads": scaling.threads,
    "cluster": scaling.cluster,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)}; default all"
    )
    chosen = parser.parse_args().sections or list(SECTIONS)
    if not set(chosen) <= set(SECTIONS):
        parser.error(f"choose from {', '.join(SECTIONS)}")

    software = f"Python {platform.python_version()}, Numba {version('numba')}"
    print(f"{machine()[1]}, {usable_cores()} cores, {software}\n")
    for section in chosen:
        print_table(SECTIONS[section]())


if __name__ == "__main__":
    main()
