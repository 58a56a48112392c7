from clubs.models.application import Application
from clubs.models.recorded_game import GameNote, RecordedGame

__all__ = ["Application", "GameNote", "RecordedGame"]
