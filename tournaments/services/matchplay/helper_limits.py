"""The results that a helper must leave to the organiser.

A helper writes down what happened at the boards, and can put a slip right. Whatever overrules
the site or the organiser, costs other players a match, or changes the helper's own result is a
ruling.
"""

from datetime import timedelta
from functools import cached_property

from django.db.models import Q

from players.models import Player
from tournaments.models import Match, Tournament, Venue
from tournaments.services import rights
from tournaments.services.matchplay.preview import Affected
from tournaments.services.rights import System
from web.refusals import Refusal
from web.time import now

# The last result ends an event, and a slip in it must still be open to the one who made it.
TIME_TO_CORRECT = timedelta(hours=24)


class HelperLimits:
    """They bind nobody who manages the event. Any number of matches cost the same few queries."""

    def __init__(self, actor: Player | System, t: Tournament) -> None:
        self._t = t
        self._helper = None if rights.manages(actor, t) else rights.account_of(actor)

    def why_closed(self, match: Match) -> str:
        """Why the actor can enter no result at all in this match; empty if they can."""
        t = self._t
        if self._helper is None:
            return ""
        long_over = t.finished_at is not None and now() - t.finished_at > TIME_TO_CORRECT
        if t.status == Tournament.Status.CANCELLED or long_over:
            return "This event is over, so only the organiser can change a result."
        if match.venue == Venue.ONLINE and match.begun and match.pk not in self._entered_by_hand:
            return "This match is played online, so only the organiser can overrule it."
        if match.walkover:
            return "This is a walkover after a withdrawal, so only the organiser can change it."
        if match.pk in self._ruled:
            return "The organiser has corrected this result, and only they can change it again."
        if self._own_entries.intersection(match.lineup):
            if t.teams:
                return "This is your own team's match. Its captains report and confirm the result."
            # A club's helpers play too, and the round could not end without their own result.
            if match.outcome:
                return "This is your own match. Another helper or the organiser corrects it."
        return ""

    def require(self, match: Match) -> None:
        if why := self.why_closed(match):
            raise Refusal(403, "not_the_organiser", why)

    def require_no_loss(self, voided: list[Affected]) -> None:
        if self._helper and voided:
            names = "; ".join(map(str, voided[:20]))
            detail = f"This would void {names}. Only the organiser can make that correction."
            raise Refusal(403, "not_the_organiser", detail)

    @cached_property
    def _own_entries(self) -> set[int]:
        if self._helper is None:
            return set()
        own = Q(player=self._helper) | Q(player__owner=self._helper)
        if self._t.teams:
            own |= Q(team__captain=self._helper) | Q(team__members__player=self._helper)
        return set(self._t.entries.filter(own).values_list("pk", flat=True))

    @cached_property
    def _entered_by_hand(self) -> set[int | None]:
        """Matches of an online event that a person scored, and in which nobody played online."""
        entered = self._t.log.filter(kind="result").exclude(match__games__game__source="played")
        return set(entered.values_list("match", flat=True))

    @cached_property
    def _ruled(self) -> set[int | None]:
        corrections = self._t.log.filter(action="corrected").select_related("actor")
        by_actor = [(line.actor, line.match_id) for line in corrections]
        actors = {actor for actor, _ in by_actor if actor}
        managers = {actor for actor in actors if self._t.managed_by(actor)}
        return {match for actor, match in by_actor if actor in managers and match}
