"""Starting a game."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.conf import settings
from django.db import transaction
from django.db.models import Count
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games import rules
from games.models import Game, Seat, Variant
from games.models.clock import Clock
from games.models.game import new_game_id
from games.models.labels import GUEST, guest_label
from games.services import events, waiting
from games.services.play.turn import begin_turn
from games.storage import store
from games.storage.state import GameState, SeatState
from players import opponents
from players.likeness import Named, look, namesakes, told_apart
from players.models import Player
from players.services import managed_accounts
from web import time
from web.refusals import Refusal
from web.wording import number


@dataclass(frozen=True)
class Participant:
    """Whoever takes a seat: an account, or a guest known by a key in their browser's session."""

    player: Player | None = None
    guest_key: str = ""
    label: str = ""
    symbol: str = ""
    # A hosted event has the site's runner play the seat, and fixes which of a bot's versions.
    hosted: bool = False
    version: str = ""


def can_follow(variant: rules.Variant, player: Player) -> bool:
    """A bot has to say that it understands choices, and passes in the list of moves."""
    return player.procedures or player.kind != Player.Kind.BOT or not variant.has_choices


def require_able(variant: rules.Variant, players: Iterable[Player | None]) -> None:
    for player in players:
        if player and not can_follow(variant, player):
            if variant.procedure:
                cause = _(
                    "This variant has the {procedure} opening, "
                    "which the bot {name} has not said that it can follow."
                ).format(procedure=variant.procedure.label, name=player.name)
            else:
                cause = _(
                    "This variant has passing, "
                    "which the bot {name} has not said that it can follow."
                ).format(name=player.name)
            request = 'PATCH /api/v1/me/ {"procedures": true}'
            remedy = _("A bot says so with {request}.").format(request=request)
            raise Refusal(409, "procedure_not_supported", f"{cause} {remedy}")


def start_requested_game(
    by: Player, variant: Variant, players: Sequence[Player], clock: Clock | None, rated: bool
) -> GameState:
    """A game that starts without asking its players, so `by` must speak for all of them."""
    if not by.is_organiser:
        for player in players:
            if by.pk not in (player.pk, player.owner_id) and player.kind != Player.Kind.HOUSE:
                detail = (
                    f"You may seat only yourself, your own bots and house players, not "
                    f"{player.name}. Send a challenge instead: POST /api/v1/challenges/."
                )
                raise Refusal(403, "permission_denied", detail)
        if all(player.kind == Player.Kind.HOUSE for player in players):
            detail = "Take a seat yourself or give one to your bot."
            raise Refusal(403, "permission_denied", detail)
    if not opponents.may_meet(players):
        # Those who look after a junior choose their opponents, as they do in an event.
        juniors = {player.person_id for player in players if opponents.counts_as_junior(player)}
        if managed_accounts.managed_by(by).filter(pk__in=juniors).count() < len(juniors):
            opponents.require_may_meet(players)
    organiser_id = by.pk if by.is_organiser else None
    return start_game(variant, players, clock=clock, rated=rated, organiser_id=organiser_id, by=by)


def start_game(
    variant: Variant,
    participants: Sequence[Participant | Player],
    *,
    clock: Clock | None = None,
    rated: bool = False,
    organiser_id: int | None = None,
    comparison: bool = False,
    event: str = "",
    audience: str = "",
    opening: Sequence[Sequence[int]] = (),
    allow_undo: bool | None = None,
    by: Player | None = None,
) -> GameState:
    """A game of an event cannot be aborted, and by default allows no undo.

    `organiser_id` is the organiser of the game or its event. `comparison`: it tests two bots.
    """
    game = new_game(
        variant,
        participants,
        rated=rated,
        official=bool(organiser_id or event),
        event=event,
        audience=audience,
        organiser_id=organiser_id,
    )
    require_able(game.variant, (each.player for each in _seated(participants) if not each.hosted))
    if comparison and game.always_unrated == Game.Unrated.SAME_PERSON:
        game.unrated_reason = game.always_unrated = Game.Unrated.OWN_DUEL.value
    game.allow_undo = not event if allow_undo is None else allow_undo
    game.allow_abort = not event
    game.clock = clock
    if clock and clock.initial_ms:
        game.left_ms = [clock.initial_ms] * variant.seats
    position = _open(game.variant, opening)
    game.set_up(position)
    game.seq = game.opening_length = len(opening)
    with transaction.atomic():
        if not event:
            _check_room(game)
            if any(seat.hosted for seat in game.seats):
                events.hosted_game_asked.send(GameState)
        begin_turn(game, time.now_ms())
        store.insert(game, by.pk if by else None)
        store.append_moves(
            store.move_row(game.id, seq, move.seat, move.seat, move[1:])
            for seq, move in enumerate(position.moves)
        )
        events.announce(game, everyone=True)
        waiting.game_started(game)
    return game


