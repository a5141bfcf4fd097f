"""The tensor dialect. A tensor is an array that is filled once, so slices and reshapes of it are views."""
