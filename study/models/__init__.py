"""What the study pages store."""

from study.models.explorer import Backlog, IndexedGame, Visit, VisitTotal

__all__ = ["Backlog", "IndexedGame", "Visit", "VisitTotal"]
