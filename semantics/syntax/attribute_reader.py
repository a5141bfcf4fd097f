"""Reads types and attributes, which can hold one another, and resolves their aliases."""

from __future__ import annotations

import builtins
import hashlib
import re
from typing import TypeVar

from semantics.core.types import Float, Int
from semantics.limits import MAX_ALIAS_TOKENS, MAX_INTEGER_WIDTH, MAX_NESTING, MAX_RANK
from semantics.syntax import elements
from semantics.syntax.affine import AffineMap, read_map, read_set
from semantics.syntax.attributes import (
    FALSE,
    UNIT,
    ArrayAttr,
    Attribute,
    DictionaryAttr,
    FloatAttr,
    IntegerAttr,
    OpaqueAttr,
    ResourceAttr,
    StringAttr,
    SymbolAttr,
    TypeAttr,
)
from semantics.syntax.cursor import Cursor
from semantics.syntax.strings import unquote
from semantics.syntax.tokens import SHAPE, STRING, Document
from semantics.syntax.types import (
    I1,
    I64,
    INDEX_TYPE,
    ComplexType,
    FloatType,
    FunctionType,
    IntegerType,
    MemRefType,
    OpaqueType,
    Shape,
    ShapedType,
    StridedLayout,
    TensorType,
    Type,
    VectorType,
    layout_of,
)

_Kind = TypeVar("_Kind")
_SHAPE = re.compile(SHAPE)
_INTEGER_TYPE = re.compile(r"([su]?)i(\d{1,8})")
_FLOAT_TYPE = re.compile(r"bf16|tf32|f(16|32|64|80|128)|f[468]E\dM\d[A-Z0-9]*")
_ELEMENTS = re.compile(r"(dense|sparse)\s*<")
_RESOURCE = re.compile(rf'(?<![\w$.])([\w$.]++|{STRING})\s*:\s*("0x\w*+")')
_ALIAS = re.compile(r"[#!][\w$.-]+")
_LONGEST_OPAQUE_BODY = 2000


