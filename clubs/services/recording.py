"""Recording a game, and confirming, declining, correcting or voiding it.

Staff are trusted with any result, and a helper with other people's. Any other report is a player's
own, and waits for their opponent.
"""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import Any

from django.db.models import Max, Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubs.models import GameNote, RecordedGame
from clubs.models.recorded_game import Result
from clubs.services import rating_list, rights
from games import alerts
from games.models.actor import Actor
from players.models import Club, Player
from players.notifications import telling
from web import time
from web.refusals import Refusal, bad_field

Status, Kind = RecordedGame.Status, GameNote.Kind

MOST_PENDING = 20
EARLIEST_DAY = date(2000, 1, 1)
_FACTS = ("first", "second", "result", "played_on")


def today() -> date:
    """In the zone of whoever made the request."""
    return timezone.localdate(time.now())


def record_game(
    actor: Player,
    club: Club,
    first: Player,
    second: Player,
    result: str,
    *,
    played_on: date | None = None,
    key: str = "",
) -> RecordedGame:
    """A report of a game that is already waiting for the actor's word confirms that one.

    Two people may play several games in an evening, so only the same `key` makes a repeat.
    """
    game = RecordedGame(club=club, first=first, second=second, result=result, recorded_by=actor)
    game.played_on = played_on or today()
    asked = repr((key, actor.pk, club.pk, first.pk, second.pk, str(result), played_on))
    request = hashlib.sha256(asked.encode()).hexdigest() if key else None
    with rights.locked(club):
        trusted = _is_trusted(actor, game)
        if not trusted:
            rights.require_member(actor, club)
            if actor not in (first, second):
                detail = _("Record only your own games. Staff and helpers record other people's.")
                raise Refusal(403, "not_a_player", detail)
        if request and (earlier := club.recorded_games.filter(notes__request=request).first()):
            return earlier
        _check(game, [first, second])
        pending = club.recorded_games.filter(status=Status.PENDING)
        same_day = pending.filter(played_on=game.played_on).order_by("number")
        for waiting in same_day if trusted else same_day.filter(awaits=actor):
            if waiting.scores == game.scores:
                return _store(waiting, Status.COUNTED, actor, Kind.CONFIRMED, request)
        game.number = (club.recorded_games.aggregate(last=Max("number"))["last"] or 0) + 1
        if trusted:
            return _store(game, Status.COUNTED, actor, Kind.RECORDED, request)
        if pending.filter(recorded_by=actor).count() >= MOST_PENDING:
            detail = ngettext(
                "{count} of your games waits for confirmation. Withdraw it first.",
                "{count} of your games wait for confirmation. Withdraw one first.",
                MOST_PENDING,
            ).format(count=MOST_PENDING)
            raise Refusal(409, "too_many_pending", detail)
        game.awaits = second if actor == first else first
        return _store(game, Status.PENDING, actor, Kind.RECORDED, request)


def _is_trusted(actor: Player, game: RecordedGame) -> bool:
    plays = actor.pk in (game.first_id, game.second_id)
    return game.club.managed_by(actor) if plays else game.club.helped_by(actor)


def may_answer(actor: Player, game: RecordedGame) -> bool:
    """The opponent of whoever recorded it, or staff or a helper in their place."""
    return actor.pk in game.scores.keys() - {game.recorded_by_id} or _is_trusted(actor, game)


def may_correct(actor: Player, game: RecordedGame) -> bool:
    """Staff; and a helper, for other people's games that they recorded."""
    own = actor.pk == game.recorded_by_id
    return _is_trusted(actor, game) if own else game.club.managed_by(actor)


def may_void(actor: Player, game: RecordedGame) -> bool:
    """A player can also withdraw their report, until it is confirmed."""
    unconfirmed = actor.pk == game.recorded_by_id and game.status != Status.COUNTED
    return unconfirmed or may_correct(actor, game)


def confirm_game(actor: Player, game: RecordedGame) -> RecordedGame:
    return _answer(actor, game, Status.COUNTED, Kind.CONFIRMED)


def decline_game(actor: Player, game: RecordedGame) -> RecordedGame:
    return _answer(actor, game, Status.DECLINED, Kind.DECLINED)


