"""What a merge does with games and challenges."""

from collections.abc import Iterator

from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext as _

from games.models import Game, Seat
from games.models.actor import Actor
from games.models.block import Block
from games.queries import lobby
from games.services import reassigning
from games.services.lobby import challenges
from players.services.merge_parts import Part, Preview
from web.chunks import chunks

GAMES_AT_ONCE = 100


class Games(Part):
    def describe(self, preview: Preview) -> None:
        kept, duplicate = self.kept, self.duplicate
        between = reassigning.games_between(kept, duplicate)
        counted = self._seats().aggregate(
            games=Count("game", distinct=True),
            running=Count("game", filter=Q(game__status=Game.Status.PLAYING)),
            wins=Count("game", filter=Q(place=1, game__winner__isnull=False)),
            losses=Count("game", filter=Q(place__gt=1)),
        )
        preview.count("games", _("Games"), counted["games"])
        preview.count("wins", _("Games won"), counted["wins"])
        preview.count("losses", _("Games lost"), counted["losses"])
        if counted["running"]:
            detail = _("{name} is playing a game. Let it end first.")
            preview.refuse("running_game", detail.format(name=duplicate))
        elif between.filter(status=Game.Status.PLAYING).exists():
            detail = _(
                "A bot of one account is playing against the other. Let that game end first."
            )
            preview.refuse("running_game", detail)
        if own := reassigning.own_games(kept, duplicate):
            preview.count("own_games", _("Games against each other"), len(own))
            note = _(
                "Games against each other keep their results in events, "
                "but leave the ratings and statistics."
            )
            preview.notes.append(note)
        if lobby.involving(Actor(duplicate.pk)).exists():
            note = _("The open challenges of {name} are cancelled.")
            preview.notes.append(note.format(name=duplicate))

    def _seats(self) -> QuerySet[Seat]:
        return Seat.objects.filter(player=self.duplicate)

    def begin(self) -> None:
        challenges.forget_player(self.duplicate)

    def move(self) -> Iterator[None]:
        own = reassigning.own_games(self.kept, self.duplicate)
        played = self._seats().order_by("started_at").values_list("game", flat=True)
        for game_ids in chunks(dict.fromkeys([*played, *own]), GAMES_AT_ONCE):
            reassigning.reassign(game_ids, self.kept, self.duplicate, own)
            yield


class Blocks(Part):
    """All other blocks move, whether they are the duplicate's or against it."""

    def finish(self) -> None:
        both = [self.kept, self.duplicate]
        Block.objects.filter(player__in=both, blocked__in=both).delete()


PARTS = [Games, Blocks]