class AttributeReader(Cursor):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._types: dict[str, Type] = {"index": INDEX_TYPE, "none": OpaqueType("none")}
        """Aliases, and the types already seen that are a single token."""
        self._attributes: dict[str, Attribute] = {
            "true": IntegerAttr(1, I1),
            "false": FALSE,
            "unit": UNIT,
        }
        self._expansions: dict[str, tuple[int, int]] = {}
        """For each alias, its length in tokens and its depth, once the aliases within it are expanded."""
        self._resources = {
            unquote(name) if name[0] == '"' else name: data
            for token in (self.texts if "{-#" in document.text else ())
            if token.startswith("{-#")
            for name, data in _RESOURCE.findall(token)
        }

    def define_alias(self) -> None:
        """`#name = attribute` or `!name = type`."""
        start, name = self.position, self.take()
        if name in self._expansions:
            raise self.error(f"{name} is defined twice{self.split_hint()}", start)
        self.expect("=")
        if name[0] == "#":
            self._attributes[name] = self.attribute()
        else:
            self.accept("type")
            self._types[name] = self.type()
        # Aliases of aliases can stand for an exponentially long or arbitrarily deep attribute.
        tokens = self.texts[start + 2 : self.position] if self.texts[start + 2] != "loc" else []
        inner = [
            self._expansions[each] for each in _ALIAS.findall(" ".join(tokens)) if each in self._expansions
        ]
        length = len(tokens) + sum(length for length, _ in inner)
        depth = 1 + max((depth for _, depth in inner), default=0)
        if inner and (length > MAX_ALIAS_TOKENS or depth > MAX_NESTING):
            raise self.error(f"{name} expands past the limits on size and nesting", start)
        self._expansions[name] = length, depth

    def split_hint(self) -> str:
        return "; the file has splits, so try --split-input-file" if "// -----" in self.document.text else ""

    def at_type(self) -> bool:
        token = self.peek()
        return (
            token in self._types
            or token in ("(", "complex", "tuple")
            or token.startswith("!")
            or any((_SHAPE.match(token), _INTEGER_TYPE.fullmatch(token), _FLOAT_TYPE.fullmatch(token)))
        )

    def type(self) -> Type:
        start = self.position
        token = self.texts[start]
        known = self._types.get(token)
        if known is not None:
            self.position += 1
            return known
        self.descend()
        type = self._new_type(token)
        self.depth -= 1
        if self.position == start + 1 and token[0] != "!":
            self._types[token] = type
        return type

    def type_of(self, kind: builtins.type[_Kind]) -> _Kind:
        """A type that must be of the given class."""
        start, found = self.position, self.type()
        if not isinstance(found, kind):
            wanted = kind.__name__.removesuffix("Type").lower()
            raise self.error(f"expected a {wanted} type, found {found}", start)
        return found

    def types(self) -> list[Type]:
        """One or more types with commas between."""
        return self.separated(self.type)

    def result_types(self) -> list[Type]:
        """What follows an arrow: one type, or any number in parentheses."""
        return self.delimited("(", self.type, ")") if self.peek() == "(" else [self.type()]

    def arrow_types(self) -> list[Type]:
        """`-> types`, if it is there."""
        return self.result_types() if self.accept("->") else []

    def _new_type(self, token: str) -> Type:
        if token == "(":
            inputs = self.delimited("(", self.type, ")")
            self.expect("->")
            return FunctionType(tuple(inputs), tuple(self.result_types()))
        if not self.at_type():
            raise self.expected("a type")
        self.position += 1
        if shape := _SHAPE.match(token):
            if token.endswith(">"):
                return self.inside(token[shape.end() : -1], lambda: self._shaped(shape[1], shape[2]))
            shaped = self._shaped(shape[1], shape[2])
            self.expect(">")
            return shaped
        if integer := _INTEGER_TYPE.fullmatch(token):
            if int(integer[2]) > MAX_INTEGER_WIDTH:
                raise self.error(f"integers are limited to {MAX_INTEGER_WIDTH} bits", self.position - 1)
            return IntegerType(int(integer[2]), integer[1])
        if token == "complex":
            self.expect("<")
            part = self.type()
            self.expect(">")
            return ComplexType(part)
        if token == "tuple" or token[0] == "!":
            body = self._opaque_body(token)
            return OpaqueType(f"{token}<{body}>" if body else token)
        return FloatType(token)

    def _shaped(self, kind: str, dimensions: str) -> ShapedType:
        start = max(0, self.position - 1)
        sizes: list[str] = []
        scalable = []
        for bracket, group in re.findall(r"(\[?)((?<=\[)[^\]]+|[\d?*]+)", dimensions):
            for size in group.replace("x", " ").split():
                scalable += [len(sizes)] if bracket else []
                sizes.append(size)
        ranked = sizes != ["*"]
        if len(sizes) > MAX_RANK:
            raise self.error(f"the rank is limited to {MAX_RANK}", start)
        if any(len(size) > 19 or (size.isdigit() and int(size) >> 63) for size in sizes):
            raise self.error("a size does not fit in 64 bits", start)
        allowed = all(size.isdigit() or (kind != "vector" and (size == "?" or not ranked)) for size in sizes)
        if not allowed or (scalable and kind != "vector"):
            raise self.error(f"this is not the shape of a {kind}", start)
        shape = tuple([None if size == "?" else int(size) for size in sizes]) if ranked else ()
        element = self.type()
        if kind == "vector":
            return VectorType(shape, element, True, tuple(scalable))
        if kind == "tensor":
            return TensorType(shape, element, ranked, self.attribute() if self.accept(",") else None)
        return self._memref(shape, element, ranked)

    def _memref(self, shape: Shape, element: Type, ranked: bool) -> MemRefType:
        layout: StridedLayout | AffineMap | None = None
        space = None
        while self.accept(","):
            start = self.position
            extra = self._old_strides() if self.peek() == "offset" else self.attribute()
            if not isinstance(extra, StridedLayout | AffineMap):
                space = None if isinstance(extra, IntegerAttr) and extra.value == 0 else extra
            elif (extra.dims if isinstance(extra, AffineMap) else len(extra.strides)) != len(shape):
                raise self.error(f"the layout does not have rank {len(shape)}", start)
            elif layout is not None:
                space = OpaqueAttr("#composed_layout", f"{extra},{space}")
            else:
                layout = layout_of(extra) if isinstance(extra, AffineMap) else extra
        return MemRefType(shape, element, ranked, layout, space)

    def _size(self) -> int | None:
        return None if self.accept("?") else self.integer()

    def _old_strides(self) -> StridedLayout:
        self.expect("offset", ":")
        offset = self._size()
        self.expect(",", "strides", ":")
        return StridedLayout(tuple(self.delimited("[", self._size, "]")), offset)

    def _opaque_body(self, name: str) -> str:
        if self.peek() == "<":
            return self.angle_body()
        if "." not in name:
            raise self.error(f"{name} is not defined", self.position - 1)
        return ""

    def angle_body(self) -> str:
        """What stands in `<...>`, spelled canonically."""
        start = self.position
        if self.peek() != "<":
            raise self.expected("'<'")
        self.skip_angles()
        return self.spell(self.texts[start + 1 : self.position - 1])

    def spell(self, tokens: list[str]) -> str:
        """Join tokens with as few spaces as keep them apart, expanding aliases."""
        pieces = [" "]
        for token in tokens:
            text = self._expand(token)
            if (text[0].isalnum() or text[0] == "_") and (pieces[-1][-1].isalnum() or pieces[-1][-1] == "_"):
                pieces.append(" ")
            pieces.append(text)
        return "".join(pieces[1:])

    def _expand(self, token: str) -> str:
        if token in self._expansions:
            return str(self._attributes[token] if token[0] == "#" else self._types[token])
        if token in self._resources:
            return f"{token} {_digest(self._resources[token])}"
        if token[0] == '"' and unquote(token) in self._resources:
            return f"{token} {_digest(self._resources[unquote(token)])}"
        if "<" in token and token[-1] != '"' and not _ELEMENTS.match(token):
            return _ALIAS.sub(lambda alias: self._expand(alias[0]), token)
        return token

    def attribute(self) -> Attribute:
        start = self.position
        token = self.texts[start]
        known = self._attributes.get(token)
        if known is not None:
            self.position += 1
            return known
        self.descend()
        try:
            attribute = self._new_attribute(token)
        except ValueError as error:
            raise self.error(str(error), start) from None
        self.depth -= 1
        return attribute

    def _new_attribute(self, token: str) -> Attribute:
        first = token[:1]
        if first.isdigit() or first == "-":
            literal = self._literal()
            return self._number(literal, self.type() if self.accept(":") else None)
        if first == "[":
            return ArrayAttr(tuple(self.delimited("[", self.attribute, "]")))
        if token == "{":
            return DictionaryAttr(tuple(sorted(self.attribute_dict().items())))
        if first == '"':
            text = StringAttr(self.string())
            return OpaqueAttr(str(text), "", self.type()) if self.accept(":") else text
        if first == "@":
            return self.symbol_reference()
        if first == "#":
            body = self._opaque_body(self.take())
            return OpaqueAttr(token, body, self.type() if self.accept(":") else None)
        if token.startswith("affine_map<"):
            self._attributes[token] = self.inside(self.take()[11:-1], lambda: read_map(self))
            return self._attributes[token]
        if _ELEMENTS.match(token):
            return self.elements()
        if self.at_type():
            return TypeAttr(self.type())
        return self._keyword_attribute(token)

    def _keyword_attribute(self, token: str) -> Attribute:
        attribute: Attribute
        match token:
            case "dense_resource" | "opaque":
                return self.elements()
            case "loc":
                self.expect("loc")
                self.skip()
                return OpaqueAttr("loc")
            case "distinct":
                start = self.position
                self.expect("distinct")
                self.skip()
                self.skip_angles()
                return OpaqueAttr(self.spell(self.texts[start : self.position]))
            case "affine_map" | "affine_set":
                self.expect(token, "<")
                attribute = read_map(self) if token == "affine_map" else read_set(self)
            case "strided":
                self.expect(token, "<")
                strides, offset = self.delimited("[", self._size, "]"), None
                if explicit := self.accept(","):
                    self.expect("offset", ":")
                    offset = self._size()
                attribute = StridedLayout(tuple(strides), offset if explicit else 0)
            case "array":
                self.expect(token, "<")
                element = self.type()
                literals = self.separated(self._literal) if self.accept(":") else []
                attribute = ArrayAttr(tuple([self._number(text, element) for text in literals]), element)
            case _:
                raise self.expected("an attribute")
        self.expect(">")
        return attribute

    def _literal(self) -> str:
        sign = "-" if self.accept("-") else ""
        if not self.peek()[:1].isdigit() and self.peek() not in ("true", "false"):
            raise self.expected("a number")
        return sign + self.take()

    def _number(self, literal: str, type: Type | None) -> Attribute:
        type = type or (FloatType("f64") if "." in literal else I64)
        kind = elements.number_type(type)
        if isinstance(kind, Int):
            return IntegerAttr(elements.integer_literal(kind, literal), type)
        if isinstance(kind, Float):
            return FloatAttr(elements.float_literal(kind, literal), type)
        if isinstance(type, FloatType | IntegerType):
            return OpaqueAttr(literal, "", type)
        raise ValueError(f"a number cannot have type {type}")

    def elements(self, type: ShapedType | None = None) -> Attribute:
        """A dense, sparse or resource constant. Its type follows it unless it is given."""
        start, token = self.position, self.take()
        if token in self._attributes and type is not None:
            return self._attributes[token]
        form, bracket, body = token.removesuffix(">").partition("<")
        if not bracket:
            if token not in ("dense_resource", "opaque"):
                raise self.error("expected the elements of a constant", start)
            self.skip_angles()
            body = "".join(self.texts[start + 2 : self.position - 1])
        if type is None:
            self.expect(":")
            type = self.type_of(ShapedType)
        kind = elements.number_type(type.element)
        name = unquote(body) if form == "dense_resource" and body.startswith('"') else body
        try:
            if not bracket and name not in self._resources:
                elements.static_shape(type)
                return ResourceAttr(type, name)
            if kind is None:
                text = body if bracket else self._resources[name]
                return OpaqueAttr(form, _digest(text) if len(text) > _LONGEST_OPAQUE_BODY else text, type)
            if not bracket:
                return elements.blob(type, kind, self._resources[name])
            return (elements.dense if form.startswith("dense") else elements.sparse)(type, kind, body)
        except ValueError as error:
            raise self.error(str(error), start) from None

    def symbol_reference(self) -> SymbolAttr:
        path = [self.symbol()]
        while self.peek() == ":" and self.peek(1) == ":":
            self.position += 2
            path.append(self.symbol())
        return SymbolAttr(tuple(path))

    def attribute_dict(self) -> dict[str, Attribute]:
        """`{name = value, flag}`, if it is there."""
        entries: dict[str, Attribute] = {}

        def entry() -> None:
            name = self.string() if self.peek()[:1] == '"' else self.keyword()
            if name in entries:
                raise self.error(f"attribute '{name}' is given twice", self.position - 1)
            entries[name] = self.attribute() if self.accept("=") else UNIT

        if self.texts[self.position] == "{":
            self.delimited("{", entry, "}")
        return entries


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
