"""The study's background work."""
