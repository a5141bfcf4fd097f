module {
  func.func @set_first_row(%arg0: memref<4x4xf32, strided<[?, ?], offset: ?>>, %arg1: vector<4xf32>) -> (memref<4x4xf32>, f32) {
    %c0 = arith.constant 0 : index
    %alloc = memref.alloc() {alignment = 64 : i64} : memref<4x4xf32>
    vector.transfer_write %arg1, %alloc[%c0, %c0] : vector<4xf32>, memref<4x4xf32>
    %0 = memref.load %arg0[%c0, %c0] : memref<4x4xf32, strided<[?, ?], offset: ?>>
    %cast = memref.cast %alloc : memref<4x4xf32> to memref<4x4xf32, strided<[?, ?], offset: ?>>
    return %alloc, %0 : memref<4x4xf32>, f32
  }
}
