"""Pairing and scoring as pure functions: no Django, no clock, no global random."""
