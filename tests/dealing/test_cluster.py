"""Real schedulers and workers, on this machine's loopback address."""

import json
import os
import pickletools
import signal
import socket
import subprocess
import sys
import threading
import time
from functools import partial
from pathlib import Path

import pytest
from conftest import SIM, process
from distributed import Client, LocalCluster
from distributed.protocol import pickle

import sim
from sim import feedback
from sim.dealing import cluster

COUNTS = ["wins", "ties", "losses"]


@pytest.fixture
def start():
    """Starts `dask` with these arguments, until the test ends."""
    started = []

    def dask(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        started.append(
            subprocess.Popen([*command, "--dashboard-address", "127.0.0.1:0"], stderr=subprocess.DEVNULL)
        )
        return started[-1]

    yield dask
    for each in started:
        each.kill()
        each.wait()


@pytest.fixture
def address(start):
    start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
    for _ in range(600):
        try:
            return json.loads(Path("scheduler.json").read_text())["address"]
        except (OSError, ValueError):
            time.sleep(0.1)
    pytest.fail("the scheduler did not start")


@pytest.fixture
def client(address):
    with Client(address) as client:
        yield client


@pytest.fixture
def workers(start, client):
    started = [start("worker", client.scheduler.address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
    client.wait_for_workers(2, timeout=60)
    return started


@pytest.mark.usefixtures("no_pixels")
def test_a_cluster_gives_the_local_counts(workers, client, address, cli):
    def unpicklable(total, lock=sys.stdin):
        return total < 17

    there, here = (sim.simulate(unpicklable, games="20M", seed=1, client=on) for on in (client, None))
    assert there[COUNTS].equals(here[COUNTS])

    line = "compare --rules exercise --dealer match --dealer random --seed 1 --format json"
    assert [row["wins"] for row in cli(f"{line} --cluster {address}").rows] == [
        row["wins"] for row in cli(line).rows
    ]

    line = "report --rules exercise --set target=12 --strategy random --dealer match --games 1k --seed 1"
    for name, where in ("there", f"--cluster {address}"), ("here", ""):
        assert cli(f"{line} --out {name} {where}").status == 0
    assert Path("there/report.md").read_bytes() == Path("here/report.md").read_bytes()


def test_a_cluster_deals_shoes_and_evenings_as_threads_do(workers, client):
    def unpicklable(streak, lock=sys.stdin):
        return 1 + abs(streak) % 2  # the longest streaks come late, so the workers meet new ones

    for call in (
        partial(sim.count, rules="lab", count="hi-lo", bet="0:1,2:4", games="10M"),
        partial(sim.evening, bet=["martingale", unpicklable], evenings="200k"),
    ):
        there, here = (call(seed=1, client=on).drop(columns="seconds") for on in (client, None))
        assert there.equals(here)


def test_a_worker_killed_midway_changes_nothing(workers, client):
    def kill_one(task, fraction):
        if task == "Dealing" and 0.2 < fraction < 0.9:
            workers[0].kill()

    token = feedback.watcher.set(kill_one)
    try:
        there = sim.simulate(rules="exercise", games="1B", seed=1, client=client)
    finally:
        feedback.watcher.reset(token)
    assert workers[0].poll() is not None
    assert there[COUNTS].equals(sim.simulate(rules="exercise", games="1B", seed=1)[COUNTS])


def test_a_worker_with_another_version(workers, client, address, cli):
    client.run(lambda: setattr(__import__("sim"), "__version__", "0.9"))
    outcome = cli(f"run --cluster {address}")
    assert outcome.status == 3
    assert "has version 0.9 of sim" in outcome.err


def test_a_scheduler_lost_midway(workers, client, address):
    sim.solve()  # so that there is no word of compiling
    with subprocess.Popen(
        [*SIM, "run", "--games", "1e14", "--cluster", address], stderr=subprocess.PIPE
    ) as run:
        while run.poll() is None and not any(client.processing().values()):
            time.sleep(0.1)
        os.kill(client.run_on_scheduler(os.getpid), signal.SIGTERM)
        complaint = run.communicate(timeout=60)[1].decode()
    assert (run.returncode, complaint.count("\n")) == (3, 1)
    assert "cluster" in complaint


def test_no_workers(address, cli, monkeypatch):
    monkeypatch.setattr(cluster, "QUIET_WAIT", 0.1)
    monkeypatch.setattr(cluster, "FIRST_WORKER_WAIT", 1)
    outcome = cli(f"run --cluster {address}")
    assert outcome.status == 3
    assert "waiting up to 1 seconds" in outcome.err.splitlines()[-2]
    assert "start one with dask worker" in outcome.err.splitlines()[-1]


def test_an_adaptive_cluster_with_no_workers_yet(monkeypatch):
    monkeypatch.setattr(cluster, "FIRST_WORKER_WAIT", 0)
    monkeypatch.setattr(cluster, "LIKELY_WORKER_WAIT", 60)
    local = LocalCluster(n_workers=0, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0")
    with local, Client(local) as client:
        local.adapt(minimum=0, maximum=1)
        assert not client.nthreads()
        there, here = (sim.simulate(games="10M", seed=1, client=on) for on in (client, None))
    assert there[COUNTS].equals(here[COUNTS])


def test_a_gap_without_workers_changes_nothing(start, client, monkeypatch, caplog):
    def start_worker():
        return start("worker", client.scheduler.address, "--nthreads", "1", "--no-nanny")

    first, replacement = start_worker(), threading.Timer(2, start_worker)
    client.wait_for_workers(1, timeout=60)
    monkeypatch.setattr(cluster, "QUIET_WAIT", 0)
    monkeypatch.setattr(cluster, "FIRST_WORKER_WAIT", 0)
    monkeypatch.setattr(cluster, "LIKELY_WORKER_WAIT", 60)

    def replace_the_worker(task, _):
        if task == "Dealing" and first.poll() is None:
            first.kill()
            first.wait()
            replacement.start()

    token = feedback.watcher.set(replace_the_worker)
    try:
        there = sim.simulate(rules="exercise", games="100M", seed=1, client=client)
    finally:
        feedback.watcher.reset(token)
        replacement.cancel()
    assert "no workers; waiting" in caplog.text
    assert there[COUNTS].equals(sim.simulate(rules="exercise", games="100M", seed=1)[COUNTS])


def test_workers_are_sent_no_bytecode(workers, client, monkeypatch):
    """It would crash a worker on another Python."""
    sent = []

    def record(method):
        original = getattr(client, method)

        def recording(function, *arguments, **options):
            sent.append((method, pickle.dumps((function, arguments))))
            return original(function, *arguments, **options)

        monkeypatch.setattr(client, method, recording)

    record("run")
    record("submit")
    sim.simulate(rules="lab", games=10, client=client)
    assert {method for method, _ in sent} == {"run", "submit"}
    assert "CodeType" not in [value for _, data in sent for _, value, _ in pickletools.genops(data)]


def test_an_unreachable_scheduler():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        outcome = process(f"run --cluster tcp://127.0.0.1:{unused.getsockname()[1]}")
    assert (outcome.status, outcome.err.count("\n")) == (3, 1)
    assert "No scheduler answers" in outcome.err


def test_a_missing_extra(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "cluster extra" in cli("run --cluster tcp://127.0.0.1:1").refusal()
