"""Kernels for Connect Four, on any board that fits a machine word: a solver, and a search."""
