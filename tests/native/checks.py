"""A check is a function that both we and MLIR run, with the inputs to run it on.

The files in `ops/` hold checks between `// -----` lines. The first function of each is the one that is run.

| Comment | Meaning |
| --- | --- |
| `// INPUTS: 2x3 - 4 5:1..9` | Per argument: a shape, `-` for any, a scalar's value, or a shape and range. |
| `// POISON` | Some elements are poison; only the others are compared. |
| `// ULPS: 4` | The op is inexact, and may be off by so many units in the last place. |
| `// INSTEAD: why` | MLIR compiles the text after this line in place of the text before it. |
"""

import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import ml_dtypes
import numpy as np

from semantics.core.numbers import dtype_of
from semantics.dialects import Operation, element_type, shape_of
from semantics.dialects.func import signature
from semantics.source import Source, read_source
from semantics.syntax.types import Type, element_of
from tests.native.toolchain import Port


@dataclass(frozen=True)
class Check:
    name: str
    text: str
    inputs: Sequence[str] = ()
    """By default every dynamic size is 0, then 1, then 5."""
    domain: Callable[..., np.ndarray] | None = None
    """If given, the one-dimensional arguments run through all combinations of edge values that it admits."""
    poison: bool = False
    ulps: int = 0
    instead: str = ""
    why: str = ""

    @cached_property
    def source(self) -> Source:
        return read_source(self.text, self.name)

    @cached_property
    def ports(self) -> tuple[list[Port], list[Port]]:
        """The arguments and the results."""
        type = signature(self.source.functions[0].op)
        return [_port(each) for each in type.inputs], [_port(each) for each in type.results]

    @cached_property
    def spellings(self) -> frozenset[str]:
        """The ops in it, as they are written."""
        [module] = self.source.splits
        tops = [*filter(None, [module.op]), *module.functions, *module.others]
        return frozenset(op.origin.op for top in tops for op in _nested(top))

    def trials(self) -> Iterator[list[np.ndarray]]:
        rng = np.random.default_rng(zlib.crc32(self.name.encode()))
        arguments, _ = self.ports
        if self.domain is not None:
            yield from (columns := _combinations(arguments, self.domain, rng), [each[:0] for each in columns])
            return
        rows = [(row.split(), 5) for row in self.inputs]
        for words, size in rows or [(["-"] * len(arguments), size) for size in (0, 1, 5)]:
            for share in (0, 0.15, 1):
                yield [_argument(*pair, size, share, rng) for pair in zip(arguments, words, strict=True)]


def _nested(op: Operation) -> Iterator[Operation]:
    yield op
    for region in op.regions:
        for block in region.blocks:
            for inner in block.operations:
                yield from _nested(inner)


def _port(type: Type) -> Port:
    return Port(str(type), shape_of(type), str(element_of(type)), dtype_of(element_type(type)))


def edge_values(dtype: np.dtype) -> np.ndarray:
    if dtype == np.bool_:
        return np.array([False, True])
    if dtype.kind == "i":
        limits = np.iinfo(dtype)
        small = [0, 1, -1, 2, -2, 3, 7, -7, limits.bits - 1, limits.bits]
        return np.array([*small, limits.min, limits.min + 1, limits.max, limits.max - 1], dtype)
    if dtype.kind == "c":
        parts = edge_values(np.dtype(f"f{dtype.itemsize // 2}"))
        return np.stack([parts, np.roll(parts, 5)], axis=1).view(dtype).ravel()
    limits = ml_dtypes.finfo(dtype)
    sizes = [0, 0.5, 1, 1.5, 2.5, 127.5, 256, limits.smallest_subnormal, limits.tiny, limits.max, np.inf]
    return np.array([np.nan, *sizes, *(-np.float64(each) for each in sizes)], np.float64).astype(dtype)


def _seeded(dtype: np.dtype, shape: Sequence[int], rng: np.random.Generator) -> np.ndarray:
    if dtype == np.bool_:
        return np.asarray(rng.random(shape) < 0.5)
    if dtype.kind == "i":
        limits = np.iinfo(dtype)
        wide = rng.integers(limits.min, limits.max, shape, dtype, endpoint=True)
        return np.asarray(wide >> rng.integers(0, limits.bits, shape, dtype))
    reals = rng.uniform(-4, 4, shape)
    return np.asarray(reals + 1j * rng.uniform(-4, 4, shape) if dtype.kind == "c" else reals).astype(dtype)


def _argument(port: Port, word: str, size: int, share: float, rng: np.random.Generator) -> np.ndarray:
    """Seeded values, of which about the given share are replaced by edge values."""
    sizes, _, limits = word.partition(":")
    if sizes != "-" and not port.shape:
        return np.array(int(sizes), port.dtype)
    default = [size if static is None else static for static in port.shape]
    shape = default if sizes == "-" else [int(each) for each in sizes.split("x")]
    if limits:
        return np.asarray(rng.integers(*map(int, limits.split("..")), shape, endpoint=True)).astype(
            port.dtype
        )
    edges = edge_values(port.dtype)
    picked = edges[rng.integers(0, len(edges), shape)]
    return np.where(rng.random(shape) < share, picked, _seeded(port.dtype, shape, rng)).astype(port.dtype)


def _combinations(ports: Sequence[Port], domain: Callable, rng: np.random.Generator) -> list[np.ndarray]:
    grid = np.meshgrid(*[edge_values(port.dtype) for port in ports], indexing="ij")
    columns = [np.concatenate([each.ravel(), _seeded(each.dtype, [200], rng)]) for each in grid]
    with np.errstate(all="ignore"):
        admitted = np.broadcast_to(domain(*columns), columns[0].shape)
    return [column[admitted] for column in columns]


def checks_in(path: Path) -> Iterator[Check]:
    for part in path.read_text().split("// -----\n"):
        text, _, rest = part.partition("// INSTEAD: ")
        why, _, instead = rest.partition("\n")
        name = re.search(r"func (?:private )?@(\w+)", text)[1]
        ulps = re.search(r"// ULPS: (\d+)", text)
        inputs = re.findall(r"// INPUTS: (.*)", text)
        yield Check(
            f"{path.stem}-{name}",
            text,
            inputs,
            None,
            "// POISON" in text,
            int(ulps[1]) if ulps else 0,
            instead,
            why,
        )
