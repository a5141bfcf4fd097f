"""From core to isl: iteration domains, accesses, safety conditions and exact dataflow."""
