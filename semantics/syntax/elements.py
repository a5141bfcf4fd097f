"""The elements of constants: from their literals to bytes, and from bytes to arrays.

Functions here raise `ValueError` for an invalid literal. Each takes time linear in the literal.
"""

from __future__ import annotations

import math
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semantics.core.numbers import dtype_of, float_bits
from semantics.core.types import FLOATS, INDEX, Complex, Float, Int
from semantics.limits import MAX_DIGITS, MAX_INTEGER_WIDTH, MAX_SPARSE_ELEMENTS
from semantics.syntax.attributes import DenseAttr
from semantics.syntax.types import ComplexType, FloatType, IndexType, IntegerType, ShapedType, Type

Number = Int | Float | Complex
_LAYOUT = re.compile(r"\s+|//.*")
_LITERAL = re.compile(r"[^\[\](),]+")
_DECIMAL = re.compile(r"-?\d+\.\d*(?:[eE][-+]?\d+)?")
_LONGEST_INTEGER_LIST = 1 << 16


def number_type(type: Type) -> Number | None:
    """The core type of an integer, float or complex type that core has."""
    match type:
        case IndexType():
            return INDEX
        case IntegerType(width) if width > 0:
            return Int(width)
        case FloatType(name):
            return FLOATS.get(name)
        case ComplexType(FloatType("f32" | "f64" as name)):
            return Complex(FLOATS[name])
    return None


def integer_literal(kind: Int, text: str) -> int:
    if text in ("true", "false") and kind.width == 1:
        return int(text == "true")
    if len(text) > MAX_DIGITS:
        raise ValueError(f"integers are limited to {MAX_INTEGER_WIDTH} bits")
    try:
        value = int(text, 16 if "x" in text else 10)
    except ValueError:
        raise ValueError(f"'{text[:40]}' is not an integer") from None
    if not -(1 << (kind.width - 1)) <= value < 1 << kind.width:
        raise ValueError(f"{text[:40]} does not fit in {kind}")
    return kind.wrap(value)


def float_literal(kind: Float, text: str) -> int:
    """The bit pattern. As in MLIR, a decimal is rounded to a double first."""
    if _DECIMAL.fullmatch(text):
        return float_bits(kind, float(text))
    if not re.fullmatch("0x[0-9a-fA-F]+", text) or int(text, 16) >> kind.width:
        raise ValueError(f"'{text[:40]}' is not a literal of type {kind}")
    return int(text, 16)


def _numbers(kind: Number, literals: list[str]) -> NDArray[Any]:
    if isinstance(kind, Int):
        return np.array([integer_literal(kind, text) for text in literals], dtype_of(kind))
    if isinstance(kind, Complex):
        return _numbers(kind.part, literals).view(dtype_of(kind))
    patterns = {
        at: float_literal(kind, text) for at, text in enumerate(literals) if not _DECIMAL.fullmatch(text)
    }
    doubles = np.array([0.0 if at in patterns else float(text) for at, text in enumerate(literals)])
    with np.errstate(all="ignore"):
        numbers = doubles.astype(dtype_of(kind))
    numbers.view(f"uint{kind.width}")[list(patterns)] = list(patterns.values())
    return numbers


def _from_bytes(kind: Number, raw: bytes, count: int) -> NDArray[Any]:
    """Decode MLIR's little-endian storage, which holds `count` elements or just one."""
    size = dtype_of(kind).itemsize if isinstance(kind, Complex) else (kind.width + 7) // 8
    if kind == Int(1):
        # Most releases pack eight to a byte.
        octets = np.frombuffer(raw, np.uint8)
        if raw in (b"\0", b"\xff") or len(raw) == count:
            return octets != 0  # type: ignore[no-any-return]
        if len(raw) == (count + 7) // 8:
            return np.unpackbits(octets, count=count, bitorder="little").astype(np.bool_)
    if len(raw) not in (size, size * count):
        raise ValueError(f"{len(raw)} bytes do not make {count} elements of type {kind}")
    if isinstance(kind, Int) and kind.width not in (8, 16, 32, 64):
        values = [kind.wrap(int.from_bytes(raw[at : at + size], "little")) for at in range(0, len(raw), size)]
        return np.array(values, dtype_of(kind))
    return np.frombuffer(raw, dtype_of(kind))


def hex_bytes(quoted: str) -> bytes:
    try:
        if quoted.startswith('"0x'):
            return bytes.fromhex(quoted[3:-1])
    except ValueError:
        pass
    raise ValueError('expected a string of hexadecimal digits, "0x..."')


