import _thread
import json
import subprocess
import sys
import threading
import time

import pytest
from conftest import process

from sim import parallel

# In a process of its own, since one with other threads never forks.
FORKING = """
import json, os, sys, time
from sim import parallel

parallel.usable_cores, parent = lambda: 3, os.getpid()

def solve(number):
    time.sleep(0.02)
    if number == 25 and os.getpid() != parent:
        os._exit(9)
    if number == 39:
        raise ValueError("the last")
    return number, os.getpid()

results = []
try:
    results.extend(parallel.map_in_parallel("", solve, range(40)))
except ValueError as error:
    print(json.dumps([results, str(error)]))
try:
    os.wait()
except ChildProcessError:
    sys.exit(0)
sys.exit("a child was left")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_processes_give_every_result_in_order_even_if_one_dies():
    results, error = json.loads(subprocess.check_output([sys.executable, "-c", FORKING], timeout=60))
    assert [number for number, _ in results] == list(range(39))
    assert len({process for _, process in results}) == 4
    assert error == "the last"


ORPHANING = """
import os, time
from sim import parallel

parallel.usable_cores, parent = lambda: 2, os.getpid()

def solve(number):
    if os.getpid() != parent:
        if number == 2:
            os.kill(parent, 9)
        time.sleep(600)
    time.sleep(0.3)

list(parallel.map_in_parallel("", solve, range(3)))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_children_end_with_a_parent_that_is_killed():
    # The output ends only when every process that could write to it has.
    assert subprocess.run([sys.executable, "-c", ORPHANING], capture_output=True, timeout=60).returncode == -9


def test_where_forking_is_unsafe_the_work_is_shared_by_threads(monkeypatch):
    monkeypatch.setattr(parallel, "usable_cores", lambda: 2)
    monkeypatch.setattr(parallel, "can_fork", lambda: False)

    def solve(number):
        time.sleep(0.03)
        return number, threading.get_ident()

    numbers, threads = zip(*parallel.map_in_parallel("", solve, range(12)), strict=True)
    assert numbers == tuple(range(12))
    assert len(set(threads)) == 3
    assert {thread for _, thread in parallel.map_in_parallel("", solve, range(12), only_here=True)} == {
        threads[0]
    }


def test_ctrl_c_is_heard_while_threads_work(monkeypatch):
    """`interrupt_main` is Ctrl-C as Windows delivers it: it doesn't wake a thread that is waiting."""
    monkeypatch.setattr(parallel, "usable_cores", lambda: 2)
    monkeypatch.setattr(parallel, "can_fork", lambda: False)
    monkeypatch.setattr(parallel, "LEAST_SECONDS", -1)
    is_heard, has_finished = threading.Event(), threading.Event()

    def solve(number):
        if number == 1:
            time.sleep(0.2)
            _thread.interrupt_main()
            is_heard.wait(5)
            has_finished.set()

    with pytest.raises(KeyboardInterrupt):
        list(parallel.map_in_parallel("", solve, range(3)))
    assert not has_finished.is_set()
    is_heard.set()


def test_shared_work_gives_what_one_core_does(cli):
    line = "check --rules lab --set target=12 --wins 300 --losses 700 --format json"
    assert process(line).rows == cli(line).rows


def test_forking_is_unsafe_beside_another_thread():
    waiting = threading.Timer(60, print)
    waiting.start()
    assert not parallel.can_fork()
    waiting.cancel()
