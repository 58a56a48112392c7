"""Working out the draft of a rating list, and publishing it.

The keeper asks for a draft, a worker fills it in, and the keeper publishes just what they saw.
The draft of a club's list is asked for by the site, and published as soon as it is ready.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date, datetime, timedelta

from django.db.models import F, QuerySet

from games.models import Delivery
from games.storage import bulk
from players.models import Player
from ratings.maths import listing
from ratings.maths.listing import Figures, Inputs, Meeting, Start
from ratings.models.lists import Calculation, ListRow, Member, Publication, RatingList
from ratings.queries import list_games
from ratings.queries.list_games import Played
from ratings.queries.lists import DETAILS
from ratings.services import results
from ratings.services.lists import club_members, members
from ratings.services.lists.keeping import changing, locked, require_keeper
from web import time
from web.child import ChildFailed, run_in_child
from web.chunks import chunks
from web.jobs import enqueue
from web.refusals import Refusal

Status = Publication.Status

MOST_GAMES = 300_000
# A list often comes out some days before its date. A mistyped year would block all later lists.
MOST_DAYS_AHEAD = 31
TIME_LIMIT_SECONDS = 120
LEASE_MS = 180_000
_ROWS_PER_STEP = 1000


class _Replaced(Exception):
    """The draft has been discarded, or another worker has taken it over."""


def prepare(actor: Player, rating_list: RatingList, day: date) -> Publication:
    """Ask for the draft of the list as of the end of `day`, in place of any earlier draft."""
    require_keeper(actor, rating_list)
    if list_games.games_of(rating_list).count() > MOST_GAMES:
        detail = f"A list takes at most {MOST_GAMES:,} games. Choose fewer events."
        raise Refusal(400, "too_large", detail)
    with changing(actor, rating_list) as held:
        if fault := _fault_of(held, day):
            raise Refusal(400, "invalid_date", fault, field="date")
        draft = held.publications.create(date=day, method=held.method)
        enqueue("ratings.tasks.lists.work_out_list", draft.pk)
    return draft


def renew(rating_list: RatingList, sources: str) -> None:
    """Ask for a club's list anew, unless it was last worked out from these `sources`."""
    if sources == rating_list.sources:
        return
    too_large = list_games.games_of(rating_list).count() > MOST_GAMES
    with locked(rating_list.pk) as held:
        if sources == held.sources:
            return
        held.sources = sources
        held.save(update_fields=["sources"])
        held.publications.unpublished().delete()
        latest = held.publications.first()
        draft = held.publications.create(
            date=latest.date if latest else time.now().date(),
            method=held.method,
            status=Status.FAILED if too_large else Status.PREPARING,
        )
        enqueue("ratings.tasks.lists.work_out_list", draft.pk)


def _fault_of(rating_list: RatingList, day: date) -> str:
    if day > time.now().date() + timedelta(MOST_DAYS_AHEAD):
        return f"The date may lie at most {MOST_DAYS_AHEAD} days ahead."
    if (latest := rating_list.publications.first()) and day <= latest.date:
        return f"The list of {latest.date} is published and stays as it is. Choose a later date."
    if rating_list.counts_from and day < rating_list.counts_from:
        return f"This list counts games from {rating_list.counts_from}. Choose that day or later."
    return ""


def publish(actor: Player, publication: Publication) -> None:
    """Harmless to repeat."""
    require_keeper(actor, publication.rating_list)
    with locked(publication.rating_list_id) as rating_list:
        found = rating_list.publications.filter(pk=publication.pk)
        draft = found.filter(status=Status.DRAFT)
        if draft.filter(players=0).exists():
            detail = "The draft lists nobody. Import a starting list, or choose events with games."
            raise Refusal(409, "empty_list", detail)
        draft.update(status=Status.PUBLISHED, published_at=time.now())
        if not found.published().exists():
            detail = "This draft is not ready, or the list has changed since it was worked out."
            raise Refusal(409, "draft_not_ready", detail)


def drafts_due() -> QuerySet[Publication]:
    return Publication.objects.filter(status=Status.PREPARING, held_until_ms__lte=time.now_ms())


def work_out(publication_id: int) -> None:
    """Fill a draft in. Should this worker die, its lease runs out and the sweep starts another."""
    due = drafts_due().filter(pk=publication_id)
    draft = due.select_related("rating_list__keeper").first()
    claim = {"attempt": F("attempt") + 1, "held_until_ms": time.now_ms() + LEASE_MS}
    if draft is None or not due.filter(attempt=draft.attempt).update(**claim):
        return
    draft.attempt += 1
    try:
        with suppress(_Replaced):
            _fill(draft)
    except ChildFailed:
        _ours(draft).update(status=Status.FAILED)
        raise


def _ours(draft: Publication) -> QuerySet[Publication]:
    return Publication.objects.filter(pk=draft.pk, attempt=draft.attempt)


@contextmanager
def _step(draft: Publication) -> Iterator[RatingList]:
    """One short transaction, with the list locked and the draft still ours."""
    if not _ours(draft).exists():
        raise _Replaced  # The whole list may be gone.
    with locked(draft.rating_list_id) as rating_list:
        if not _ours(draft).exists():
            raise _Replaced
        yield rating_list


