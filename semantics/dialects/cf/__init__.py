"""The cf dialect, and how a graph of blocks becomes structured control flow."""
