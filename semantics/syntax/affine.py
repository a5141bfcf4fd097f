"""Affine expressions, maps and sets."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from semantics.core.expressions import Expr, all_of, at_most, ceildiv, equal
from semantics.limits import MAX_AFFINE_DEPTH
from semantics.syntax.cursor import Cursor


@dataclass(frozen=True, slots=True)
class Dim:
    position: int

    def __str__(self) -> str:
        return f"d{self.position}"


@dataclass(frozen=True, slots=True)
class Symbol:
    position: int

    def __str__(self) -> str:
        return f"s{self.position}"


@dataclass(frozen=True, slots=True)
class Binary:
    operator: str
    """`+`, `*`, `floordiv`, `ceildiv` or `mod`. A constant factor is on the right."""
    left: AffineExpr
    right: AffineExpr

    def __str__(self) -> str:
        return f"({self.left} {self.operator} {self.right})"


AffineExpr = int | Dim | Symbol | Binary


def evaluate(expression: AffineExpr, dims: Sequence[Expr], symbols: Sequence[Expr] = ()) -> Expr:
    if isinstance(expression, Dim):
        return dims[expression.position]
    if isinstance(expression, int):
        return expression
    if isinstance(expression, Symbol):
        return symbols[expression.position]
    left, right = evaluate(expression.left, dims, symbols), evaluate(expression.right, dims, symbols)
    if expression.operator == "+":
        return left + right
    if expression.operator == "*":
        return left * right
    if isinstance(right, int) and right < 1:
        return 0
    if expression.operator == "mod":
        return left % right
    return left // right if expression.operator == "floordiv" else ceildiv(left, right)


def parts(expression: AffineExpr) -> Iterator[AffineExpr]:
    """The expression and all expressions within it."""
    pending = [expression]
    while pending:
        yield (part := pending.pop())
        if isinstance(part, Binary):
            pending += (part.right, part.left)


@dataclass(frozen=True, slots=True)
class AffineMap:
    dims: int
    symbols: int
    results: tuple[AffineExpr, ...]

    @staticmethod
    def of_dims(dims: int, positions: Sequence[int]) -> AffineMap:
        """The map that picks the given dimensions."""
        return AffineMap(dims, 0, tuple(Dim(position) for position in positions))

    @staticmethod
    def identity(rank: int) -> AffineMap:
        return AffineMap.of_dims(rank, range(rank))

    def __call__(self, operands: Sequence[Expr]) -> tuple[Expr, ...]:
        """The results for dimensions and then symbols. `Lowering.affine` also checks the divisors."""
        symbols = operands[self.dims :]
        return tuple([evaluate(result, operands, symbols) for result in self.results])

    def __str__(self) -> str:
        return f"affine_map<{self.heading()} -> ({', '.join(map(str, self.results))})>"

    def heading(self) -> str:
        dims = ", ".join(f"d{position}" for position in range(self.dims))
        symbols = ", ".join(f"s{position}" for position in range(self.symbols))
        return f"({dims})[{symbols}]" if symbols else f"({dims})"


@dataclass(frozen=True, slots=True)
class AffineSet:
    """The points where each result of `map` is 0, if it is an equality, or else at least 0."""

    map: AffineMap
    equalities: tuple[bool, ...]

    def holds(self, results: Sequence[Expr]) -> Expr:
        pairs = zip(results, self.equalities, strict=True)
        return all_of(*[equal(value, 0) if exact else at_most(0, value) for value, exact in pairs])

    def __str__(self) -> str:
        pairs = zip(self.map.results, self.equalities, strict=True)
        constraints = ", ".join(f"{value} {'==' if exact else '>='} 0" for value, exact in pairs)
        return f"affine_set<{self.map.heading()} : ({constraints})>"


def _binary(operator: str, left: AffineExpr, right: AffineExpr) -> AffineExpr:
    """Fold as MLIR's parser does where it matters: `d0 * 1 + 0` is the bare loop variable `d0`."""
    if isinstance(left, int) and operator in "+*":
        left, right = right, left
    if isinstance(right, int):
        if isinstance(left, int) and (operator in "+*" or right > 0):
            folded = evaluate(Binary(operator, left, right), ())
            if isinstance(folded, int) and folded.bit_length() <= 64:
                return folded
        if (operator, right) in (("+", 0), ("*", 1), ("floordiv", 1), ("ceildiv", 1)):
            return left
        if (operator, right) in (("*", 0), ("mod", 1)):
            return 0
    return Binary(operator, left, right)


