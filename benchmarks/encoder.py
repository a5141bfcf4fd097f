"""A stack of transformer encoder layers with BERT's sizes, and a whole pipeline for a real compiler."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.programs import function, tensor

_TOKENS, _HEADS, _HEAD = 128, 12, 64
_WIDTH = _HEADS * _HEAD
_TILES = {"pp": (16, 32), "pr": (16,), "ppp": (1, 16, 32), "ppr": (16, 32, 16), "pppr": (1, 16, 32, 16)}
"""By the kinds of an op's loops: parallel or reduction."""


@dataclass(frozen=True, slots=True)
class _Tensor:
    name: str
    shape: tuple[int, ...]

    @property
    def type(self) -> str:
        return tensor(*self.shape)


class _Network:
    def __init__(self) -> None:
        self.parameters: list[str] = []
        self.lines = ["%zero = arith.constant 0.0 : f32", "%lowest = arith.constant 0xFF800000 : f32"]

    def parameter(self, *shape: int) -> _Tensor:
        made = _Tensor(f"%arg{len(self.parameters)}", shape)
        self.parameters.append(f"{made.name}: {made.type}")
        return made

    def _emit(self, shape: Sequence[int], op: str) -> _Tensor:
        made = _Tensor(f"%{len(self.lines)}", tuple(shape))
        self.lines.append(f"{made.name} = {op}")
        return made

    def _output(self, shape: Sequence[int], fill: str | None = None) -> str:
        made = self._emit(shape, f"tensor.empty() : {tensor(*shape)}")
        if fill:
            outs = f"outs({made.name} : {made.type})"
            made = self._emit(shape, f"linalg.fill ins({fill} : f32) {outs} -> {made.type}")
        return f"outs({made.name} : {made.type})"

    def _generic(
        self,
        shape: Sequence[int],
        inputs: Sequence[_Tensor],
        axes: Sequence[range],
        step: str,
        fill: str | None,
    ) -> _Tensor:
        """`axes` are the loops that index each input. Loops beyond the result's rank are reductions."""
        loops = range(len(inputs[0].shape))
        subscripts = [", ".join(f"d{axis}" for axis in each) for each in (loops, *axes, range(len(shape)))]
        maps = ", ".join(f"affine_map<({subscripts[0]}) -> ({each})>" for each in subscripts[1:])
        kinds = ", ".join('"parallel"' if axis < len(shape) else '"reduction"' for axis in loops)
        elements = ", ".join(f"%e{number}: f32" for number in range(len(inputs) + 1))
        return self._emit(
            shape,
            f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}"
            f" {_inputs(*inputs)} {self._output(shape, fill)} {{\n"
            f"  ^bb0({elements}):\n    %e = {step} : f32\n    linalg.yield %e : f32\n"
            f"  }} -> {tensor(*shape)}",
        )

    def unary(self, op: str, x: _Tensor) -> _Tensor:
        return self._generic(x.shape, [x], [range(len(x.shape))], f"{op} %e0", None)

    def binary(self, op: str, x: _Tensor, y: _Tensor, first_axis: int = 0) -> _Tensor:
        """`y` is broadcast; its axes are those of `x` from `first_axis` on."""
        axes = [range(len(x.shape)), range(first_axis, first_axis + len(y.shape))]
        return self._generic(x.shape, [x, y], axes, f"arith.{op} %e0, %e1", None)

    def scaled(self, x: _Tensor, factor: float) -> _Tensor:
        constant = self._emit((), f"arith.constant {factor:e} : f32")
        return self._generic(x.shape, [x], [range(len(x.shape))], f"arith.mulf %e0, {constant.name}", None)

    def reduced(self, op: str, x: _Tensor, start: str = "%zero") -> _Tensor:
        return self._generic(x.shape[:-1], [x], [range(len(x.shape))], f"arith.{op} %e0, %e1", start)

    def product(self, x: _Tensor, y: _Tensor) -> _Tensor:
        shape, op = (*x.shape[:-1], y.shape[-1]), "matmul" if len(x.shape) == 2 else "batch_matmul"
        outs = self._output(shape, "%zero")
        return self._emit(shape, f"linalg.{op} {_inputs(x, y)} {outs} -> {tensor(*shape)}")

    def transposed(self, x: _Tensor, *order: int) -> _Tensor:
        shape = [x.shape[axis] for axis in order]
        outs = self._output(shape)
        return self._emit(shape, f"linalg.transpose {_inputs(x)} {outs} permutation = {list(order)}")

    def dense(self, x: _Tensor, width: int) -> _Tensor:
        product = self.product(x, self.parameter(x.shape[1], width))
        return self.binary("addf", product, self.parameter(width), 1)

    def heads(self, x: _Tensor, *order: int) -> _Tensor:
        flat, shape = self.dense(x, _WIDTH), [_TOKENS, _HEADS, _HEAD]
        types = f"{flat.type} into {tensor(*shape)}"
        split = f"tensor.expand_shape {flat.name} [[0], [1, 2]] output_shape {shape} : {types}"
        return self.transposed(self._emit(shape, split), *order)

    def softmax(self, x: _Tensor) -> _Tensor:
        powers = self.unary("math.exp", self.binary("subf", x, self.reduced("maximumf", x, "%lowest")))
        return self.binary("divf", powers, self.reduced("addf", powers))

    def attention(self, x: _Tensor) -> _Tensor:
        scores = self.product(self.heads(x, 1, 0, 2), self.heads(x, 1, 2, 0))
        weights = self.softmax(self.scaled(scores, 1 / math.sqrt(_HEAD)))
        mixed = self.transposed(self.product(weights, self.heads(x, 1, 0, 2)), 1, 0, 2)
        joined = f"tensor.collapse_shape {mixed.name} [[0], [1, 2]] : {mixed.type} into {x.type}"
        return self.dense(self._emit(x.shape, joined), _WIDTH)

    def normalised(self, x: _Tensor) -> _Tensor:
        centred = self.binary("subf", x, self.scaled(self.reduced("addf", x), 1 / _WIDTH))
        variance = self.scaled(self.reduced("addf", self.binary("mulf", centred, centred)), 1 / _WIDTH)
        unit = self.binary("mulf", centred, self.unary("math.rsqrt", variance))
        stretched = self.binary("mulf", unit, self.parameter(_WIDTH), 1)
        return self.binary("addf", stretched, self.parameter(_WIDTH), 1)

    def layer(self, x: _Tensor) -> _Tensor:
        x = self.normalised(self.binary("addf", x, self.attention(x)))
        hidden = self.dense(x, 4 * _WIDTH)
        gated = self.binary("mulf", hidden, self.unary("math.erf", hidden))
        return self.normalised(self.binary("addf", x, self.dense(gated, _WIDTH)))


