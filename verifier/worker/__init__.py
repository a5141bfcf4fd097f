"""Work runs in a process that can be killed, because nothing else stops isl or z3."""
