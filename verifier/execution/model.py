"""What `run` asks and answers. This module is light: the supervising process imports it."""

from __future__ import annotations

from dataclasses import dataclass

from verifier.counterexample.model import FaultReport
from verifier.job import Options, Program


@dataclass(frozen=True, slots=True)
class RunRequest:
    program: Program
    options: Options
    directory: str
    """What relative paths start from."""
    inputs: tuple[str, ...] = ()
    """Each is `FILE.npz`, `FILE.npy`, `KEY=FILE.npy` or `KEY=NUMBER`."""
    sizes: tuple[str, ...] = ()
    """Each is `N` for all dynamic sizes, or `KEY=4x8`."""
    seed: int = 0
    output: str | None = None


@dataclass(frozen=True, slots=True)
class Value:
    key: str
    element: str
    shape: tuple[int, ...]
    preview: str
    """All of a small array, and the corners of a large one. `?` is an unspecified element."""
    unspecified: int = 0


@dataclass(frozen=True, slots=True)
class EventReport:
    name: str
    line: int
    operands: tuple[Value, ...]


@dataclass(frozen=True, slots=True)
class RunReport:
    function: str
    inputs: tuple[Value, ...] = ()
    outputs: tuple[Value, ...] = ()
    events: tuple[EventReport, ...] = ()
    notes: tuple[str, ...] = ()
    fault: FaultReport | None = None
    gave_up: str | None = None

    @property
    def status(self) -> str:
        return "undefined" if self.fault else "unknown" if self.gave_up else "completed"
