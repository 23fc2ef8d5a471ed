"""What threads and a cluster give up against processes that share nothing."""

import json
import subprocess
import time

import sim
from benchmarks.measuring import SIM, Rows, best_rates, seconds

JOB_SECONDS = 30


def threads() -> Rows:
    rates = best_rates(
        {
            "one thread": lambda: _rate(1, 1),
            "two threads": lambda: _rate(1, 2),
            "two processes": lambda: _rate(2, 1),
        },
        3,
    )
    yield ["`lab` on", "million games a second", "against two processes"]
    for name, rate in rates.items():
        yield [name, f"{rate / 1e6:,.0f}", f"{rate / rates['two processes']:.0%}"]


def _rate(processes: int, threads: int) -> float:
    line = f"run --rules lab --games {2 * threads}B --threads {threads} --format json"
    started = [subprocess.Popen([*SIM, *line.split()], stdout=subprocess.PIPE) for _ in range(processes)]
    rows = [json.loads(process.communicate()[0])[0] for process in started]
    return float(sum(row["games"] / row["seconds"] for row in rows))


def cluster() -> Rows:
    """Two workers on this machine, with the scheduler and the client taking their share of its cores."""
    from distributed import Client, LocalCluster

    games = int(JOB_SECONDS * _rate(1, 2))
    local = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with local, Client(local) as client:
        assert local.scheduler
        sim.simulate(rules="lab", games="100M", client=client)
        tasks_before, busy_before = local.scheduler.n_tasks, time.process_time()
        there = seconds(lambda: sim.simulate(rules="lab", games=games, client=client))
        tasks, busy = local.scheduler.n_tasks - tasks_before, time.process_time() - busy_before
    here = seconds(lambda: sim.simulate(rules="lab", games=games, threads=2))
    yield ["one job of `lab`", "measured"]
    yield ["on two threads", f"{here:.1f} s"]
    yield ["on two workers", f"{there:.1f} s"]
    yield ["overhead", f"{there / here - 1:.1%}"]
    yield ["tasks", f"{tasks}"]
    yield [
        "processor time of client and scheduler, idling included, for each task",
        f"{1000 * busy / tasks:.0f} ms",
    ]