def _fill(draft: Publication) -> None:
    played = _games_for(draft)
    with _step(draft) as rating_list:
        draft.rows.all().delete()
        member_of = members.enrol(rating_list, {c for p in played for c in (p.first, p.second)})
        if rating_list.club_id:
            club_members.follow_club(rating_list)
    people = rating_list.members.select_related("player").order_by("pk").in_bulk()
    inputs = _inputs(draft, people, _meetings(draft, played, member_of))
    figures = run_in_child(listing.figures_for, inputs, timeout=TIME_LIMIT_SECONDS, lane="fit")
    for some in chunks(enumerate(figures, 1), _ROWS_PER_STEP):
        rows = [_row(draft, position, each, people[each.member_id]) for position, each in some]
        with _step(draft):
            bulk.insert_dicts(ListRow, rows)
    draft.players, draft.status = len(figures), Status.DRAFT
    with _step(draft):
        Calculation.objects.create(publication=draft, inputs=inputs)
        draft.save()
        if rating_list.club_id:
            _replace_latest(draft)


def _replace_latest(draft: Publication) -> None:
    """A club's list has one publication for each day of play, which readers never find missing."""
    published = draft.rating_list.publications.published()
    if not (draft.players or published.exists()):
        draft.delete()
        return
    published.filter(date=draft.date).delete()
    _ours(draft).update(status=Status.PUBLISHED, published_at=time.now())


def _games_for(draft: Publication) -> list[Played]:
    """The games within the list's dates. Those outside are counted on the draft."""
    rating_list = draft.rating_list
    # A result that was entered or corrected a moment ago may not have been counted yet.
    waiting = Delivery.objects.filter(
        subscriber="ratings", game__in=list_games.games_of(rating_list)
    )
    for game_ids in chunks(list(waiting.order_by("pk").values_list("game", flat=True)), 200):
        results.reconcile(game_ids)
    played = list_games.played_in(rating_list, _recorded_for(rating_list))
    first = rating_list.counts_from or date.min
    if rating_list.club_id and played:
        latest = rating_list.publications.published().first()
        draft.date = max(latest.date if latest else date.min, *(game.day for game in played))
    draft.earlier_games = sum(game.day < first for game in played)
    draft.later_games = sum(game.day > draft.date for game in played)
    return [game for game in played if first <= game.day <= draft.date]


def _recorded_for(rating_list: RatingList) -> list[tuple[datetime, Played]]:
    games = list_games.recorded_in(rating_list.club) if rating_list.club else []
    competitor = results.register(
        {player for game in games for player in (game.first, game.second)}
    )
    return [
        (at, Played(game, day, competitor[first], competitor[second], score, None))
        for game, day, at, first, second, score in games
    ]


def _meetings(draft: Publication, played: list[Played], member_of: dict[int, int]) -> list[Meeting]:
    """The games between members. How they differ from the last list's is noted on the draft."""
    last = Calculation.objects.filter(publication=_last_published(draft)).first()
    before = {m.game: m for m in Inputs.from_json(last.inputs).meetings} if last else {}
    meetings, events, unchanged = [], set(), 0
    for game in played:
        a, b = member_of[game.first], member_of[game.second]
        if a == b:
            continue
        # The lower id goes first, so that a game whose colours are put right stays the same game.
        result = (a, b, game.score) if a < b else (b, a, 1 - game.score)
        old = before.get(game.game)
        meetings.append(Meeting(game.day.toordinal(), *result, game.game, is_new=old is None))
        if old is None:
            events.add(game.event)
        else:
            unchanged += (old.first, old.second, old.score) == result
    draft.new_games = sum(meeting.is_new for meeting in meetings)
    draft.corrected_games = len(before) - unchanged
    draft.events = sorted(event for event in events if isinstance(event, str))
    draft.imported_events = sorted(event for event in events if isinstance(event, int))
    return meetings


def _inputs(draft: Publication, people: dict[int, Member], meetings: list[Meeting]) -> Inputs:
    rating_list, day = draft.rating_list, draft.date.toordinal()
    last_rows = ListRow.objects.filter(publication=_last_published(draft))
    previous = dict(last_rows.values_list("member", "rating"))
    playing = {member for meeting in meetings for member in (meeting.first, meeting.second)}
    starts = [
        Start(
            pk,
            member.starting_rating,
            member.starting_games,
            previous.get(pk, member.starting_rating),
            member.omitted or bool(member.player and member.player.closed_at),
        )
        for pk, member in people.items()
        if pk in playing or member.starting_rating is not None
    ]
    first_day = min((meeting.day for meeting in meetings), default=day)
    return Inputs(
        method=rating_list.method,
        k=rating_list.k_factor,
        drift=rating_list.drift,
        initial_rating=rating_list.initial_rating,
        least_games=rating_list.least_games,
        first_day=rating_list.counts_from.toordinal() if rating_list.counts_from else first_day,
        day=day,
        starts=starts,
        meetings=meetings,
    )


def _last_published(draft: Publication) -> Publication | None:
    return draft.rating_list.publications.published().filter(date__lt=draft.date).first()


def _row(draft: Publication, position: int, figures: Figures, member: Member) -> dict[str, object]:
    return figures._asdict() | {
        **{field: member.detail(field) for field in DETAILS},
        "publication_id": draft.pk,
        "position": position,
        "player_id": member.player_id,
        "curve": json.dumps(figures.curve, separators=(",", ":")),
    }
