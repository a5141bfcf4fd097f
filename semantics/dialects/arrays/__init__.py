"""What the ops on tensors, memrefs and vectors have in common. This is no dialect of its own."""
