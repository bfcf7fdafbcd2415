"""The comparison harness, and the ToT paper's logs: fetching, reading, auditing and fitting."""
