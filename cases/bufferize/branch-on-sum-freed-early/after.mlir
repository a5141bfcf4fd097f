module {
  memref.global "private" constant @__constant_xf32 : memref<f32> = dense<0.000000e+00> {alignment = 64 : i64}
  func.func @f(%arg0: memref<?xf32>, %arg1: memref<?xf32>) -> memref<?xf32> {
    %c0 = arith.constant 0 : index
    %cst = arith.constant 1.000000e+00 : f32
    %0 = memref.get_global @__constant_xf32 : memref<f32>
    %alloc = memref.alloc() {alignment = 64 : i64} : memref<f32>
    memref.copy %0, %alloc : memref<f32> to memref<f32>
    linalg.reduce { arith.addf } ins(%arg0 : memref<?xf32>) outs(%alloc : memref<f32>) dimensions = [0] 
    %1 = memref.load %alloc[] : memref<f32>
    %2 = arith.cmpf ogt, %1, %cst : f32
    %dim = memref.dim %arg0, %c0 : memref<?xf32>
    %3 = scf.if %2 -> (memref<?xf32>) {
      %alloc_1 = memref.alloc(%dim) {alignment = 64 : i64} : memref<?xf32>
      linalg.mul ins(%arg0, %arg1 : memref<?xf32>, memref<?xf32>) outs(%alloc_1 : memref<?xf32>)
      scf.yield %alloc_1 : memref<?xf32>
    } else {
      scf.yield %arg0 : memref<?xf32>
    }
    linalg.add ins(%3, %arg1 : memref<?xf32>, memref<?xf32>) outs(%3 : memref<?xf32>)
    %4 = scf.if %2 -> (memref<?xf32>) {
      scf.yield %3 : memref<?xf32>
    } else {
      %7 = bufferization.clone %3 : memref<?xf32> to memref<?xf32>
      scf.yield %7 : memref<?xf32>
    }
    %base_buffer, %offset, %sizes, %strides = memref.extract_strided_metadata %3 : memref<?xf32> -> memref<f32>, index, index, index
    memref.dealloc %alloc : memref<f32>
    %intptr = memref.extract_aligned_pointer_as_index %base_buffer : memref<f32> -> index
    %intptr_0 = memref.extract_aligned_pointer_as_index %4 : memref<?xf32> -> index
    %5 = arith.cmpi eq, %intptr, %intptr_0 : index
    %6 = arith.andi %5, %2 : i1
    scf.if %6 {
      memref.dealloc %base_buffer : memref<f32>
    }
    return %4 : memref<?xf32>
  }
}

