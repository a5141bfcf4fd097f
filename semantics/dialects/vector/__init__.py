"""The vector dialect. A vector is an array like a tensor, and an op on it is one loop over its lanes.

As for memrefs, alignment is taken to hold wherever it is claimed.
"""

from semantics.dialects import unsupported

UNSUPPORTED = [
    *unsupported(
        "vector.vscale vector.scalable.extract vector.scalable.insert",
        "the length of a scalable vector depends on the machine",
    ),
    *unsupported(
        "vector.warp_execute_on_lane_0 vector.extract_map vector.insert_map",
        "it spreads a vector over GPU threads",
    ),
    *unsupported(
        "vector.matrix_multiply vector.flat_transpose",
        "it stands for an LLVM intrinsic whose matrix layout is a compiler option",
    ),
    *unsupported("vector.reshape", "MLIR removed it without ever giving it a lowering"),
]
