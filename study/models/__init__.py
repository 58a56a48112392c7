"""What the study pages store."""

from study.models import puzzles  # noqa: F401
from study.models.explorer import Backlog, IndexedGame, Visit, VisitTotal
from study.models.search import Search

__all__ = ["Backlog", "IndexedGame", "Search", "Visit", "VisitTotal"]
