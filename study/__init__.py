"""Studying the games: the analysis board, the opening explorer and puzzles."""
