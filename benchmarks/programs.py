"""Generated inputs. Each generator takes a size, and *after* is a correct rewrite of *before*."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Rewrite:
    before: str
    after: str

    def write(self, folder: Path) -> tuple[Path, Path]:
        folder.mkdir(parents=True, exist_ok=True)
        before, after = folder / "before.mlir", folder / "after.mlir"
        before.write_text(self.before)
        after.write_text(self.after)
        return before, after


def tensor(*shape: int | str) -> str:
    return f"tensor<{'x'.join(map(str, shape))}xf32>"


def function(name: str, parameters: Iterable[str], results: Sequence[str], body: Iterable[str]) -> str:
    lines = "\n  ".join(body)
    return f"func.func @{name}({', '.join(parameters)}) -> ({', '.join(results)}) {{\n  {lines}\n}}\n"


def _on_three_tensors(name: str, types: Sequence[str], body: Iterable[str]) -> str:
    parameters = [f"%{letter}: {type}" for letter, type in zip("abc", types, strict=True)]
    return function(name, parameters, types[2:], [*body, f"return %r : {types[2]}"])


def matmul(size: int, name: str = "matmul") -> str:
    whole = tensor(size, size)
    product = f"%r = linalg.matmul ins(%a, %b : {whole}, {whole}) outs(%c : {whole}) -> {whole}"
    return _on_three_tensors(name, [whole] * 3, [product])


def convolution(side: int, channels: int) -> str:
    """3x3, as in ResNet, whose first stage has a side of 56 and 64 channels."""
    image, kernel = tensor(1, side + 2, side + 2, channels), tensor(3, 3, channels, channels)
    result = tensor(1, side, side, channels)
    line = f"%r = linalg.conv_2d_nhwc_hwcf ins(%a, %b : {image}, {kernel}) outs(%c : {result}) -> {result}"
    return _on_three_tensors("convolution", [image, kernel, result], [line])


def tiled_matmul(size: int, name: str = "matmul", *, missing: int = 0) -> Rewrite:
    """Tiles of 8x8x8. The rewrite is wrong if the last `missing` terms of each sum are left out."""
    whole, tile, window = tensor(size, size), tensor(8, 8), "[8, 8] [1, 1]"
    body = [
        "%zero = arith.constant 0 : index",
        "%step = arith.constant 8 : index",
        f"%size = arith.constant {size} : index",
        f"%terms = arith.constant {size - missing} : index",
        f"%r = scf.for %i = %zero to %size step %step iter_args(%ci = %c) -> {whole} {{",
        f"%ri = scf.for %j = %zero to %size step %step iter_args(%cj = %ci) -> {whole} {{",
        f"%rj = scf.for %k = %zero to %terms step %step iter_args(%ck = %cj) -> {whole} {{",
        f"%x = tensor.extract_slice %a[%i, %k] {window} : {whole} to {tile}",
        f"%y = tensor.extract_slice %b[%k, %j] {window} : {whole} to {tile}",
        f"%z = tensor.extract_slice %ck[%i, %j] {window} : {whole} to {tile}",
        f"%p = linalg.matmul ins(%x, %y : {tile}, {tile}) outs(%z : {tile}) -> {tile}",
        f"%rk = tensor.insert_slice %p into %ck[%i, %j] {window} : {tile} into {whole}",
        *(f"scf.yield %r{loop} : {whole} }}" for loop in "kji"),
    ]
    return Rewrite(matmul(size, name), _on_three_tensors(name, [whole] * 3, body))


def many_functions(count: int) -> Rewrite:
    each = [tiled_matmul(16 + 8 * number, f"matmul{number}") for number in range(count)]
    return Rewrite("".join(one.before for one in each), "".join(one.after for one in each))


def _commuted(program: Callable[[Callable[[str, str], str]], str]) -> Rewrite:
    """`program` is told how to spell the operands of its commutative ops."""
    return Rewrite(program(lambda x, y: f"{x}, {y}"), program(lambda x, y: f"{y}, {x}"))


def _float_op(number: int) -> str:
    return ("arith.addf", "arith.mulf")[number % 2]


def elementwise(result: str, inputs: Sequence[str], output: str, type: str, step: str) -> str:
    """`step` computes from `%e0`, `%e1`... An empty `result` is for memrefs."""
    rank = type.count("x")
    loops = ", ".join(f"d{axis}" for axis in range(rank))
    maps = ", ".join([f"affine_map<({loops}) -> ({loops})>"] * (len(inputs) + 1))
    kinds = ", ".join(['"parallel"'] * rank)
    elements = ", ".join(f"%e{number}: f32" for number in range(len(inputs) + 1))
    op = (
        f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}"
        f" ins({', '.join(inputs)} : {', '.join([type] * len(inputs))}) outs({output} : {type}) {{\n"
        f"  ^bb0({elements}):\n    %e = {step} : f32\n    linalg.yield %e : f32\n  }}"
    )
    return f"{result} = {op} -> {type}" if result else op


def scalar_chain(count: int) -> Rewrite:
    def program(operands: Callable[[str, str], str]) -> str:
        body = [f"%v{n + 1} = {_float_op(n)} {operands(f'%v{n}', '%x')} : f32" for n in range(count)]
        return function("chain", ["%v0: f32", "%x: f32"], ["f32"], [*body, f"return %v{count} : f32"])

    return _commuted(program)


def linalg_chain(count: int) -> Rewrite:
    type = tensor("?", 64)

    def program(operands: Callable[[str, str], str]) -> str:
        body = [
            elementwise(
                f"%v{n + 1}", [f"%v{n}", "%x"], "%x", type, f"{_float_op(n)} {operands('%e0', '%e1')}"
            )
            for n in range(count)
        ]
        return function(
            "chain", [f"%v0: {type}", f"%x: {type}"], [type], [*body, f"return %v{count} : {type}"]
        )

    return _commuted(program)


def memref_arguments(count: int) -> Rewrite:
    """Each argument is computed from the last, and any two may overlap."""
    type = "memref<64xf32>"

    def program(operands: Callable[[str, str], str]) -> str:
        body = [
            elementwise("", [f"%m{n}"], f"%m{n + 1}", type, f"{_float_op(n)} {operands('%e0', '%e1')}")
            for n in range(count - 1)
        ]
        return function("buffers", [f"%m{n}: {type}" for n in range(count)], [], [*body, "return"])

    return _commuted(program)


def dynamic_sizes(count: int) -> Rewrite:
    """Pairs of arguments, whose sizes must agree within a pair and are unrelated otherwise."""
    type, numbers = tensor("?"), range(count // 2)

    def program(operands: Callable[[str, str], str]) -> str:
        step = f"arith.addf {operands('%e0', '%e1')}"
        body = [elementwise(f"%r{n}", [f"%x{n}"], f"%y{n}", type, step) for n in numbers]
        types = [type] * len(numbers)
        body.append(f"return {', '.join(f'%r{n}' for n in numbers)} : {', '.join(types)}")
        return function("sizes", [f"%{side}{n}: {type}" for n in numbers for side in "xy"], types, body)

    return _commuted(program)


def large_constant(kilobytes: int) -> Rewrite:
    type, data = tensor(kilobytes, 256), random.Random(0).randbytes(kilobytes << 10).hex()

    def program(operands: Callable[[str, str], str]) -> str:
        body = [
            f'%w = arith.constant dense<"0x{data}"> : {type}',
            elementwise("%r", ["%x", "%w"], "%x", type, f"arith.addf {operands('%e0', '%e1')}"),
            f"return %r : {type}",
        ]
        return function("weights", [f"%x: {type}"], [type], body)

    return _commuted(program)
