"""The opening explorer's index.

All of it follows from the games: `inarow verify` compares, `inarow rebuild-explorer` rebuilds.
"""

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from games.models import Game


class Source(models.IntegerChoices):
    PEOPLE = 0, pgettext_lazy("games of", "People")
    BOTS = 1, _("Bots and the house")  # in at least one seat
    IMPORTED = 2, pgettext_lazy("games", "Imported")


class Backlog(models.Model):
    """Public games that have ended or changed since they were last indexed. Indexing deletes it."""

    games = models.JSONField()  # their ids

    def __str__(self) -> str:
        return f"{len(self.games)} games to index"


class IndexedGame(models.Model):
    """A game as it was indexed, so that just that can be taken out again when it changes."""

    game = models.OneToOneField(Game, models.PROTECT, related_name="+")
    source = models.SmallIntegerField(choices=Source)
    firsts = models.SmallIntegerField()  # a bit for each seat that came first; several in a draw
    moves = models.JSONField()  # its first moves, numbered as in study.canonical

    def __str__(self) -> str:
        return self.game_id


class Kind(models.Model):
    """What games are grouped by: a study.canonical.Passage, their source and their result."""

    position = models.BigIntegerField()
    move = models.SmallIntegerField()
    again = models.BooleanField()
    source = models.SmallIntegerField(choices=Source)
    firsts = models.SmallIntegerField()

    class Meta:
        abstract = True


KIND = ("position", "move", "again", "source", "firsts")


class Visit(Kind):
    """One game's move from one position. On SQLite the table is nothing but its primary key."""

    pk = models.CompositePrimaryKey(*KIND, "number")
    # The id of the IndexedGame. A foreign key would need an index as large as the table.
    number = models.IntegerField()

    def __str__(self) -> str:
        return f"Game {self.number} at {self.position}"


class VisitTotal(Kind):
    """The visits of one kind, counted. Only popular positions have totals, and they have all."""

    pk = models.CompositePrimaryKey(*KIND)
    games = models.IntegerField()

    def __str__(self) -> str:
        return f"{self.games} games at {self.position}"
