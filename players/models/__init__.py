from players.models.club import Club, Membership
from players.models.handout import Handout
from players.models.identity import Identity
from players.models.keyholder import Keyholder
from players.models.letter import Letter
from players.models.link import Link
from players.models.merge import Merge
from players.models.notification import Notification, Preferences
from players.models.player import Player

__all__ = [
    "Club",
    "Handout",
    "Identity",
    "Keyholder",
    "Letter",
    "Link",
    "Membership",
    "Merge",
    "Notification",
    "Player",
    "Preferences",
]
