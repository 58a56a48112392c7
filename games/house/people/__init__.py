"""Levels that make a person's kind of mistakes."""
