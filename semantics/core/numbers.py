"""How core scalars are held in numpy arrays and in constants."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np

from semantics.core.types import Complex, Float, Int, Opaque, Type

_NUMPY_FLOATS = {"f16": "float16", "f32": "float32", "f64": "float64"}


@cache
def dtype_of(element: Type) -> np.dtype[Any]:
    """Integers are sign-extended into the next machine width; wider ones are Python integers."""
    match element:
        case Int(1):
            return np.dtype(np.bool_)
        case Int(width) if width <= 64:
            return np.dtype(f"int{max(8, 1 << (width - 1).bit_length())}")
        case Float(name) if name in _NUMPY_FLOATS:
            return np.dtype(_NUMPY_FLOATS[name])
        case Float(name):
            import ml_dtypes

            extended: np.dtype[Any] = np.dtype(getattr(ml_dtypes, _ml_dtypes_name(name)))
            return extended
        case Complex(part):
            return np.dtype(np.complex128 if part.width == 64 else np.complex64)
        case Opaque():
            return np.dtype(np.int64)
        case _:
            return np.dtype(object)


def _ml_dtypes_name(name: str) -> str:
    return "bfloat16" if name == "bf16" else f"float8_{name[2:].lower()}"


def float_bits(kind: Float, value: float) -> int:
    """The bit pattern of `value`, rounded to nearest even."""
    with np.errstate(all="ignore"):
        return int(np.array(value, np.float64).astype(dtype_of(kind)).view(f"uint{kind.width}"))


def float_value(kind: Float, bits: int) -> float:
    with np.errstate(all="ignore"):
        return float(np.array(bits, f"uint{kind.width}").view(dtype_of(kind)).astype(np.float64))
