"""Decides whether an attribute that an op's definition does not mention can be ignored.

MLIR keeps any attribute on any op, and an op acts only on those that it declares. So a name that no release
declares is a note that some project left for its own passes.
"""

from __future__ import annotations

from semantics.registry import BUILT_IN
from semantics.syntax.ir import Operation

_IN_DEFINITIONS = """
    alignment arg_attrs branch_weights callee case_operand_offsets case_operand_segments case_values cases
    cast columns condition constant dilations dim dimension dimensions distribution_types dlti dst_map error
    fastmath fixed_vector_sizes fmr fun function_type gather_dims in_bounds inclusive indexing_maps
    initial_value inner_dims_pos inputPermutation invariant isDataCache isExact isWrite iterator_types kind
    lhs_columns lhs_rows library_call localityHint lowerBoundMap lowerBoundsGroups lowerBoundsMap m map
    mapping mask mask_dim_sizes memory_space msg name no_inline nofold nonNeg nontemporal offsets
    operand_segment_sizes operandSegmentSizes outer_dims_perm outputPermutation overflowFlags padding passing
    permutation permutation_map pos position pred predicate punctuation r read_only reassociation
    reduction_dim reduction_dims reductions res_attrs restrict rhs_columns roundingmode rows scatter_dims
    shape sizes src_map static_basis static_high static_inner_tiles static_low static_offsets
    static_output_shape static_position static_sizes static_strides staticLowerBound staticStep
    staticUpperBound step steps strides stringLiteral sym_name sym_visibility tag_map thread_dim_mapping
    transp type unique unsignedCmp upperBoundMap upperBoundsGroups upperBoundsMap value warp_size writable
"""
_IN_CODE = "lower_bound upper_bound"

DECLARED = frozenset(f"{_IN_DEFINITIONS} {_IN_CODE}".split())
"""Each name that any op of a built-in dialect has in MLIR 13 to 16, 19, 22 or `iree-opt`, but for `doc`.

One set serves all ops, since attributes spread from op to op between releases.
"""


def is_discardable(op: Operation, name: str) -> bool:
    if name in op.properties:
        return False
    # MLIR reserves names with a dialect prefix for discardable attributes, and `__name__` is a pass's note.
    if "." in name or name.startswith("_"):
        return True
    return op.name.partition(".")[0] in BUILT_IN and name not in DECLARED
