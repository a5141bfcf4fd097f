"""Reads ops, blocks and regions. An op's own reader is handed this cursor, placed after the op's name."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from semantics.core.program import Origin
from semantics.syntax.affine import AffineExpr, AffineMap, Dim, ExpressionReader
from semantics.syntax.attribute_reader import AttributeReader
from semantics.syntax.cursor import is_keyword
from semantics.syntax.foreign import read_foreign
from semantics.syntax.ir import Block, Operation, Region, Value
from semantics.syntax.scope import UNTYPED, Scope
from semantics.syntax.tokens import Document
from semantics.syntax.types import INDEX_TYPE, FunctionType, Type

ReadOp = Callable[["Reader", Operation], Sequence[Type]]
"""Fills in an op's operand groups, attributes and regions, and gives the types of its results."""

_SEGMENT_SIZES = ("operandSegmentSizes", "operand_segment_sizes")
_MAX_RESULTS = 1 << 16


@dataclass(frozen=True, slots=True)
class OpSyntax:
    name: str
    groups: Mapping[str, str] = field(default_factory=dict)
    """The operand groups in generic order, each with `*` (any number), `?` (optional) or nothing."""
    read: ReadOp | None = None
    """Without it, the custom form is read like that of an unknown op."""
    isolated: bool = False
    upgrade: Callable[[Operation], None] | None = None
    """Applied to the generic form, while all operands are still in the group `operands`."""


@dataclass(frozen=True, slots=True)
class Argument:
    """The name of a block argument, read ahead of its region."""

    name: str
    position: int


