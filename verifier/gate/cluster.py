"""Proves jobs on a Dask cluster.

Compiling, the cache and the reports stay on this machine. A job holds its two programs, so the cluster needs
neither the compiler nor our files.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from typing import Any

from verifier.cancellation import on_cancel
from verifier.errors import UserError
from verifier.gate.checking import Prover, prove_here
from verifier.gate.fingerprint import installation_digest
from verifier.job import Job
from verifier.report.model import Failure, Report

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 120


@contextmanager
def cluster_prover(address: str, installation: str) -> Iterator[tuple[Prover, int]]:
    """A prover, and how many jobs the cluster runs at once."""
    client = _connected(address)

    def prove(job: Job) -> Report:
        try:
            future = client.submit(prove_remotely, job, installation, pure=False)
            with on_cancel(future.cancel):
                report: Report = future.result()
        except Exception as error:
            report = Report(failure=Failure("crash", f"the cluster lost the job: {error!r}"))
        return replace(report, job=job)

    with client:
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError:
            raise UserError(f"the Dask scheduler at {address} has no worker") from None
        yield prove, sum(client.nthreads().values())


def _connected(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.comm.addressing import get_address_host_port
    except ImportError:
        raise UserError("--dask needs the `dask` extra: pip install distributed") from None
    try:
        # A client that is given a malformed address cannot even be closed.
        get_address_host_port(address)
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise UserError(f"cannot reach a Dask scheduler at {address}: {error}") from None


_own_digest = cache(installation_digest)


def prove_remotely(job: Job, installation: str) -> Report:
    """Runs on the cluster. A verdict of other code must be neither reported nor cached as ours."""
    if installation != _own_digest():
        message = "the cluster has another version of mlir-prove, of a solver or of a plugin"
        return Report(failure=Failure("crash", message))
    return replace(prove_here(job), job=None)
