"""What `run` is compared with: the same sums in the same order, as numpy loops over the reduction.

`python -m benchmarks.by_hand KERNEL INPUTS.npz OUTPUT.npz` prints the CPU seconds from loading to saving.
`python -m benchmarks.by_hand inputs INPUTS.npz 4x8...` writes random inputs of these shapes.
"""

from __future__ import annotations

import sys
import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]


def matmul(a: Array, b: Array, c: Array) -> Array:
    for k in range(len(b)):
        c += a[:, k, None] * b[k]
    return c


def convolution(image: Array, kernel: Array, result: Array) -> Array:
    _, height, width, _ = result.shape
    for y, x, channel in np.ndindex(kernel.shape[:3]):
        result += image[:, y : y + height, x : x + width, channel, None] * kernel[y, x, channel]
    return result


def write_inputs(file: str, *shapes: str) -> None:
    chance = np.random.default_rng(0)
    arrays = [chance.standard_normal(tuple(map(int, shape.split("x"))), np.float32) for shape in shapes]
    named: dict[str, Any] = {f"arg{number}": array for number, array in enumerate(arrays)}
    np.savez(file, **named)


def time_loop(kernel: str, inputs: str, output: str) -> None:
    started = time.process_time()
    loop = {"matmul": matmul, "convolution": convolution}[kernel]
    np.savez(output, result0=loop(*np.load(inputs).values()))
    print(time.process_time() - started)


if __name__ == "__main__":
    if sys.argv[1] == "inputs":
        write_inputs(*sys.argv[2:])
    else:
        time_loop(*sys.argv[1:])
