"""Random transform-dialect scripts for the last structured op of a function."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from campaign.programs.values import listed

_ANY = "!transform.any_op"
_LOOP = '!transform.op<"scf.for">'
_OP = re.compile(r"^  (?:%[^=]*= )?linalg\.(?!yield|index|pack|unpack)(\w+)(.*)$", re.MULTILINE)
_NAMED_LOOPS = {
    "matmul": "ppr",
    "matvec": "pr",
    "vecmat": "pr",
    "dot": "r",
    "batch_matmul": "pppr",
    "conv_1d": "pr",
    "conv_2d": "pprr",
    "pooling_nwc_sum": "pppr",
    "pooling_nwc_max": "pppr",
    "depthwise_conv_1d_nwc_wc": "pppr",
}


@dataclass(frozen=True, slots=True)
class Target:
    loops: str
    """`p` for each parallel loop and `r` for each reduction."""
    operands: int
    zero: str
    """The padding value."""
    reorder: bool
    """Whether a schedule may change the order of a reduction."""


Schedule = Callable[[Random, Target], list[str]]


def script_for(text: str, schedules: Sequence[Schedule], random: Random, *, reorder: bool) -> str:
    """A module that transforms the last structured op at the top of a generated function."""
    steps: list[str] = []
    if found := list(_OP.finditer(text)):
        op, rest = found[-1].groups()
        shapes = re.findall(r"(?:tensor|memref)<((?:[\d?]+x)*)(\w+)", rest[rest.index("ins(") :])
        element = shapes[0][1]
        zero = f"{'0.0' if element.startswith('f') else '0'} : {element}"
        operands = sum(each.count("%") for each in re.findall(r"(?:ins|outs)\([^:]*", rest))
        target = Target(_loops(op, rest, [sizes.count("x") for sizes, _ in shapes]), operands, zero, reorder)
        peers = len(re.findall(rf"linalg\.{op}\b", text))
        position = len(re.findall(rf"linalg\.{op}\b", text[: found[-1].start()]))
        handles = listed("%op" if at == position else f"%other{at}" for at in range(peers))
        steps = [
            f'%all = transform.structured.match ops{{["linalg.{op}"]}} in %root : ({_ANY}) -> {_ANY}',
            f"{handles} = transform.split_handle %all : ({_ANY}) -> ({listed([_ANY] * peers)})",
            *(random.choice(schedules)(random, target) if target.loops else []),
        ]
    script = "".join(f"    {step}\n" for step in (*steps, "transform.yield"))
    heading = f"transform.named_sequence @__transform_main(%root: {_ANY} {{transform.readonly}})"
    return f"module attributes {{transform.with_named_sequence}} {{\n  {heading} {{\n{script}  }}\n}}\n"


def _loops(op: str, rest: str, ranks: Sequence[int]) -> str:
    if op == "generic":
        return "".join(kind[0] for kind in re.findall(r'"(parallel|reduction)"', rest))
    if op == "reduce":
        return "".join("r" if f"dimensions = [{at}]" in rest else "p" for at in range(ranks[0]))
    return _NAMED_LOOPS.get(op, "p" * max(ranks))


def _step(name: str, results: int, text: str) -> str:
    types = _ANY if results == 1 else f"({listed([_ANY] * results)})"
    return f"{name}:{results} = transform.structured.{text} : ({_ANY}) -> {types}"


def _tile_sizes(random: Random, target: Target, kinds: str = "pr") -> list[int]:
    """Tiling any reduction but the first changes the order of the terms."""
    first = target.loops.find("r")
    allowed = [
        at
        for at, kind in enumerate(target.loops)
        if kind in kinds and (kind == "p" or at == first or target.reorder)
    ]
    chosen = random.sample(allowed, random.randint(1, min(3, len(allowed)))) if allowed else []
    return [random.choice([1, 2, 2, 3, 3, 4]) if at in chosen else 0 for at in range(len(target.loops))]


def _tiled(name: str, handle: str, sizes: list[int], op: str = "tile_using_for") -> str:
    return _step(name, 1 + sum(map(bool, sizes)), f"{op} {handle} tile_sizes {sizes}")


def tile(random: Random, target: Target) -> list[str]:
    steps = [_tiled("%tiled", "%op", _tile_sizes(random, target))]
    if random.random() < 0.2:
        steps.append(_tiled("%again", "%tiled#0", _tile_sizes(random, target)))
    return steps


def tile_in_parallel(random: Random, target: Target) -> list[str]:
    how = random.choice(["tile_sizes", "tile_sizes", "num_threads"])
    return [_step("%tiled", 2, f"tile_using_forall %op {how} {_tile_sizes(random, target, 'p')}")]


def fuse(random: Random, target: Target) -> list[str]:
    return [_tiled("%fused", "%op", _tile_sizes(random, target, "p"), "fuse")]


def peel(random: Random, target: Target) -> list[str]:
    front = " {peel_front = true}" if random.random() < 0.3 else ""
    return [
        _tiled("%tiled", "%op", _tile_sizes(random, target)),
        f"%loop = transform.cast %tiled#1 : {_ANY} to {_LOOP}",
        f"%peeled:2 = transform.loop.peel %loop{front} : ({_LOOP}) -> ({_ANY}, {_ANY})",
    ]


def unroll(random: Random, target: Target) -> list[str]:
    return [
        _tiled("%tiled", "%op", _tile_sizes(random, target)),
        f"transform.loop.unroll %tiled#1 {{factor = 2}} : {_ANY}",
    ]


def interchange(random: Random, target: Target) -> list[str]:
    order = random.sample(range(len(target.loops)), len(target.loops))
    if target.loops.count("r") > 1 and not target.reorder:
        order.sort(key=lambda at: (target.loops[at] == "p", at))
    return [
        _step("%generic", 1, "generalize %op"),
        _step("%swapped", 1, f"interchange %generic iterator_interchange = {order}"),
    ]


def pad(random: Random, target: Target) -> list[str]:
    padded = [at for at, kind in enumerate(target.loops) if kind == "p" or target.reorder]
    values = listed([target.zero] * target.operands)
    options = f'padding_values = [{values}], padding_dimensions = {padded}, copy_back_op = "none"'
    multiples = [random.randint(2, 4) for _ in padded]
    return [_step("%padded", 3, f"pad %op pad_to_multiple_of {multiples} {{{options}}}")]


def pack(random: Random, target: Target) -> list[str]:
    return [_step("%packed", 1, f"pack %op packed_sizes = {_tile_sizes(random, target, 'p')}")]


def split_reduction(random: Random, target: Target) -> list[str]:
    if "r" not in target.loops:
        return tile(random, target)
    if random.random() < 0.4:
        factor = random.choice([2, 2, 3])
        return [_step("%split", 4, f"split_reduction %op {{split_factor = {factor}}}")]
    sizes = [random.randint(2, 3) if at == target.loops.index("r") else 0 for at in range(len(target.loops))]
    return [_step("%split", 4, f"tile_reduction_using_for %op by tile_sizes = {sizes}")]


def vectorize(random: Random, target: Target) -> list[str]:
    if random.random() < 0.4:
        return [
            f'%function = transform.structured.match ops{{["func.func"]}} in %root : ({_ANY}) -> {_ANY}',
            _step("%vectorized", 1, "vectorize_children_and_apply_patterns %function"),
        ]
    sizes = [random.choice([1, 2, 2, 3, 4]) for _ in target.loops]
    return [
        _tiled("%tiled", "%op", sizes),
        f"transform.structured.vectorize %tiled#0 vector_sizes {sizes} : {_ANY}",
    ]
