"""The house's opinion of a position: a web process asks, and a worker searches."""
