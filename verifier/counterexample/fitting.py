"""Whether an array from the user, for `run` or in a saved folder, fits a parameter."""

from __future__ import annotations

from typing import Any

from numpy.typing import NDArray

from semantics.core.numbers import dtype_of
from semantics.core.program import Parameter
from semantics.core.types import Complex, Float, Int
from verifier.counterexample.survey import element_of
from verifier.errors import UserError


def fitting(array: NDArray[Any], parameter: Parameter) -> NDArray[Any]:
    """Floats may need rounding to the parameter's type. An integer must fit it, signed or unsigned."""
    require_shape(array.shape, parameter)
    element = element_of(parameter.variable)
    wanted = dtype_of(element)
    if array.dtype.kind == "V" and not array.dtype.names and array.itemsize == wanted.itemsize:
        array = array.view(wanted)  # How numpy stores bf16 and f8.
    is_whole = array.dtype.kind in "biu" or all(isinstance(each, int) for each in array.flat)
    kinds = "fc" if isinstance(element, Complex) else "f" if isinstance(element, Float) else ""
    if not (is_whole or array.dtype == wanted or array.dtype.kind in kinds):
        raise _misfit(parameter, f"but was given {array.dtype} values")
    if isinstance(element, Int) and array.size:
        for value in (int(array.min()), int(array.max())):
            if not -(1 << element.width - 1) <= value < 1 << element.width:
                raise _misfit(parameter, f"which cannot hold {value}")
    return array


def require_shape(shape: tuple[int, ...], parameter: Parameter) -> None:
    sizes = zip(parameter.shape, shape, strict=False)
    if len(shape) != len(parameter.shape) or any(static not in (None, size) for static, size in sizes):
        raise _misfit(parameter, f"but was given shape {list(shape)}")


def _misfit(parameter: Parameter, why: str) -> UserError:
    return UserError(f"{parameter.key} is {parameter.spelling}, {why}", "input")
