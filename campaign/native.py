"""Holds a run of the interpreter to the same function compiled by MLIR and LLVM."""

from __future__ import annotations

import math
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from campaign.compiler import compile_each
from campaign.oracle import mismatch
from campaign.programs.values import INDEX, Type, Value, listed
from campaign.programs.writer import FUNCTION, Writer
from campaign.trials import element_type
from semantics.core.program import Function, Parameter, Passing
from semantics.interpreter.inputs import Inputs, materialise
from semantics.interpreter.outcome import Contents, Run
from verifier.counterexample.native import find_toolchain
from verifier.counterexample.reproducer import RUNNER_FLAGS

RUNNER = "mlir-runner-22"
_REACH = 256
"""Every start, size and stride of an argument is below this."""
_STORAGE = f"memref<{32 * _REACH**2}xi8>"
_TO_LLVM = (
    "convert-elementwise-to-linalg",
    "empty-tensor-to-alloc-tensor",
    # Copying before each write keeps the in-place analysis out of the oracle.
    "one-shot-bufferize{bufferize-function-boundaries copy-before-write allow-return-allocs-from-loops"
    " function-boundary-type-conversion=identity-layout-map}",
    "convert-bufferization-to-memref",
    "scf-forall-to-for",
    "convert-linalg-to-loops",
    "lower-affine",
    "func.func(lower-vector-multi-reduction,lower-vector-mask)",
    "convert-vector-to-scf{full-unroll}",
    "expand-strided-metadata",
    "lower-affine",
    "convert-scf-to-cf",
    "convert-vector-to-llvm",
    "convert-math-to-llvm",
    "convert-arith-to-llvm",
    "convert-to-llvm",
    "reconcile-unrealized-casts",
)


class NotRunError(Exception):
    """The function or its inputs are beyond what can be compiled here."""


def native_disagreement(
    text: str, function: Function, inputs: Inputs, run: Run, *, exact: bool
) -> str | None:
    """How the compiled `text` departs from `run`, which completed. Unless `exact`, floats may be rounded."""
    if run.events or run.inexact or None in run.final.values():
        raise NotRunError("it calls out, uses libm or frees an argument")
    memrefs = [each for each in function.parameters if each.passing is Passing.MEMREF]
    expected = [*run.results, *(final for each in memrefs if (final := run.final[each.key]))]
    (lowered,) = compile_each([text + _Driver(function, inputs).main(expected)], _TO_LLVM)
    if lowered is None:
        raise NotRunError("MLIR cannot lower it")
    done = _execute(lowered)
    if done.returncode > 0:
        raise NotRunError(done.stderr[:200])
    if done.returncode:
        return f"the compiled function died of signal {-done.returncode}"
    words = map(int, done.stdout.split())
    for at, contents in enumerate(expected):
        if problem := mismatch(contents, _read(words, contents), exact, 0.0 if exact else 1e-4):
            return f"natively, output {at}{problem}"
    return None


def _execute(lowered: str) -> subprocess.CompletedProcess[str]:
    tools = find_toolchain()
    command = [tools.runner, "-O0", *RUNNER_FLAGS, f"--shared-libs={tools.library}"]
    return subprocess.run(command, input=lowered, capture_output=True, text=True, timeout=60, check=False)


def _read(words: Iterator[int], like: Contents) -> Contents:
    shape, dtype = tuple(islice(words, like.values.ndim)), like.values.dtype
    bits = np.array(list(islice(words, math.prod(shape))), np.int64).astype(f"i{dtype.itemsize}")
    values = bits != 0 if dtype == np.bool_ else bits.view(dtype)
    return replace(like, values=values.reshape(shape), poison=np.zeros(shape, np.bool_))


def _literal(value: NDArray[Any]) -> str:
    if value.dtype.kind == "f":
        return f"0x{int(value.view(f'u{value.itemsize}')):0{2 * value.itemsize}X}"
    return str(int(value))


