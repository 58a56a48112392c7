from ratings.models.competitor import Competitor
from ratings.models.ledger import Change, Entry, Pool, Rating
from ratings.models.summaries import (
    Ending,
    FirstMove,
    Fit,
    Pairing,
    Record,
    Result,
    Rivalry,
    Streak,
)

__all__ = [
    "Change",
    "Competitor",
    "Ending",
    "Entry",
    "FirstMove",
    "Fit",
    "Pairing",
    "Pool",
    "Rating",
    "Record",
    "Result",
    "Rivalry",
    "Streak",
]
