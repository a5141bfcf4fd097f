"""From text to generic ops, types, attributes and affine maps."""
