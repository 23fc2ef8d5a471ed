"""Connecting a command to the Dask cluster that is to deal its games, if it names one."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from sim.cli.streams import working
from sim.inputs.sampling import Sampling


@contextmanager
def working_on(cluster: str | None, sampling: Sampling) -> Iterator[Sampling]:
    """`working`, with the sampling moved to the cluster if there is one."""
    with working():
        if cluster is None:
            yield sampling
        else:
            from sim.dealing.cluster import connect

            with connect(cluster) as client:
                yield replace(sampling, client=client)
