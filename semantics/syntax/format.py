"""Assembly formats: an op's custom syntax as a string of words, after MLIR's declarative formats.

| Word | Reads |
| --- | --- |
| `%name`, `%name?`, `%name*` | one operand, an optional one, or any number; `%name:index` checks the type |
| `$name` | an attribute |
| `$name:kind` | `integer`, `integers`, `symbol`, `keyword`, `map` (unwrapped), `angle` (`<a, b>`) |
| `unit(name)` | the keyword `name`, if it is there, as a unit attribute |
| `mixed(group,static)` | `[%i, 4]` into an operand group and an attribute |
| `type(a,b)` | one type, which the operands `a` and `b` have; `result` stands for the next result |
| `types(group)` | a type for each operand of the group, or with `results` for each result |
| `functional-type` | `(types of all operands) -> results` |
| `attr-dict` | `{name = value}`, if it is there |
| `region` | a region |
| `(? words )?` | the words, if the first of them is there |

Any other word stands for itself.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from semantics.errors import InputError
from semantics.syntax.affine import read_map
from semantics.syntax.attributes import UNIT, ArrayAttr, Attribute, IntegerAttr, OpaqueAttr, StringAttr
from semantics.syntax.ir import Operation
from semantics.syntax.reader import Reader, ReadOp
from semantics.syntax.types import INDEX_TYPE, Type

Infer = Callable[[Operation, Sequence[Type]], Sequence[Type]]
"""Gives the types of the results from the op and the types that the format read for `result`."""

_Step = Callable[[Reader, Operation, list[Type]], object]

_ATTRIBUTE_KINDS: dict[str, Callable[[Reader], Attribute]] = {
    "": Reader.attribute,
    "integer": lambda reader: IntegerAttr(reader.integer()),
    "integers": lambda reader: ArrayAttr.of_integers(reader.integers()),
    "symbol": Reader.symbol_reference,
    "keyword": lambda reader: StringAttr(reader.string() if reader.peek()[:1] == '"' else reader.keyword()),
    "map": read_map,
    "angle": lambda reader: (
        OpaqueAttr("#enum", reader.angle_body()) if reader.peek() == "<" else reader.attribute()
    ),
}


def _call(word: str) -> tuple[str, list[str]]:
    """`type(a,b)` as its name and arguments."""
    name, _, arguments = word.removesuffix(")").partition("(")
    return (name, arguments.split(",")) if name and arguments else ("", [])


def operand_groups(format: str) -> dict[str, str]:
    """The operand groups of a format in their order, as `OpSyntax.groups` has them."""
    groups, optional = {}, 0
    for word in format.split():
        optional += (word == "(?") - (word == ")?")
        directive, arguments = _call(word)
        if word[0] == "%":
            marked = word[1:].partition(":")[0]
            name = marked.rstrip("*?")
            groups[name] = marked[len(name) :] or ("?" if optional else "")
        elif directive == "mixed":
            groups[arguments[0]] = "*"
    return groups


def attribute_names(format: str) -> Iterator[str]:
    for word in format.split():
        directive, arguments = _call(word)
        if word[0] == "$":
            yield word[1:].partition(":")[0]
        elif directive in ("mixed", "unit"):
            yield arguments[-1]


def format_reader(formats: Sequence[str], infer: Infer | None = None) -> ReadOp:
    """A reader that takes the first of the formats that fits. If none does, the furthest error counts."""

    def read(reader: Reader, op: Operation) -> Sequence[Type]:
        start, depth, errors = reader.position, reader.depth, []
        for format in formats:
            types: list[Type] = []
            try:
                for step in _compiled(format):
                    step(reader, op, types)
            except InputError as error:
                if reader.depth > depth and "region" in format.split():
                    raise
                errors.append(error)
                reader.position, reader.depth = start, depth
                op.groups, op.attributes, op.regions = {name: [] for name in op.groups}, {}, []
            else:
                return infer(op, types) if infer else types
        raise max(errors, key=lambda error: (error.line, error.column))

    return read


@cache
def _compiled(format: str) -> list[_Step]:
    return _steps(iter(format.split()))


def _steps(words: Iterator[str]) -> list[_Step]:
    steps = []
    for word in words:
        if word == ")?":
            break
        steps.append(_optional(words) if word == "(?" else _step(word))
    return steps


def _optional(words: Iterator[str]) -> _Step:
    first = next(words)
    steps = [_step(first), *_steps(words)]
    opener = "[" if first.startswith("mixed(") else "{" if first == "region" else first
    if first[0] == "$":
        opener = {"angle": "<", "integers": "["}[first.partition(":")[2]]

    def step(reader: Reader, op: Operation, types: list[Type]) -> None:
        if reader.at_operand() if first[0] == "%" else reader.peek() == opener:
            for each in steps:
                each(reader, op, types)

    return step


def _step(word: str) -> _Step:
    directive, arguments = _call(word)
    if word[0] == "%":
        return _operands(word[1:])
    if word[0] == "$":
        name, _, kind = word[1:].partition(":")
        read = _ATTRIBUTE_KINDS[kind]
        return lambda reader, op, _: op.attributes.update({name: read(reader)})
    match directive or word, arguments:
        case "attr-dict", []:
            return _attribute_dict
        case "region", []:
            return lambda reader, op, _: op.regions.append(reader.region())
        case "functional-type", []:
            return lambda reader, op, types: types.extend(reader.functional_type(op.operands))
        case "unit", [name]:
            return lambda reader, op, _: reader.accept(name) and op.attributes.setdefault(name, UNIT)
        case "mixed", [group, static]:
            return lambda reader, op, _: op.set_mixed(group, static, reader.mixed())
        case "types", ["results"]:
            return lambda reader, _, types: types.extend(
                reader.result_types() if reader.peek() == "(" else reader.types()
            )
        case "types", [group]:
            return lambda reader, op, _: reader.types_for(op.groups[group])
        case "type", names:
            return _type(names)
    assert not directive, f"'{word}' is not a directive of assembly formats"
    return lambda reader, _op, _types: reader.expect(word)


def _attribute_dict(reader: Reader, op: Operation, _types: list[Type]) -> None:
    if reader.peek() == "{" and (
        reader.at_attribute_dict() or (reader.peek(1), reader.peek(2)) == ("}", ":")
    ):
        op.attributes |= reader.attribute_dict()


def _operands(word: str) -> _Step:
    marked, _, constraint = word.partition(":")
    name = marked.rstrip("*?")
    count = marked[len(name) :]

    def step(reader: Reader, op: Operation, _types: list[Type]) -> None:
        if count == "*":
            values = reader.operands()
        else:
            values = [reader.operand()] if not count or reader.at_operand() else []
        op.groups[name] = values
        if constraint:
            reader.check_types(values, [INDEX_TYPE] * len(values))

    return step


def _type(names: list[str]) -> _Step:
    groups = [name for name in names if name != "result"]
    results = len(names) - len(groups)

    def step(reader: Reader, op: Operation, types: list[Type]) -> None:
        types += [reader.type_for(*[value for name in groups for value in op.groups[name]])] * results

    return step