def _read(kind: Number, text: str, shape: tuple[int, ...]) -> NDArray[Any]:
    """The elements in a flat array, or the one element of a splat."""
    count = math.prod(shape)
    if text.startswith('"'):
        return _from_bytes(kind, hex_bytes(text), count)
    literals = _LITERAL.findall(text)
    skeleton = _LITERAL.sub("_", text)
    wanted = "(_,_)" if isinstance(kind, Complex) else "_"
    if skeleton != wanted and not (count == 0 and not literals):
        fits = 0 < count <= len(literals)
        for size in reversed(shape if fits else ()):
            wanted = f"[{','.join([wanted] * size)}]"
        if skeleton != wanted:
            raise ValueError(f"the elements do not have the shape {list(shape)}")
    return _numbers(kind, literals)


def _attribute(type: ShapedType, kind: Number, flat: NDArray[Any]) -> DenseAttr:
    if flat.dtype == object:
        assert isinstance(kind, Int)
        size = (kind.width + 7) // 8
        data = b"".join(value.to_bytes(size, "little", signed=True) for value in flat)
    else:
        size, data = flat.itemsize, flat.tobytes()
    if 0 in type.shape:
        return DenseAttr(type, b"")
    return DenseAttr(type, data[:size] if data.startswith(memoryview(data)[size:]) else data)


def static_shape(type: ShapedType) -> tuple[int, ...]:
    if None in type.shape or not type.ranked:
        raise ValueError(f"a constant needs a static shape, not {type}")
    return tuple([size or 0 for size in type.shape])


def dense(type: ShapedType, kind: Number, body: str) -> DenseAttr:
    """`dense<body>`."""
    text = body if body.startswith('"0x') and body.endswith('"') else _LAYOUT.sub("", body)
    return _attribute(type, kind, _read(kind, text, static_shape(type)))


def blob(type: ShapedType, kind: Number, quoted: str) -> DenseAttr:
    """A resource, whose first four bytes give its alignment."""
    return _attribute(type, kind, _from_bytes(kind, hex_bytes(quoted)[4:], math.prod(static_shape(type))))


def sparse(type: ShapedType, kind: Number, body: str) -> DenseAttr:
    """`sparse<indices, values>`."""
    shape = static_shape(type)
    text = _LAYOUT.sub("", body)
    if not text:
        return _attribute(type, kind, np.zeros(1, dtype_of(kind)))
    if math.prod(shape) > MAX_SPARSE_ELEMENTS:
        raise ValueError(f"a sparse constant is limited to {MAX_SPARSE_ELEMENTS} elements")
    halves = re.fullmatch(r"(\[\[.*?\]\]|\[[^\[\]]*\]|\d+),(.*)", text)
    if halves is None or not shape:
        raise ValueError("expected indices and values")
    coordinates = _numbers(INDEX, _LITERAL.findall(halves[1]))
    if halves[1].isdigit():
        coordinates = coordinates.repeat(len(shape))
    if coordinates.size % len(shape):
        raise ValueError(f"each index needs {len(shape)} coordinates")
    indices = coordinates.reshape(-1, len(shape))
    if ((indices < 0) | (indices >= shape)).any():
        raise ValueError(f"an index lies outside the shape {list(shape)}")
    values = np.broadcast_to(_read(kind, halves[2], (len(indices),)), len(indices))
    # Where an index is repeated, its first value counts.
    positions, first = np.unique(np.ravel_multi_index(tuple(indices.T), shape), return_index=True)
    flat = np.zeros(math.prod(shape), dtype_of(kind))
    flat[positions] = values[first]
    return _attribute(type, kind, flat)


def contents(attribute: DenseAttr) -> NDArray[Any]:
    """The elements in their shape, or with rank 0 if they are all the same."""
    kind, shape = number_type(attribute.type.element), static_shape(attribute.type)
    assert kind is not None
    if not attribute.data:
        return np.zeros((), dtype_of(kind))
    if isinstance(kind, Int) and kind.width > 64:
        flat = _from_bytes(kind, attribute.data, math.prod(shape))
    else:
        flat = np.frombuffer(attribute.data, dtype_of(kind))
    return flat.reshape(shape if flat.size > 1 else ())


def integers_of(attribute: DenseAttr) -> list[int] | None:
    """The elements as a flat list, if they are a reasonable number of integers."""
    shape = static_shape(attribute.type)
    if not isinstance(number_type(attribute.type.element), Int) or math.prod(shape) > _LONGEST_INTEGER_LIST:
        return None
    return [int(value) for value in np.broadcast_to(contents(attribute), shape).flat]