class Reader(AttributeReader):
    def __init__(self, document: Document, syntax_of: Callable[[str], OpSyntax | None]) -> None:
        super().__init__(document)
        self.syntax_of = syntax_of
        self.scope = Scope(self)
        self._enclosing: OpSyntax | None = None

    def file(self) -> list[Operation]:
        operations = []
        while token := self.peek():
            if token[0] in "#!":
                self.define_alias()
            elif token.startswith("{-#") and token.endswith("#-}"):
                self.take()
            else:
                operations.append(self.operation())
        self.scope.close()
        return operations

    def at_operand(self) -> bool:
        """Whether a value comes next that is not the result of the following op."""
        if self.peek()[:1] != "%":
            return False
        return not (self.starts_line() and self.at_results())

    def at_results(self) -> bool:
        ahead = 0
        while self.peek(ahead)[:1] == "%":
            ahead += 3 if self.peek(ahead + 1) == ":" and self.peek(ahead + 2).isdigit() else 1
            if self.peek(ahead) != ",":
                return self.peek(ahead) == "="
            ahead += 1
        return False

    def operand(self, type: Type | None = None) -> Value:
        """`%name`, which must have the type if one is given."""
        position = self.position
        name = self.texts[position]
        if name[:1] != "%":
            raise self.expected("a value")
        self.position += 1
        value = self.scope.use(name, position)
        if type is not None:
            self.scope.settle(value, type, position)
        return value

    def index(self) -> Value:
        return self.operand(INDEX_TYPE)

    def operands(self) -> list[Value]:
        """Any number of values with commas between. A comma that no value follows is left."""
        if not self.at_operand():
            return []
        values = [self.operand()]
        while self.texts[self.position] == "," and self.peek(1)[:1] == "%":
            self.position += 1
            values.append(self.operand())
        return values

    def type_for(self, *values: Value) -> Type:
        """One type, which all the values must have."""
        position, type = self.position, self.type()
        for value in values:
            self.scope.settle(value, type, position)
        return type

    def types_for(self, values: Sequence[Value]) -> None:
        """The type of each value, with commas between."""
        for position, value in enumerate(values):
            if position:
                self.expect(",")
            self.type_for(value)

    def typed_operands(self) -> list[Value]:
        """`%a, %b : f32, f32`, or nothing."""
        values = self.operands()
        if values:
            self.expect(":")
            self.types_for(values)
        return values

    def check_types(self, values: Sequence[Value], types: Sequence[Type]) -> None:
        """Check values against types that were just read."""
        if len(values) != len(types):
            raise self.error(f"{len(values)} values are given {len(types)} types", self.position - 1)
        for value, type in zip(values, types, strict=True):
            self.scope.settle(value, type, self.position - 1)

    def functional_type(self, values: Sequence[Value]) -> Sequence[Type]:
        """`(types of the values) -> results`. Gives the results."""
        signature = self.type_of(FunctionType)
        self.check_types(values, signature.inputs)
        return signature.results

    def mixed(self, opener: str = "[", closer: str = "]") -> list[int | Value]:
        """`[%i, 4]`."""
        return self.delimited(
            opener, lambda: self.index() if self.peek()[:1] == "%" else self.integer(), closer
        )

    def affine_of_values(self, read: Callable[[Callable[[], AffineExpr]], list[AffineExpr]]) -> MapUse:
        """A map whose results `read` collects from expressions such as `%i + symbol(%n)`."""
        values: list[Value] = []

        def variable() -> AffineExpr:
            if symbol := self.accept("symbol"):
                self.expect("(")
            value = self.index()
            if symbol:
                self.expect(")")
            if value not in values:
                values.append(value)
            return Dim(values.index(value))

        results = read(ExpressionReader(self, variable).expression)
        return AffineMap(len(values), 0, tuple(results)), values

    def argument(self) -> Argument:
        if self.peek()[:1] != "%" or "#" in self.peek():
            raise self.expected("the name of a value")
        return Argument(self.take(), self.position - 1)

    def typed_argument(self) -> tuple[Argument, Type]:
        """`%name: type`."""
        argument = self.argument()
        self.expect(":")
        type = self.type()
        self.skip_location()
        return argument, type

    def assignments(self) -> tuple[list[Argument], list[Value]]:
        """`(%argument = %initial, ...)`."""

        def assignment() -> tuple[Argument, Value]:
            argument = self.argument()
            self.skip_location()
            self.expect("=")
            return argument, self.operand()

        pairs = self.delimited("(", assignment, ")")
        return [argument for argument, _ in pairs], [value for _, value in pairs]

    def successor(self) -> Block:
        if self.peek()[:1] != "^":
            raise self.expected("a block")
        return self.scope.use_block(self.take(), self.position - 1)

    def at_attribute_dict(self) -> bool:
        """Whether a `{` comes next that opens attributes and not a region."""
        if self.peek() != "{":
            return False
        if self.peek(1) == "}":
            return self.peek(2) == "{"
        name, after = self.peek(1), self.peek(2)
        if after == "}":
            return is_keyword(name) and self.syntax_of(name) is None
        return after in ("=", ",") and name[0] != "%"

    def region(self, arguments: Sequence[tuple[Argument, Type]] = ()) -> Region:
        """`{ ... }`. Its first block takes `arguments` if the op's syntax named them ahead."""
        owner, outer = self._enclosing, self.scope
        self.descend()
        self.expect("{")
        if owner is not None and owner.isolated:
            self.scope = Scope(self)
        self.scope.enter_region(ordered=owner is not None)
        region = Region()
        if arguments or self.peek()[:1] not in "^}":
            region.blocks.append(Block(self._define(arguments)))
        while not self.accept("}"):
            if self.texts[self.position][:1] == "^":
                region.blocks.append(self._block_heading())
            else:
                region.blocks[-1].operations.append(self.operation())
        self.scope.leave_region()
        if self.scope is not outer:
            self.scope.close()
        self._enclosing, self.scope = owner, outer
        self.depth -= 1
        return region

    def _define(self, arguments: Sequence[tuple[Argument, Type]]) -> list[Value]:
        return [self.scope.define(argument.name, type, argument.position) for argument, type in arguments]

    def _block_heading(self) -> Block:
        block = self.scope.define_block(self.take(), self.position - 1)
        if self.peek() == "(":
            block.arguments = self._define(self.delimited("(", self.typed_argument, ")"))
        self.expect(":")
        return block

    def operation(self) -> Operation:
        start = self.position
        names = self._result_names() if self.texts[start][:1] == "%" else []
        origin = self.document.locate(self.offsets[self.position])
        generic = self.texts[self.position][:1] == '"'
        if not generic and not is_keyword(self.peek()):
            raise self.expected("an operation")
        name = self.string() if generic else self.take()
        syntax = self._enclosing = self.syntax_of(name)
        op = Operation(syntax.name if syntax else name, Origin(name, *origin), self.document)
        if generic:
            types = self._generic(op)
        elif syntax is not None and syntax.read is not None:
            op.groups = {group: [] for group in syntax.groups}
            types = syntax.read(self, op)
        else:
            types = read_foreign(self, op, len(names))
        self.skip_location()
        if len(names) != len(types):
            if names:
                raise op.error(f"it has {len(types)} results, but {len(names)} are named")
            op.results = [Value("its result", type) for type in types]
        elif names:
            op.results = [
                self.scope.define(name, type, start) for name, type in zip(names, types, strict=True)
            ]
            if op.foreign is not None:
                self.scope.unsettled.update(op.results)
        if self.scope.unsettled and op.foreign is None:
            # Once an op of ours has relied on a guessed type, it must stay as it is.
            self.scope.unsettled.difference_update(each for each in op.operands if each.type is not UNTYPED)
        return op

    def _result_names(self) -> list[str]:
        names = []
        while True:
            name = self.argument().name
            names.append(name)
            if self.accept(":"):
                count = self.integer()
                if not 0 < count <= _MAX_RESULTS:
                    raise self.error(f"an op has 1 to {_MAX_RESULTS} results", self.position - 1)
                names += [f"{name}#{position}" for position in range(1, count)]
            if not self.accept(","):
                self.expect("=")
                return names

    def _generic(self, op: Operation) -> Sequence[Type]:
        operands = self.delimited("(", self.operand, ")")
        if self.peek() == "[":
            op.successors = self.delimited("[", self.successor, "]")
        if self.accept("<"):
            op.attributes = self.attribute_dict() if self.peek() == "{" else {"properties": self.attribute()}
            op.properties = frozenset(op.attributes)
            self.expect(">")
        if self.peek() == "(":
            op.regions = self.delimited("(", self.region, ")")
        op.attributes |= self.attribute_dict()
        self.expect(":")
        types = self.functional_type(operands)
        self.give_operands(op, operands)
        return types

    def give_operands(self, op: Operation, operands: list[Value]) -> None:
        """Give an op its current name, and its operands in the groups that its definition has."""
        syntax = self.syntax_of(op.name)
        op.groups = {"operands": operands}
        if syntax is not None and syntax.read is not None:
            op.name = syntax.name
            if syntax.upgrade is not None:
                syntax.upgrade(op)
            if list(op.groups) == ["operands"]:
                op.groups = _grouped(op, syntax.groups)


MapUse = tuple[AffineMap, list[Value]]
"""A map with its operands."""


def _grouped(op: Operation, groups: Mapping[str, str]) -> dict[str, list[Value]]:
    """Divide the operands of a generic op among its groups."""
    operands = op.groups["operands"]
    given = next((name for name in _SEGMENT_SIZES if name in op.attributes), None)
    sizes = op.integers(given) if given else []
    if given is not None:
        del op.attributes[given]
    if given and len(sizes) < len(groups):
        # A later release has added optional operands at the end.
        sizes += [0] * (len(groups) - len(sizes))
    if len(sizes) != len(groups):
        spare = len(operands) - sum(not count for count in groups.values())
        flexible = next((name for name, count in groups.items() if count), None)
        sizes = [spare if name == flexible else int(not count) for name, count in groups.items()]
    fits = all(
        size >= 0 if count == "*" else size in ((0, 1) if count else (1,))
        for size, count in zip(sizes, groups.values(), strict=True)
    )
    op.check(fits and sum(sizes) == len(operands), f"it cannot take these {len(operands)} operands")
    remaining = iter(operands)
    return {name: [next(remaining) for _ in range(size)] for name, size in zip(groups, sizes, strict=True)}
