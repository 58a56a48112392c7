"""The study's hand-written SQL."""
