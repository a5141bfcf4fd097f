"""What a run records besides values: open choices, inexact ops, and allocations."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semantics.core.primitives import LICENCE_FLAGS, PRIMITIVES
from semantics.core.program import Apply, Origin, Storage
from semantics.core.types import Float
from semantics.interpreter.inputs import scramble
from semantics.interpreter.memory import Buffer
from semantics.interpreter.outcome import Allocation, Choice, Freedom
from semantics.interpreter.survey import exposes_nan_bits

_Site = tuple[str, Origin, Storage | None]
_IGNORE_NAN = ("maxnumf", "minnumf")


def depends_on_values(statement: Apply, watch_nans: bool) -> bool:
    """Whether `Notes.applied` has to see the statement's operands and result."""
    return bool(
        PRIMITIVES[statement.primitive].inexact
        or statement.primitive in _IGNORE_NAN
        or exposes_nan_bits(statement)
        or (watch_nans and _computes_float(statement))
    )


def _computes_float(statement: Apply) -> bool:
    moves = statement.primitive in ("select", "bitcast", "complex", "real", "imag")
    return isinstance(statement.result.type, Float) and not moves


def licence(statement: Apply) -> Choice | None:
    flags = statement.flags & LICENCE_FLAGS
    return Choice(Freedom.LICENCE, statement.origin, flags) if flags else None


def choice_in(statement: Apply, operands: Sequence[Any]) -> Choice | None:
    """What these operands, single values or arrays and not poison, leave open."""
    exposed = exposes_nan_bits(statement)
    if exposed is not None and np.isnan(operands[statement.operands.index(exposed)]).any():
        return Choice(Freedom.NAN_BITS, statement.origin)
    if statement.primitive in _IGNORE_NAN:
        left, right = operands
        if ((left == right) & (np.signbit(left) != np.signbit(right))).any():
            return Choice(Freedom.ZERO_SIGN, statement.origin)
    return None


class Notes:
    def __init__(self) -> None:
        self._choices: set[Choice] = set()
        self._computed_nan = False
        self._single_operands: dict[str, list[Sequence[Any]]] = defaultdict(list)
        self._operand_hashes: dict[str, list[NDArray[np.uint64]]] = defaultdict(list)
        self._counts: Counter[_Site] = Counter()
        self._bytes: Counter[_Site] = Counter()
        self._released: Counter[_Site] = Counter()
        self._released_bytes: Counter[_Site] = Counter()

    def absorb(self, other: Notes) -> None:
        self._choices |= other._choices
        self._computed_nan |= other._computed_nan
        for name, rows in other._single_operands.items():
            self._single_operands[name] += rows
        for name, hashes in other._operand_hashes.items():
            self._operand_hashes[name] += hashes
        self._counts.update(other._counts)
        self._bytes.update(other._bytes)
        self._released.update(other._released)
        self._released_bytes.update(other._released_bytes)

    def chose(self, choice: Choice | None) -> None:
        if choice is not None:
            self._choices.add(choice)

    def applied(self, statement: Apply, operands: Sequence[Any], result: Any) -> None:
        """Takes single values, or arrays that broadcast against each other, with no poison operand."""
        self.chose(choice_in(statement, operands))
        if not self._computed_nan and result is not None and _computes_float(statement):
            self._computed_nan = bool(np.isnan(result).any())
        if PRIMITIVES[statement.primitive].inexact:
            name = f"{statement.primitive} {statement.result.type}"
            if isinstance(result, np.ndarray):
                self._operand_hashes[name].append(_hashes(operands))
            else:
                self._single_operands[name].append(operands)

    def stored_as_bytes(self, origin: Origin, values: Any) -> None:
        if np.asarray(values).dtype.kind != "i" and np.isnan(values).any():
            self.chose(Choice(Freedom.NAN_BITS, origin))

    def allocated(self, buffer: Buffer, count: int, size: int) -> None:
        self._counts[_site(buffer)] += count
        self._bytes[_site(buffer)] += size

    def released(self, buffer: Buffer, count: int, size: int) -> None:
        """The allocations were freed or returned."""
        self._released[_site(buffer)] += count
        self._released_bytes[_site(buffer)] += size

    def choices(self) -> frozenset[Choice]:
        """A NaN that came from the inputs untouched has known bits."""
        return frozenset(
            each for each in self._choices if self._computed_nan or each.freedom != Freedom.NAN_BITS
        )

    def inexact(self) -> dict[str, NDArray[np.uint64]]:
        found = {}
        for name in {**self._single_operands, **self._operand_hashes}:
            columns = list(zip(*self._single_operands[name], strict=True))
            hashes = np.sort(np.concatenate([_hashes(columns), *self._operand_hashes[name]]))
            found[name] = hashes[np.append(True, hashes[1:] != hashes[:-1])] if hashes.size else hashes
        return found

    def allocations(self) -> tuple[Allocation, ...]:
        return tuple(Allocation(*site, count, self._bytes[site]) for site, count in self._counts.items())

    def allocation_of(self, buffer: Buffer) -> Allocation:
        site = _site(buffer)
        return Allocation(*site, self._counts.get(site, 1), self._bytes.get(site, buffer.values.nbytes))

    def leaks(self) -> tuple[Allocation, ...]:
        return tuple(
            Allocation(*site, count, self._bytes[site] - self._released_bytes[site])
            for site, count in (self._counts - self._released).items()
            if site[2] is Storage.HEAP
        )


def _site(buffer: Buffer) -> _Site:
    return buffer.name, buffer.origin, buffer.storage


def _hashes(columns: Sequence[Any]) -> NDArray[np.uint64]:
    """One hash for each tuple of operands. All NaNs hash alike."""
    hashes = np.zeros(1 if columns else 0, np.uint64)
    for column in columns:
        wide = np.atleast_1d(column).astype(np.float64)
        hashes = scramble(hashes + np.where(wide != wide, np.nan, wide).view(np.uint64))
    return hashes.ravel()
