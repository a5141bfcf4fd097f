"""The stand-alone MLIR file of a saved folder, and the passes that make it runnable."""

from __future__ import annotations

import re
import textwrap

from semantics.syntax.strings import as_text
from verifier.counterexample.excerpt import excerpt
from verifier.counterexample.model import Counterexample

FILE_NAME = "reproducer.mlir"
RUNNER_FLAGS = ("-e", "main", "--entry-point-result=void")

_COPY_LIMIT = 1 << 18
"""Above this many input elements, copying a tensor in every iteration of a loop takes too long."""

_DECOMPOSITIONS = {
    "linalg.softmax": """\
  %softmaxes = transform.structured.match ops{["linalg.softmax"]} in %root
    : (!transform.any_op) -> !transform.any_op
  %decomposed = transform.structured.decompose_interface %softmaxes
    : (!transform.any_op) -> !transform.any_op""",
    "linalg.pack": """\
  %packs = transform.structured.match ops{["linalg.pack"]} in %root
    : (!transform.any_op) -> !transform.op<"linalg.pack">
  %packed:3 = transform.structured.lower_pack %packs {lowerPadLikeWithInsertSlice = false}
    : (!transform.op<"linalg.pack">) -> (!transform.op<"tensor.pad">,
      !transform.op<"tensor.expand_shape">, !transform.op<"linalg.transpose">)""",
    "linalg.unpack": """\
  %unpacks = transform.structured.match ops{["linalg.unpack"]} in %root
    : (!transform.any_op) -> !transform.op<"linalg.unpack">
  %unpacked:4 = transform.structured.lower_unpack %unpacks {lowerUnpadLikeWithExtractSlice = false}
    : (!transform.op<"linalg.unpack">) -> (!transform.op<"tensor.empty">, !transform.op<"linalg.transpose">,
      !transform.op<"tensor.collapse_shape">, !transform.op<"tensor.extract_slice">)""",
}
"""Ops that have no lowering pass of their own."""


def lowering_flags(text: str, counterexample: Counterexample) -> list[str]:
    """The `mlir-opt` flags, for MLIR 22, that take a reproducer to the LLVM dialect."""
    passes = []
    if "@__transform_main" in text:
        passes += ["transform-interpreter", "symbol-dce"]
    if "vector.mask" in text and "tensor<" in text:
        # Nothing may be copied inside a mask's region.
        passes += ["lower-vector-multi-reduction", "lower-vector-mask"]
    if "tensor<" in text:
        options = "bufferize-function-boundaries allow-return-allocs-from-loops"
        options += " function-boundary-type-conversion=identity-layout-map"
        large = any(each.elements > _COPY_LIMIT for each in counterexample.inputs)
        # The in-place analysis may be the very thing that is wrong, so it is left out where possible.
        if not (large and "scf.for" in text):
            options += " copy-before-write"
        passes += ["convert-elementwise-to-linalg", "empty-tensor-to-alloc-tensor"]
        passes += [f"one-shot-bufferize={options}"]
    passes += ["convert-bufferization-to-memref", "scf-forall-to-for", "convert-linalg-to-loops"]
    if "vector<" in text:
        passes += ["lower-vector-multi-reduction", "lower-vector-mask", "convert-vector-to-scf=full-unroll"]
    passes += ["lower-affine"]
    if counterexample.fault:
        passes += ["generate-runtime-verification"]
    passes += ["expand-strided-metadata", "lower-affine", "convert-scf-to-cf", "convert-vector-to-llvm"]
    passes += ["convert-math-to-llvm", "convert-math-to-libm", "arith-expand", "convert-to-llvm"]
    return [f"--{name}" for name in (*passes, "reconcile-unrealized-casts")]


def assemble(
    before: str, after: str, module: tuple[str, ...], function: str, counterexample: Counterexample
) -> str | None:
    """Both programs and a `main` in one file, which opens with the commands that run it."""
    driver = counterexample.evidence.driver
    if driver is None:
        return None
    roots = (function, *(as_text(each.key[1:]) for each in counterexample.inputs if each.key.startswith("@")))
    sides = [excerpt(before, module, roots, "before"), excerpt(after, module, roots, "after")]
    declared = {re.split(r"\(", item)[0]: item for side in sides for item in side.declarations}
    items = [*declared.values(), *(item for side in sides for item in side.definitions), driver]
    body = "\n\n".join(map(_dedented, items))
    if steps := [step for op, step in _DECOMPOSITIONS.items() if op in body]:
        body = (
            f"module attributes {{transform.with_named_sequence}} {{\n{body}\n\n"
            "transform.named_sequence private @__transform_main(%root: !transform.any_op"
            " {transform.readonly}) {\n" + "\n".join(steps) + "\n  transform.yield\n}\n}"
        )
    aliases = "\n".join(alias for side in sides for alias in side.aliases)
    text = "\n\n".join(filter(None, [aliases, body, *(item for side in sides for item in side.resources)]))
    return f"{_header(text, counterexample)}\n\n{text}\n"


def _dedented(item: str) -> str:
    """Takes the indentation of the last line off every line; the first has none."""
    last = item.rpartition("\n")[2]
    return item.replace("\n" + last[: len(last) - len(last.lstrip())], "\n")


def _header(text: str, counterexample: Counterexample) -> str:
    flags = [f'"{flag}"' if " " in flag else flag for flag in lowering_flags(text, counterexample)]
    command = [f"mlir-opt {FILE_NAME}"]
    for flag in flags:
        if len(command[-1]) + len(flag) > 100:
            command.append(" ")
        command[-1] += f" {flag}"
    command += [
        f"| mlir-runner {' '.join(RUNNER_FLAGS)}",
        '  --shared-libs="$(ls "$(llvm-config --libdir)"/libmlir_c_runner_utils.* | head -n 1)"',
    ]
    lines = [*textwrap.wrap(counterexample.summary, 100), "", "To run it with MLIR 22:", ""]
    lines += [f"  {line} \\" for line in command[:-1]] + [f"  {command[-1]}"]
    return "\n".join(f"// {line}".rstrip() for line in lines)
