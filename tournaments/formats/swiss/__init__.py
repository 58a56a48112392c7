"""Swiss pairing: the FIDE Dutch system, with a weighted matching behind it."""

from .rounds import Pairing, default_rounds, pair_round, rounds_warning

__all__ = ["Pairing", "default_rounds", "pair_round", "rounds_warning"]
