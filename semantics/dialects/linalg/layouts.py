"""Which cells the contractions, convolutions and poolings touch, in the notation of `einsum`.

A letter is a loop. `D`, `H` and `W` are the window loops of the spatial loops `d`, `h` and `w`.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from semantics.syntax.affine import AffineExpr, AffineMap, Binary, Dim

SPATIAL = "dhw"


@dataclass(frozen=True, slots=True)
class Layout:
    loops: str
    """Outermost first. Those that index the output are parallel, and the others are reductions."""
    inputs: tuple[str, ...]
    output: str

    @property
    def sliding(self) -> str:
        """The loops that move a window over the first input, in the order of `strides` and `dilations`."""
        return "".join(loop for loop in SPATIAL if loop.upper() in self.loops)

    @property
    def parallel(self) -> list[bool]:
        return [loop in self.output for loop in self.loops]

    def maps(self, strides: Sequence[int], dilations: Sequence[int]) -> list[AffineMap]:
        plain: dict[str, AffineExpr] = {loop: Dim(at) for at, loop in enumerate(self.loops)}
        windowed = plain | {
            loop: Binary("+", Binary("*", plain[loop], stride), Binary("*", plain[loop.upper()], dilation))
            for loop, stride, dilation in zip(self.sliding, strides, dilations, strict=True)
        }
        return [
            AffineMap(len(self.loops), 0, tuple([(plain if at else windowed)[loop] for loop in operand]))
            for at, operand in enumerate((*self.inputs, self.output))
        ]


def einsum(formula: str, loops: str | None = None) -> Layout:
    """Unless they are given, the loops are the output's and then the rest of the last input's."""
    inputs, output = formula.split("->")
    operands = tuple(inputs.split(","))
    return Layout(loops or "".join(dict.fromkeys(output + operands[-1])), operands, output)


_IRREGULAR_LOOPS: Mapping[str, str] = {
    "depthwise_conv_1d_ncw_cw": "nwcW",
    "depthwise_conv_2d_nchw_chw": "nhwcHW",
    "depthwise_conv_3d_ncdhw_cdhw": "ndhwDHWc",
    "depthwise_conv_3d_ndhwc_dhwc": "ndhwDHWc",
    "depthwise_conv_3d_ndhwc_dhwcm": "ndhwmDHWc",
}


def _window(layout: str) -> str:
    return "".join(letter.upper() if letter in SPATIAL else letter for letter in layout)


def convolution(name: str) -> Layout:
    """The layout that a name such as `conv_2d_nhwc_hwcf` or `depthwise_conv_1d_nwc_wcm` spells out."""
    rank, _, layouts = re.sub(r"^.*conv_|input_|filter_", "", name).partition("d")
    image, kernel = layouts.split("_")[1:] if layouts else (SPATIAL[-int(rank) :],) * 2
    output = image + "m" * ("m" in kernel) if name.startswith("depthwise") else image.replace("c", "f")
    return einsum(f"{image},{_window(kernel)}->{output}", _IRREGULAR_LOOPS.get(name))


def pooling(image: str) -> Layout:
    """The layout of a pooling over an image such as `nhwc`. The second input only gives a shape."""
    window = "".join(letter.upper() for letter in image if letter in SPATIAL)
    return einsum(f"{image},{window}->{image}")
