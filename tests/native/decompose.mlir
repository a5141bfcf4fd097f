// Rewrites the ops that MLIR can neither bufferize nor lower to loops as they are.
!any = !transform.any_op
!pack = !transform.op<"linalg.pack">
!unpack = !transform.op<"linalg.unpack">
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !any {transform.readonly}) {
    %softmaxes = transform.structured.match ops{["linalg.softmax"]} in %root : (!any) -> !any
    %0 = transform.structured.decompose_interface %softmaxes : (!any) -> !any
    %packs = transform.structured.match ops{["linalg.pack"]} in %root : (!any) -> !pack
    %1:3 = transform.structured.lower_pack %packs {lowerPadLikeWithInsertSlice = false}
      : (!pack) -> (!transform.op<"tensor.pad">, !transform.op<"tensor.expand_shape">,
                    !transform.op<"linalg.transpose">)
    %unpacks = transform.structured.match ops{["linalg.unpack"]} in %root : (!any) -> !unpack
    %2:4 = transform.structured.lower_unpack %unpacks {lowerUnpadLikeWithExtractSlice = false}
      : (!unpack) -> (!transform.op<"tensor.empty">, !transform.op<"linalg.transpose">,
                      !transform.op<"tensor.collapse_shape">, !transform.op<"tensor.extract_slice">)
    %scans = transform.structured.match ops{["vector.scan"]} in %root : (!any) -> !any
    %scanning = transform.get_parent_op %scans {op_name = "func.func", deduplicate} : (!any) -> !any
    transform.apply_patterns to %scanning { transform.apply_patterns.vector.lower_scan } : !any
    transform.yield
  }
}
