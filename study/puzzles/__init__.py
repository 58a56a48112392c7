"""Puzzles without a database: solving a position, judging a move, and finding puzzles in a game."""
