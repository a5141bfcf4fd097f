"""The limits on input. Past them, it is refused at once."""

MAX_TEXT_LENGTH = 1 << 30
"""Characters in one file."""

MAX_NESTING = 100
"""Regions, types and attributes within one another. When lowering, inlined calls count as well."""

MAX_AFFINE_DEPTH = 200
"""Operators above one another in an affine expression."""

MAX_RANK = 64

MAX_INTEGER_WIDTH = 4096

MAX_DIGITS = MAX_INTEGER_WIDTH // 3

MAX_LOWERED_OPS = 2_000_000
"""Ops in one function once its callees are inlined."""

MAX_SPARSE_ELEMENTS = 1 << 26
"""Elements of a sparse constant once it is written out."""

MAX_ALIAS_TOKENS = 20_000
"""Tokens in an alias that holds other aliases, once they are expanded."""