def new_game(
    variant: Variant,
    participants: Sequence[Participant | Player],
    *,
    rated: bool,
    official: bool,
    event: str,
    audience: str,
    organiser_id: int | None = None,
) -> GameState:
    """An untimed game with an empty board, not yet stored."""
    seated = _seated(participants)
    if len(seated) != variant.seats:
        detail = f"{variant.slug} takes {variant.seats} players, not {len(seated)}."
        raise Refusal(400, "wrong_player_count", detail)
    unrated = _why_unrated(seated, rated, organiser_id, official=official)
    played = variant.rules
    # Players who choose between Black and White must be able to tell which is which.
    symbols = rules.DEFAULT_SYMBOLS if played.swaps else _symbols(seated)
    seats = [_seat(index, each, symbols[index]) for index, each in enumerate(seated)]
    _tell_apart(seats, seated)
    game = GameState(new_game_id(), variant.slug, played, None, seats, variant.pk)
    game.event, game.audience = event, audience
    game.unrated_reason = game.always_unrated = unrated
    game.board = ["." * variant.width] * variant.height
    game.used_ms = [0] * variant.seats
    return game


def _seated(participants: Sequence[Participant | Player]) -> list[Participant]:
    return [each if isinstance(each, Participant) else Participant(each) for each in participants]


def _why_unrated(
    participants: Sequence[Participant], rated: bool, organiser_id: int | None, *, official: bool
) -> str:
    """Why a game of these players cannot be rated, whatever its result; empty if it can."""
    players = [participant.player for participant in participants if participant.player]
    house = [player.pk for player in players if player.kind == Player.Kind.HOUSE]
    # The organiser's own accounts may meet each other, but no account may meet itself.
    people: list[int | str] = [
        player.pk if player.person_id == organiser_id else player.person_id
        for player in players
        if player.pk not in house
    ]
    people += [each.guest_key for each in participants if each.guest_key and not each.player]
    if len(set(people)) < len(people):
        return Game.Unrated.SAME_PERSON.value
    if not rated:
        return Game.Unrated.CASUAL.value
    if len(players) < len(participants):
        return Game.Unrated.GUEST.value
    if house and (not official or len(set(house)) < len(house)):
        return Game.Unrated.HOUSE.value
    return ""


def _seat(index: int, participant: Participant, symbol: str) -> SeatState:
    player = participant.player
    if player is None:
        return SeatState(index, participant.label or GUEST, symbol, participant.guest_key)
    seat = SeatState(index, participant.label or player.label, symbol, controller=player.controller)
    seat.player_id, seat.name, seat.kind = player.pk, player.name, player.kind
    seat.version = participant.version or player.hosted_version or player.version
    if participant.hosted:
        seat.controller = Player.Controller.HOST.value
    return seat


def _tell_apart(seats: list[SeatState], participants: Sequence[Participant]) -> None:
    """Tag each label that could be taken for another player's, as `players.likeness` says."""
    held = [(seat, each.player) for seat, each in zip(seats, participants, strict=True)]
    accounts = [(seat, player) for seat, player in held if player]
    # A listed player's tag would tell outsiders the name of an unlisted opponent.
    all_unlisted = not any(player.listed for _, player in accounts)
    alike = namesakes(
        {
            Named(player.pk, look(seat.label), player.name_look, player.listed or all_unlisted)
            for seat, player in accounts
        }
    )
    for seat, player in accounts:
        on_site = player.has_namesake and seat.label == player.label
        if told_apart(seat.label, player.name, on_site or player.pk in alike) != seat.label:
            # A stored label has 100 characters, of which the tag may need 44.
            seat.label = told_apart(seat.label[:56], player.name, True)


def _symbols(participants: Sequence[Participant]) -> list[str]:
    """Each seat's own choice, unless an earlier seat made it; otherwise one that is free."""
    chosen = [participant.symbol.strip()[:16] for participant in participants]
    symbols = [symbol if symbol not in chosen[:seat] else "" for seat, symbol in enumerate(chosen)]
    for seat, symbol in enumerate(symbols):
        if not symbol:
            usual = (rules.DEFAULT_SYMBOLS[seat], *rules.DEFAULT_SYMBOLS)
            symbols[seat] = next(free for free in usual if free not in symbols)
    return symbols


def _open(variant: rules.Variant, opening: Sequence[Sequence[int]]) -> rules.Game:
    if opening and variant.procedure:
        detail = f"The players make a {variant.procedure.label} opening themselves. Set none."
        raise Refusal(400, "invalid_opening", detail)
    try:
        position = rules.Game.replay(variant, opening)
    except rules.IllegalMove as error:
        raise Refusal(400, "invalid_opening", f"The opening cannot be played: {error}") from None
    if position.outcome:
        raise Refusal(400, "invalid_opening", "The opening already ends the game.")
    return position


def _check_room(game: GameState) -> None:
    limit = settings.MAX_OPEN_GAMES
    names = {seat.player_id: seat.label for seat in game.seats if not seat.played_by_house}
    running = Seat.objects.filter(active=True).order_by()
    distinct_games = Count("game", distinct=True)  # one player may hold several seats of a game
    counts = running.filter(player__in=names).values_list("player").annotate(n=distinct_games)
    full = [names[player_id] for player_id, count in counts if count >= limit]
    for key, label in {seat.guest_key: seat.label for seat in game.seats if seat.guest_key}.items():
        if running.filter(guest_key=key).aggregate(n=distinct_games)["n"] >= limit:
            full.append(guest_label(label))
    if full:
        detail = ngettext(
            "{name} already has {count} running game, the limit. End some first.",
            "{name} already has {count} running games, the limit. End some first.",
            limit,
        ).format(name=full[0], count=number(limit))
        raise Refusal(409, "too_many_games", detail)
