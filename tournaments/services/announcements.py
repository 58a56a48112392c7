"""An organiser's announcements to an event's entrants, or to a club's members."""

from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet

from players.models import Club, Player
from players.notifications import telling
from players.services.names import clean_line
from tournaments import store
from tournaments.models import Announcement, Entry, Tournament
from tournaments.models.announcement import LONGEST_ANNOUNCEMENT
from web.refusals import Refusal, bad_field, or_404
from web.time import now

MOST_TO_ONE_AUDIENCE = 10
MOST_BY_ONE_AUTHOR = 30
_COUNTED_FOR = timedelta(days=1)
# The same words again within this time are taken for a repeated request.
_REPEAT = timedelta(minutes=10)

Audience = Tournament | Club


@transaction.atomic
def announce(actor: Player, audience: Audience, text: str) -> Announcement:
    """Harmless to repeat."""
    _hold(actor, audience)
    # Any bot author can start a comparison, with someone else's bot in it.
    if isinstance(audience, Tournament) and audience.stage().rules.is_comparison:
        raise Refusal(409, "no_audience", "A comparison of two bots takes no announcements.")
    text = _clean(text)
    recent = audience.announcements.filter(created_at__gt=now() - _REPEAT)
    if repeated := recent.filter(author=actor, text=text).first():
        return repeated
    # Writing the author's row makes their announcements to different audiences take turns too.
    Player.objects.filter(pk=actor.pk).update(name=F("name"))
    _require_room(audience.announcements.all(), MOST_TO_ONE_AUDIENCE)
    _require_room(actor.announcements.all(), MOST_BY_ONE_AUTHOR)
    made = audience.announcements.create(author=actor, text=text)
    readers = sorted(set(_people_of(audience)) - {actor.pk})
    telling.tell("announcement", [telling.Told(reader, made.pk) for reader in readers])
    return made


@transaction.atomic
def take_back(actor: Player, audience: Audience, announcement_id: int) -> None:
    """It leaves the page and everyone's list, and is not mailed if it has not been yet."""
    _hold(actor, audience)
    found = audience.announcements.filter(pk=announcement_id).first()
    announcement = or_404(found, "There is no such announcement.")
    announcement.text = ""
    announcement.save(update_fields=["text"])
    telling.take_back(telling.about("announcement", announcement.pk))


def _hold(actor: Player, audience: Audience) -> None:
    if not audience.managed_by(actor):
        detail = "Only an event's organiser or a club's staff may make its announcements."
        raise Refusal(403, "not_the_organiser", detail)
    if isinstance(audience, Club):
        audience.hold()
    elif not store.lock(audience.pk):
        raise Refusal(404, "not_found", "This event no longer exists.")


def _clean(text: str) -> str:
    lines = text.strip().splitlines()
    length = len("\n".join(lines))
    if length > LONGEST_ANNOUNCEMENT:
        most = f"{LONGEST_ANNOUNCEMENT:,}"
        detail = f"An announcement has at most {most} characters; this one has {length:,}."
        raise bad_field("text", detail)
    cleaned = (clean_line(line, field="text", limit=LONGEST_ANNOUNCEMENT) for line in lines)
    if text := "\n".join(cleaned).strip():
        return text
    raise bad_field("text", "Write what you want to announce.")


def _require_room(made: QuerySet[Announcement], most: int) -> None:
    counted = made.filter(created_at__gt=now() - _COUNTED_FOR).order_by("-created_at")
    for oldest in counted[most - 1 : most]:
        wait = int((oldest.created_at + _COUNTED_FOR - now()).total_seconds()) + 1
        detail = (
            f"In 24 hours an event or a club takes {MOST_TO_ONE_AUDIENCE} announcements, and one "
            f"person can make {MOST_BY_ONE_AUTHOR}. Try again later."
        )
        raise Refusal(429, "too_many_announcements", detail, retry_after=wait)


def _people_of(audience: Audience) -> Iterable[int]:
    """For a bot, its owner."""
    if isinstance(audience, Club):
        players = Player.objects.filter(memberships__club=audience)
    else:
        entries = audience.entries.filter(status=Entry.Status.ACTIVE)
        teams = audience.entered_teams.filter(status=Entry.Status.ACTIVE)
        taking_part = Q(pk__in=entries.values("player")) | Q(pk__in=teams.values("captain"))
        players = Player.objects.filter(taking_part)
    return (owner or player for player, owner in players.values_list("pk", "owner"))
