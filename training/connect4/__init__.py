"""Teaches the bitboard search to judge Connect Four, from its own games and its own solver."""
