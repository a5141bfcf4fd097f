"""Compiles MLIR 22 to a shared library and calls it. Nothing here uses the product."""

import ctypes
import multiprocessing
import re
import shutil
import subprocess
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pytest

needs_mlir_opt = pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="mlir-opt-22 is not on the PATH")
needs_toolchain = pytest.mark.skipif(
    not all(map(shutil.which, ("mlir-opt-22", "mlir-translate-22", "llc-22", "cc"))),
    reason="needs mlir-opt-22, mlir-translate-22, llc-22 and cc on the PATH",
)

DECOMPOSE = [
    f"--transform-preload-library=transform-library-paths={Path(__file__).with_name('decompose.mlir')}",
    "--transform-interpreter",
]
_TO_LLVM = [
    *DECOMPOSE,
    "--shape-to-shape-lowering",
    "--convert-shape-to-std",
    "--convert-elementwise-to-linalg",
    "--empty-tensor-to-alloc-tensor",
    # Copying before each write keeps the in-place analysis out of the oracle.
    "--one-shot-bufferize=bufferize-function-boundaries copy-before-write allow-return-allocs-from-loops"
    " function-boundary-type-conversion=identity-layout-map",
    "--expand-realloc",
    "--bufferization-lower-deallocations",
    "--convert-bufferization-to-memref",
    "--scf-forall-to-for",
    "--convert-linalg-to-loops",
    "--lower-affine",
    "--lower-vector-multi-reduction",
    "--lower-vector-mask",
    "--convert-vector-to-scf=full-unroll",
    "--memref-expand",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-complex-to-standard",
    "--convert-math-to-funcs",
    "--convert-scf-to-cf",
    "--convert-vector-to-llvm",
    "--convert-math-to-llvm",
    "--convert-math-to-libm",
    # Not `--arith-expand`: its `maximumf` and `minimumf` take -0.0 and +0.0 for equal.
    "--convert-arith-to-llvm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]


def tool(command: Sequence[str], text: str = "") -> str:
    done = subprocess.run(command, input=text, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, f"{command[0]} failed:\n{done.stderr[:3000]}"
    return done.stdout


def compile_library(source: str, folder: Path) -> Path:
    """At -O0 LLVM neither contracts nor reorders float operations."""
    llvm = tool(["mlir-translate-22", "--mlir-to-llvmir"], tool(["mlir-opt-22", *_TO_LLVM], source))
    objects, library = folder / "checks.o", folder / "checks.so"
    tool(["llc-22", "-O0", "-relocation-model=pic", "-filetype=obj", "-o", str(objects)], llvm)
    runtime = Path(shutil.which("llc-22")).resolve().parents[1] / "lib"
    support = [str(min(runtime.glob(f"libmlir_{name}_utils.so*"))) for name in ("c_runner", "float16")]
    tool(["cc", "-shared", "-o", str(library), str(objects), *support, f"-Wl,-rpath,{runtime}", "-lm"])
    return library


@dataclass(frozen=True)
class Port:
    """An argument or a result."""

    spelling: str
    shape: tuple[int | None, ...]
    element: str
    dtype: np.dtype

    @property
    def buffered(self) -> bool:
        return self.spelling.startswith(("tensor", "memref"))

    @property
    def carrier(self) -> str:
        """Scalars and vectors travel in tensors, so that one calling convention does for all."""
        sizes = "".join(f"{size}x" for size in self.shape)
        return self.spelling if self.buffered else f"tensor<{sizes}{self.element}>"

    def cells(self) -> list[tuple[int, ...]]:
        return list(product(*map(range, self.shape)))


def _unpacked(name: str, port: Port) -> list[str]:
    """Ops that define `name`.in from the carrier `name`."""
    if not port.spelling.startswith("vector"):
        return [f"{name}.in = tensor.extract {name}[] : {port.carrier}"]
    lanes = [f"{name}.{at}" for at in range(len(port.cells()))]
    reads = [
        f"{lane} = tensor.extract {name}[{', '.join(f'%i{at}' for at in cell)}] : {port.carrier}"
        for lane, cell in zip(lanes, port.cells(), strict=True)
    ]
    return [*reads, f"{name}.in = vector.from_elements {', '.join(lanes)} : {port.spelling}"]


def _packed(name: str, port: Port) -> list[str]:
    """Ops that define the carrier `name`.out from `name`."""
    if not port.spelling.startswith("vector"):
        return [f"{name}.out = tensor.from_elements {name} : {port.carrier}"]
    lanes = [f"{name}.{at}" for at in range(len(port.cells()))]
    reads = [
        f"{lane} = vector.extract {name}{list(cell)} : {port.element} from {port.spelling}"
        for lane, cell in zip(lanes, port.cells(), strict=True)
    ]
    return [*reads, f"{name}.out = tensor.from_elements {', '.join(lanes)} : {port.carrier}"]


def entry_point(name: str, callee: str, arguments: Sequence[Port], results: Sequence[Port]) -> str:
    """A function with a C interface that calls `callee`."""
    ins = {f"%a{at}": port for at, port in enumerate(arguments)}
    outs = {f"%r{at}": port for at, port in enumerate(results)}
    lanes = max((size for port in arguments if not port.buffered for size in port.shape), default=0)
    carriers = ", ".join(port.carrier for port in results)
    passed = ", ".join(value if port.buffered else f"{value}.in" for value, port in ins.items())
    returned = ", ".join(value if port.buffered else f"{value}.out" for value, port in outs.items())
    given, taken = (", ".join(port.spelling for port in ports) for ports in (arguments, results))
    heading = ", ".join(f"{value}: {port.carrier}" for value, port in ins.items())
    lines = [
        f"func.func @{name}({heading}) -> ({carriers}) attributes {{llvm.emit_c_interface}} {{",
        *(f"%i{at} = arith.constant {at} : index" for at in range(lanes)),
        *(line for value, port in ins.items() if not port.buffered for line in _unpacked(value, port)),
        f"{', '.join(outs)}{' = ' if outs else ''}func.call @{callee}({passed}) : ({given}) -> ({taken})",
        *(line for value, port in outs.items() if not port.buffered for line in _packed(value, port)),
        f"func.return {returned} : {carriers}" if outs else "func.return",
        "}\n",
    ]
    return "\n".join(lines)


def _descriptor(array: np.ndarray) -> ctypes.Array:
    strides = [int(np.prod(array.shape[at + 1 :])) for at in range(array.ndim)]
    words = [array.ctypes.data, array.ctypes.data, 0, *array.shape, *strides]
    return (ctypes.c_int64 * len(words))(*words)


def _contents(words: Sequence[int], dtype: np.dtype) -> np.ndarray:
    _, aligned, offset, *rest = words
    shape, strides = rest[: len(rest) // 2], rest[len(rest) // 2 :]
    cells = (
        aligned
        + dtype.itemsize * (offset + sum(at * stride for at, stride in zip(cell, strides, strict=True)))
        for cell in np.ndindex(*shape)
    )
    return np.frombuffer(b"".join(ctypes.string_at(cell, dtype.itemsize) for cell in cells), dtype).reshape(
        shape
    )


def call(
    library: Path, name: str, inputs: Sequence[np.ndarray], results: Sequence[Port]
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """Gives the results, and the arguments as the call left them."""
    arguments = [np.array(each, order="C") for each in inputs]
    lengths = [3 + 2 * len(port.shape) for port in results]
    returned = (ctypes.c_int64 * sum(lengths))()
    function = ctypes.CDLL(str(library))[f"_mlir_ciface_{name}"]
    function(*([returned] if results else []), *map(_descriptor, arguments))
    words = iter(returned)
    descriptors = [[next(words) for _ in range(length)] for length in lengths]
    return [_contents(each, port.dtype) for each, port in zip(descriptors, results, strict=True)], arguments


class Sandbox:
    """Calls compiled code in another process, so that a crash fails one test and no other."""

    def __init__(self) -> None:
        self._start()

    def _start(self) -> None:
        self._executor = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))

    def call_each(
        self, library: Path, name: str, trials: Sequence[list[np.ndarray]], results: Sequence[Port]
    ):
        try:
            return list(
                self._executor.map(partial(call, library, name, results=results), trials, chunksize=64)
            )
        except BrokenExecutor:
            self._start()
            pytest.fail("the compiled function crashed")

    def close(self) -> None:
        self._executor.shutdown()


def with_prefix(text: str, prefix: str) -> str:
    """Renames all symbols but the quoted ones, so that many checks can share a module."""
    return re.sub(r"@(?=\w)", f"@{prefix}", text)
