from games.models import (  # noqa: F401
    block,
    challenge,
    house,
    imported,
    news,
    notice,
    review,
    uptime,
)
from games.models.delivery import Delivery, Heartbeat
from games.models.game import Game, Move, Ruling, Seat, Viewer
from games.models.variant import Variant

__all__ = ["Delivery", "Game", "Heartbeat", "Move", "Ruling", "Seat", "Variant", "Viewer"]