def _answer(actor: Player, game: RecordedGame, status: str, kind: str) -> RecordedGame:
    with _held(game):
        if not may_answer(actor, game):
            raise Refusal(403, "not_the_opponent", _("The other player answers for this game."))
        if game.status == status:
            return game
        if game.status != Status.PENDING:
            detail = _("This game no longer waits for an answer. The club's staff can correct it.")
            raise Refusal(409, "already_answered", detail)
        return _store(game, status, actor, kind)


def correct_game(actor: Player, game: RecordedGame, **facts: Any) -> RecordedGame:
    """Set some of `first`, `second`, `result` and `played_on`. The game counts from then on."""
    with _held(game):
        if not may_correct(actor, game):
            raise Refusal(403, "not_club_staff", _("Only this club's staff correct a game."))
        changed = {name: facts[name] for name in _FACTS if name in facts}
        changed = {name: value for name, value in changed.items() if value != getattr(game, name)}
        if not changed and game.status == Status.COUNTED:
            return game
        before = game.scores
        for name, value in changed.items():
            setattr(game, name, value)
        if not _is_trusted(actor, game):
            detail = _("Void this game and record your own anew, for your opponent to confirm.")
            raise Refusal(403, "not_club_staff", detail)
        _check(game, [one for one in (game.first, game.second) if one.pk not in before])
        return _store(game, Status.COUNTED, actor, Kind.CORRECTED)


def void_game(actor: Player, game: RecordedGame) -> RecordedGame:
    with _held(game):
        if not may_void(actor, game):
            raise Refusal(403, "not_club_staff", _("Only this club's staff void a game."))
        if game.status == Status.VOIDED:
            return game
        return _store(game, Status.VOIDED, actor, Kind.VOIDED)


def void_pending(actor: Player, club: Club, leaver: Player) -> None:
    """For a member who leaves. The caller holds the club."""
    for game in club.recorded_games.filter(
        Q(first=leaver) | Q(second=leaver), status=Status.PENDING
    ):
        _store(game, Status.VOIDED, actor, Kind.VOIDED)


@contextmanager
def _held(game: RecordedGame) -> Iterator[None]:
    with rights.locked(game.club):
        game.refresh_from_db()
        yield


def _check(game: RecordedGame, newly_named: list[Player]) -> None:
    if game.result not in Result.values:
        raise bad_field("result", "The result is 1-0, 0-1 or draw.")
    if game.first_id == game.second_id:
        raise Refusal(400, "same_player", _("Name two different players."), field="second")
    if game.played_on > today():
        raise bad_field("played_on", _("That day has not come yet."))
    if game.played_on < EARLIEST_DAY:
        detail = _("Give a day in {year} or later.").format(year=EARLIEST_DAY.year)
        raise bad_field("played_on", detail)
    for player in newly_named:
        if not game.club.memberships.filter(player=player, player__is_active=True).exists():
            detail = _("{name} is not a member of the club.").format(name=player.shown_label)
            raise Refusal(400, "not_a_member", detail)


def _store(
    game: RecordedGame, status: str, actor: Player, kind: str, request: str | None = None
) -> RecordedGame:
    alerts.wake([Actor(game.awaits_id)])
    was, game.status = game.status, status
    if status != Status.PENDING:
        game.awaits = None
    game.save(force_insert=game._state.adding)
    facts = {name: getattr(game, name) for name in _FACTS}
    _tell(game, game.notes.create(kind=kind, by=actor, request=request, **facts), was)
    rating_list.ask_for_update(game.club)
    return game


def _tell(game: RecordedGame, note: GameNote, was: str) -> None:
    """`was` is the game's status before the note."""
    asked = telling.about("game_to_confirm", game.pk)
    if game.awaits_id:
        telling.tell("game_to_confirm", [telling.Told(game.awaits_id, game.pk, note.pk)])
    elif (was, note.kind) == (Status.PENDING, Kind.VOIDED):
        telling.take_back(asked)
    else:
        telling.mark_read(asked)
        if note.kind in (Kind.CORRECTED, Kind.VOIDED, Kind.DECLINED):
            others = game.scores.keys() - {note.by_id}
            told = [telling.Told(player, game.pk, note.pk) for player in others]
            telling.tell("club_correction", told, replace=True)
