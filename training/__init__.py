"""Teaches the house's pattern search from its own games. It is no part of the site or the wheel."""
