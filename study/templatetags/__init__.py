"""Pieces of the study pages."""
