from games.models import block, challenge, house, imported, notice, review, uptime  # noqa: F401
from games.models.delivery import Delivery, Heartbeat
from games.models.game import Game, Move, Ruling, Seat, Viewer
from games.models.variant import Variant

__all__ = ["Delivery", "Game", "Heartbeat", "Move", "Ruling", "Seat", "Variant", "Viewer"]
