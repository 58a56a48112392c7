"""Teaches the house's searches from their own games. It is no part of the site or the wheel."""
