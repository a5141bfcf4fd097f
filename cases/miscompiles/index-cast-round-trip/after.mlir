module {
  func.func @low_byte(%arg0: index) -> index {
    return %arg0 : index
  }
}

