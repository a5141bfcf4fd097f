"""The linalg dialect. Every structured op is one loop nest (`structured`) with its own maps and body."""