def _inputs(*tensors: _Tensor) -> str:
    return f"ins({', '.join(each.name for each in tensors)} : {', '.join(each.type for each in tensors)})"


def encoder(layers: int) -> str:
    network = _Network()
    x = network.parameter(_TOKENS, _WIDTH)
    for _ in range(layers):
        x = network.layer(x)
    return function("encoder", network.parameters, [x.type], [*network.lines, f"return {x.name} : {x.type}"])


def pipeline(schedule: Path) -> list[str]:
    """Flags that fuse, tile, bufferize and lower to loops. The tiling schedule is written to `schedule`."""
    handle = "!transform.any_op"
    steps = []
    for kinds, sizes in _TILES.items():
        loops = ", ".join(f"#linalg.iterator_type<{'parallel' if k == 'p' else 'reduction'}>" for k in kinds)
        steps += [
            f'%{kinds} = transform.structured.match ops{{["linalg.generic"]}}'
            f" attributes {{iterator_types = [{loops}]}} in %root : ({handle}) -> {handle}",
            f"%tiled_{kinds}:{len(sizes) + 1} = transform.structured.tile_using_for %{kinds}"
            f" tile_sizes {list(sizes)} : ({handle}) -> ({', '.join([handle] * (len(sizes) + 1))})",
        ]
    head = f"transform.named_sequence @__transform_main(%root: {handle} {{transform.readonly}}) {{"
    module = "module attributes {transform.with_named_sequence} {"
    schedule.write_text("\n".join([module, head, *steps, "transform.yield", "}", "}"]))
    tidy = ["--canonicalize", "--cse"]
    return [
        "--linalg-generalize-named-ops",
        "--linalg-fuse-elementwise-ops",
        *tidy,
        f"--transform-preload-library=transform-library-paths={schedule}",
        "--transform-interpreter",
        *tidy,
        "--one-shot-bufferize=bufferize-function-boundaries"
        " function-boundary-type-conversion=identity-layout-map",
        *tidy,
        "--convert-linalg-to-loops",
    ]