class _Driver:
    """Writes a `main` that calls the function, then prints the sizes and the bits of each output."""

    def __init__(self, function: Function, inputs: Inputs) -> None:
        self._function = function
        self._inputs = inputs
        self._writer = Writer(Random(0), "memref", exact=True)
        self._storages: dict[str, Value] = {}

    def main(self, expected: Sequence[Contents]) -> str:
        writer, parameters = self._writer, self._function.parameters
        arguments = [self._argument(each) for each in parameters]
        results, prefix = writer.results([Type(each) for each in self._function.result_spellings])
        signature = (
            f"({listed(each.type for each in arguments)}) -> ({listed(each.type for each in results)})"
        )
        writer.line(f"{prefix}func.call @{FUNCTION}({listed(arguments)}) : {signature}")
        memrefs = [each for each in arguments if str(each.type).startswith("memref")]
        for output, contents in zip([*results, *memrefs], expected, strict=True):
            self._show(output, str(contents.element), contents.values.ndim)
        return writer.finish([]).text.replace(f"func.func @{FUNCTION}(", "func.func @main(")

    def _scalar(self, value: NDArray[Any], type_: str) -> Value:
        return self._writer.hoisted(f"arith.constant {_literal(value)} : {type_}", Type(type_))

    def _argument(self, parameter: Parameter) -> Value:
        writer, spelled, element = self._writer, Type(parameter.spelling), str(element_type(parameter))
        data = materialise(self._inputs.values[parameter.key], element_type(parameter))
        if parameter.passing is Passing.SCALAR:
            return self._scalar(data, parameter.spelling)
        if parameter.passing is Passing.VALUE:
            static = f"tensor<{''.join(f'{size}x' for size in data.shape)}{element}>"
            literal = f'"0x{data.tobytes().hex()}"' if data.size else ""
            table = writer.define(f"arith.constant dense<{literal}> : {static}", Type(static))
            return writer.define(f"tensor.cast {table} : {static} to {spelled}", spelled)
        view = self._view(parameter, data.shape, element)
        for cell in np.ndindex(*data.shape):
            value, at = self._scalar(np.asarray(data[cell]), element), listed(map(writer.constant, cell))
            writer.line(f"memref.store {value}, {view}[{at}] : {spelled}")
        return view

    def _view(self, parameter: Parameter, shape: Sequence[int], element: str) -> Value:
        writer, placement = self._writer, self._inputs.placements.get(parameter.key)
        dense = [math.prod(shape[at + 1 :]) for at in range(len(shape))]
        strides = list(placement.strides if placement and placement.strides else dense)
        start, name = (placement.start, placement.storage) if placement else (0, parameter.key)
        if not all(0 <= each < _REACH for each in (start, *strides, *shape)):
            raise NotRunError("the arguments lie too far apart")
        if name not in self._storages:
            self._storages[name] = writer.define(f"memref.alloc() : {_STORAGE}", Type(_STORAGE))
        flat, shift = Type(f"memref<{_REACH**2}x{element}>"), writer.constant(start * int(element[1:]) // 8)
        cells = writer.define(f"memref.view {self._storages[name]}[{shift}][] : {_STORAGE} to {flat}", flat)
        unknown = listed("?" * len(shape))
        loose = Type(f"memref<{'?x' * len(shape)}{element}, strided<[{unknown}], offset: ?>>")
        sizes, steps = (listed(map(writer.constant, each)) for each in (shape, strides))
        layout = f"sizes: [{sizes}], strides: [{steps}]"
        text = (
            f"memref.reinterpret_cast {cells} to offset: [{writer.constant(0)}], {layout} : {flat} to {loose}"
        )
        view = writer.define(text, loose)
        return writer.define(
            f"memref.cast {view} : {loose} to {parameter.spelling}", Type(parameter.spelling)
        )

    def _show(self, output: Value, element: str, rank: int) -> None:
        writer, kind = self._writer, str(output.type).partition("<")[0]
        sizes = [
            writer.define(f"{kind}.dim {output}, {writer.constant(at)} : {output.type}", INDEX)
            for at in range(rank)
        ]
        counters = [writer.fresh(INDEX) for _ in sizes]
        for size in sizes:
            writer.line(f"vector.print {size} : index")
        for counter, size in zip(counters, sizes, strict=True):
            writer.line(f"scf.for {counter} = {writer.constant(0)} to {size} step {writer.constant(1)} {{")
        if kind in ("tensor", "memref"):
            op = "tensor.extract" if kind == "tensor" else "memref.load"
            output = writer.define(f"{op} {output}[{listed(counters)}] : {output.type}", Type(element))
        bits = Type(f"i{element[1:]}")
        writer.line(
            f"vector.print {writer.define(f'arith.bitcast {output} : {element} to {bits}', bits)} : {bits}"
        )
        writer.line("}" * rank)
