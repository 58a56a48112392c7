"""Limits that hold for every route: see docs/limits.md."""
