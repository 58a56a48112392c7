"""Standings by points and the tie-breaks of FIDE C.07 (edition of 1 March 2026)."""

from .catalogue import TIEBREAKS, Tiebreak
from .ranking import Explanation, Ranked, explain, rank
from .terms import Term

__all__ = ["TIEBREAKS", "Explanation", "Ranked", "Term", "Tiebreak", "explain", "rank"]
