"""What a merge does with ratings and rating lists.

Ratings and statistics follow by themselves, as they do after a correction: see `games_reassigned`.
"""

from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from games.services import reassigning
from players.services.merge_parts import Forecast, Part, Preview, fill_blanks
from ratings.maths import replaying
from ratings.models import Change, Competitor, Pool, Rating, Result
from ratings.models.lists import ListRow, Member, RatingList
from ratings.queries.lists import DETAILS
from ratings.services import editions
from ratings.services.lists.keeping import discard_draft, locked

# A preview replays this many games at most, in all variants together.
MOST_REPLAYED = 10_000


class Ratings(Part):
    def forecasts(self) -> list[Forecast]:
        rated = Rating.objects.current().select_related("pool__variant").order_by("pool")
        kept = {each.pool_id: each for each in rated.filter(competitor__player=self.kept)}
        own = set(reassigning.own_games(self.kept, self.duplicate))
        found, allowance = [], MOST_REPLAYED
        for moving in rated.filter(competitor__player=self.duplicate):
            pool, staying, after = moving.pool, kept.get(moving.pool_id), None
            both = [each.competitor_id for each in (staying, moving) if each]
            first = _first_position(pool, moving.competitor_id, own)
            if (games := pool.last_position - first + 1) <= allowance and _is_certain(pool, both):
                after, allowance = _rating_as_one(pool, first, both, own), allowance - games
            before = staying.rating if staying else None, moving.rating
            found.append(Forecast(pool.variant.slug, str(pool.variant), *before, after))
        return found

    def left_behind(self) -> list[QuerySet[Any]]:
        """It has no results any more, but a replay that is under way may still write its rows."""
        return [Competitor.objects.filter(player=self.duplicate)]


def _first_position(pool: Pool, competitor: int, own: set[str]) -> int:
    """Where the pool's ledger would begin to differ."""
    if own:
        return 1  # Two bots may have met before either person played.
    changes = Change.objects.current().filter(pool=pool, competitor=competitor)
    return changes.order_by("position").values_list("position", flat=True).first() or 1


def _is_certain(pool: Pool, competitors: list[int]) -> bool:
    """If both accounts have played bots, a game of one may turn out to repeat one of the other."""
    against_bots = Result.objects.filter(pool=pool, rated=True, game__digest__isnull=False)
    have_played = sum(against_bots.filter(competitor=each).exists() for each in competitors)
    return have_played < 2 and not pool.needs_replay


def _rating_as_one(pool: Pool, first: int, competitors: list[int], own: set[str]) -> float:
    one = competitors[0]
    entries = [
        (position, game, k, [[one if c in competitors else c, place] for c, place in seats], "")
        for position, game, k, seats, _rest in editions.read_entries(
            pool, first, pool.last_position
        )
        if game not in own
    ]
    states = editions.states_before(pool, first, replaying.competitors_in(entries) | {one})
    replaying.apply(entries, states)
    return states.get(one, replaying.RatingState()).rating


class RatingLists(Part):
    """A published row keeps its name and figures. The next publication has the person once."""

    def describe(self, preview: Preview) -> None:
        members = Member.objects.filter(player=self.duplicate).select_related("rating_list")
        readable = set(RatingList.objects.visible_to(preview.viewer))
        lists = [member.rating_list for member in members.order_by("rating_list_id")]
        names = (each.name if each in readable else _("A private list") for each in lists)
        preview.name("rating_lists", _("Rating lists"), names)
        if lists:
            preview.notes.append(
                _("Published rating lists stay as they are. A draft has to be worked out again.")
            )

    def finish(self) -> None:
        members = Member.objects.filter(player=self.duplicate)
        for list_id in members.order_by("rating_list_id").values_list("rating_list", flat=True):
            with locked(list_id) as rating_list:
                discard_draft(rating_list)
                for member in members.filter(rating_list=rating_list):
                    self._move(member, rating_list.members.filter(player=self.kept).first())

    def _move(self, moving: Member, staying: Member | None) -> None:
        if staying is None:
            Member.objects.filter(pk=moving.pk).update(player=self.kept)
            return
        # The next list counts its change from the member's last published row.
        if moving.rows.exists() and not staying.rows.exists():
            moving, staying = staying, moving
        fill_blanks(staying, moving, DETAILS)
        if staying.starting_rating is None:
            staying.starting_rating = moving.starting_rating
            staying.starting_games = moving.starting_games
        staying.imported_names += moving.imported_names
        staying.omitted |= moving.omitted
        staying.player = self.kept
        # The rows lose their member's account, by which they are hidden and erased along with it.
        if ListRow.objects.filter(member=moving).update(player=self.kept):
            Member(pk=moving.pk, rating_list_id=moving.rating_list_id).save(force_update=True)
        else:
            moving.delete()
        staying.save()


PARTS = [Ratings, RatingLists]