class ExpressionReader:
    """Reads affine expressions whose variables `variable` reads."""

    def __init__(self, cursor: Cursor, variable: Callable[[], AffineExpr]) -> None:
        self._cursor = cursor
        self._variable = variable
        self._operators = 0

    def expression(self) -> AffineExpr:
        self._operators = 0
        return self._sum()

    def _join(self, operator: str, left: AffineExpr, right: AffineExpr) -> AffineExpr:
        self._operators += 1
        if self._operators > MAX_AFFINE_DEPTH:
            raise self._cursor.error(f"an affine expression is limited to {MAX_AFFINE_DEPTH} operators")
        return _binary(operator, left, right)

    def _sum(self) -> AffineExpr:
        total = self._product()
        while self._cursor.peek() in ("+", "-"):
            negated = self._cursor.take() == "-"
            term = self._product()
            total = self._join("+", total, _binary("*", term, -1) if negated else term)
        return total

    def _product(self) -> AffineExpr:
        product = self._factor()
        while self._cursor.peek() in ("*", "floordiv", "ceildiv", "mod"):
            product = self._join(self._cursor.take(), product, self._factor())
        return product

    def _factor(self) -> AffineExpr:
        cursor = self._cursor
        if cursor.peek()[:1].isdigit():
            return cursor.integer()
        if cursor.peek() not in ("-", "("):
            return self._variable()
        cursor.descend()
        if cursor.take() == "-":
            inner = self._join("*", self._factor(), -1)
        else:
            inner = self._sum()
            cursor.expect(")")
        cursor.depth -= 1
        return inner


def _read_heading(cursor: Cursor) -> tuple[int, int, ExpressionReader]:
    dims = cursor.delimited("(", cursor.keyword, ")")
    symbols = cursor.delimited("[", cursor.keyword, "]") if cursor.peek() == "[" else []
    names: dict[str, AffineExpr] = {name: Dim(position) for position, name in enumerate(dims)}
    names |= {name: Symbol(position) for position, name in enumerate(symbols)}
    if len(names) < len(dims) + len(symbols):
        raise cursor.error("an affine dimension or symbol is declared twice")

    def variable() -> AffineExpr:
        if cursor.peek() not in names:
            raise cursor.expected("an affine dimension, symbol or constant")
        return names[cursor.take()]

    return len(dims), len(symbols), ExpressionReader(cursor, variable)


def read_map(cursor: Cursor) -> AffineMap:
    """`(d0)[s0] -> (d0 + s0)`."""
    dims, symbols, reader = _read_heading(cursor)
    cursor.expect("->")
    return AffineMap(dims, symbols, tuple(cursor.delimited("(", reader.expression, ")")))


def read_set(cursor: Cursor) -> AffineSet:
    """`(d0)[s0] : (d0 - s0 >= 0)`."""
    dims, symbols, reader = _read_heading(cursor)

    def constraint() -> tuple[AffineExpr, bool]:
        left = reader.expression()
        if cursor.peek() not in ("<", ">", "="):
            raise cursor.expected("'>=', '<=' or '=='")
        relation = cursor.take()
        cursor.expect("=")
        right = reader.expression()
        if relation == "<":
            left, right = right, left
        return _binary("+", left, _binary("*", right, -1)), relation == "="

    cursor.expect(":")
    constraints = cursor.delimited("(", constraint, ")")
    differences = AffineMap(dims, symbols, tuple(value for value, _ in constraints))
    return AffineSet(differences, tuple(exact for _, exact in constraints))
