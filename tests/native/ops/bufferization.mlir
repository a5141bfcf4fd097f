func.func @alloc_tensor(%t: tensor<?xf32>, %x: f32) -> (tensor<?xf32>, tensor<2xf32>) {
  %copy = bufferization.alloc_tensor() copy(%t) : tensor<?xf32>
  %fresh = bufferization.alloc_tensor() : tensor<2xf32>
  %filled = linalg.fill ins(%x : f32) outs(%fresh : tensor<2xf32>) -> tensor<2xf32>
  %unused = bufferization.alloc_tensor() : tensor<2xf32>
  bufferization.dealloc_tensor %unused : tensor<2xf32>
  return %copy, %filled : tensor<?xf32>, tensor<2xf32>
}
// -----
func.func @clone(%m: memref<?xf32>, %x: f32) -> memref<?xf32> {
  %r = bufferization.clone %m : memref<?xf32> to memref<?xf32>
  linalg.fill ins(%x : f32) outs(%m : memref<?xf32>)
  return %r : memref<?xf32>
}
// -----
// INPUTS: - 0 0
// INPUTS: - 0 1
// INPUTS: - 1 0
// INPUTS: - 1 1
func.func @dealloc(%m: memref<2xf32>, %first: i1, %second: i1) -> (memref<2xf32>, i1, i1) {
  %kept = memref.alloc() : memref<2xf32>
  %dropped = memref.alloc() : memref<2xf32>
  memref.copy %m, %kept : memref<2xf32> to memref<2xf32>
  %owned:2 = bufferization.dealloc (%kept, %dropped, %dropped : memref<2xf32>, memref<2xf32>, memref<2xf32>)
    if (%first, %first, %second) retain (%kept, %m : memref<2xf32>, memref<2xf32>)
  return %kept, %owned#0, %owned#1 : memref<2xf32>, i1, i1
}
// -----
func.func @materialize(%t: tensor<?xf32>, %into: tensor<?xf32>, %m: memref<?xf32>) -> tensor<?xf32> {
  %r = bufferization.materialize_in_destination %t in %into : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  bufferization.materialize_in_destination %t in writable %m : (tensor<?xf32>, memref<?xf32>) -> ()
  return %r : tensor<?xf32>
}
// -----
func.func @to_tensor(%m: memref<?xf32>) -> tensor<?xf32> {
  %t = bufferization.to_tensor %m restrict : memref<?xf32> to tensor<?xf32>
  %r = arith.negf %t : tensor<?xf32>
  return %r : tensor<?xf32>
}
// -----
func.func @to_buffer(%t: tensor<?xf32>, %m: memref<?xf32>) {
  %buffer = bufferization.to_buffer %t read_only : tensor<?xf32> to memref<?xf32>
  memref.copy %buffer, %m : memref<?xf32> to memref<?xf32>
  return
}
