module {
  func.func @matmul(%arg0: tensor<8x6xi32>, %arg1: tensor<6x16xi32>, %arg2: tensor<8x16xi32>) -> tensor<8x16xi32> {
    %0 = ub.poison : i32
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %c16 = arith.constant 16 : index
    %c6 = arith.constant 6 : index
    %c4 = arith.constant 4 : index
    %c2 = arith.constant 2 : index
    %1 = scf.for %arg3 = %c0 to %c8 step %c4 iter_args(%arg4 = %arg2) -> (tensor<8x16xi32>) {
      %2 = scf.for %arg5 = %c0 to %c16 step %c8 iter_args(%arg6 = %arg4) -> (tensor<8x16xi32>) {
        %3 = scf.for %arg7 = %c0 to %c6 step %c2 iter_args(%arg8 = %arg6) -> (tensor<8x16xi32>) {
          %4 = vector.transfer_read %arg0[%arg3, %arg7], %0 {in_bounds = [true, true]} : tensor<8x6xi32>, vector<4x2xi32>
          %5 = vector.transfer_read %arg1[%arg7, %arg5], %0 {in_bounds = [true, true]} : tensor<6x16xi32>, vector<2x8xi32>
          %6 = vector.transfer_read %arg8[%arg3, %arg5], %0 {in_bounds = [true, true]} : tensor<8x16xi32>, vector<4x8xi32>
          %7 = vector.extract %5[0] : vector<8xi32> from vector<2x8xi32>
          %8 = vector.extract %4[0, 0] : i32 from vector<4x2xi32>
          %9 = vector.broadcast %8 : i32 to vector<8xi32>
          %10 = vector.extract %6[0] : vector<8xi32> from vector<4x8xi32>
          %11 = arith.muli %9, %7 : vector<8xi32>
          %12 = arith.addi %11, %10 : vector<8xi32>
          %13 = vector.extract %4[1, 0] : i32 from vector<4x2xi32>
          %14 = vector.broadcast %13 : i32 to vector<8xi32>
          %15 = vector.extract %6[1] : vector<8xi32> from vector<4x8xi32>
          %16 = arith.muli %14, %7 : vector<8xi32>
          %17 = arith.addi %16, %15 : vector<8xi32>
          %18 = vector.extract %4[2, 0] : i32 from vector<4x2xi32>
          %19 = vector.broadcast %18 : i32 to vector<8xi32>
          %20 = vector.extract %6[2] : vector<8xi32> from vector<4x8xi32>
          %21 = arith.muli %19, %7 : vector<8xi32>
          %22 = arith.addi %21, %20 : vector<8xi32>
          %23 = vector.extract %4[3, 0] : i32 from vector<4x2xi32>
          %24 = vector.broadcast %23 : i32 to vector<8xi32>
          %25 = vector.extract %6[3] : vector<8xi32> from vector<4x8xi32>
          %26 = arith.muli %24, %7 : vector<8xi32>
          %27 = arith.addi %26, %25 : vector<8xi32>
          %28 = vector.extract %5[1] : vector<8xi32> from vector<2x8xi32>
          %29 = vector.extract %4[0, 1] : i32 from vector<4x2xi32>
          %30 = vector.broadcast %29 : i32 to vector<8xi32>
          %31 = arith.muli %30, %28 : vector<8xi32>
          %32 = arith.addi %31, %12 : vector<8xi32>
          %33 = vector.extract %4[1, 1] : i32 from vector<4x2xi32>
          %34 = vector.broadcast %33 : i32 to vector<8xi32>
          %35 = arith.muli %34, %28 : vector<8xi32>
          %36 = arith.addi %35, %17 : vector<8xi32>
          %37 = vector.extract %4[2, 1] : i32 from vector<4x2xi32>
          %38 = vector.broadcast %37 : i32 to vector<8xi32>
          %39 = arith.muli %38, %28 : vector<8xi32>
          %40 = arith.addi %39, %22 : vector<8xi32>
          %41 = vector.extract %4[3, 1] : i32 from vector<4x2xi32>
          %42 = vector.broadcast %41 : i32 to vector<8xi32>
          %43 = arith.muli %42, %28 : vector<8xi32>
          %44 = arith.addi %43, %27 : vector<8xi32>
          %45:8 = vector.to_elements %32 : vector<8xi32>
          %46:8 = vector.to_elements %36 : vector<8xi32>
          %47:8 = vector.to_elements %40 : vector<8xi32>
          %48:8 = vector.to_elements %44 : vector<8xi32>
          %49 = vector.from_elements %45#0, %45#1, %45#2, %45#3, %45#4, %45#5, %45#6, %45#7, %46#0, %46#1, %46#2, %46#3, %46#4, %46#5, %46#6, %46#7, %47#0, %47#1, %47#2, %47#3, %47#4, %47#5, %47#6, %47#7, %48#0, %48#1, %48#2, %48#3, %48#4, %48#5, %48#6, %48#7 : vector<4x8xi32>
          %50 = vector.transfer_write %49, %arg8[%arg3, %arg5] {in_bounds = [true, true]} : vector<4x8xi32>, tensor<8x16xi32>
          scf.yield %50 : tensor<8x16xi32>
        }
        scf.yield %3 : tensor<8x16xi32>
      }
      scf.yield %2 : tensor<8x16xi32>
    }
    return %1 : tensor<8x16xi32>
  }
}
