"""The games of a match. Everything that tournaments asks of the games app goes through here."""

from collections.abc import Sequence

from django.db import connection
from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from games.models import Game, Seat
from games.models.clock import Clock
from games.services.play import clocks, leaving, rulings
from games.services.play.start import Participant, can_follow, new_game, start_game
from games.services.uptime import downtime
from games.storage import store as game_store
from games.storage.locking import lock_in_order
from games.storage.state import GameState
from players.models import Player
from tournaments import store
from tournaments.models import Entry, Match, MatchGame, Tournament, Venue
from tournaments.openings.lists import opening_for
from tournaments.queries.outcomes import starting_order
from tournaments.scoring.results import Result, from_order, parse


def clock_of(t: Tournament) -> Clock:
    return Clock(t.initial_ms, t.increment_ms, t.move_ms)


def can_seat(t: Tournament, entries: Sequence[Entry]) -> bool:
    """A bot may have turned procedures off since it entered, or have no submission ready."""
    if t.hosted:
        return all(entry.hosted_version != "" for entry in entries)
    rules = t.variant.rules
    return all(can_follow(rules, entry.player) for entry in entries)


def begin(t: Tournament, match: Match, entries: Sequence[Entry], number: int) -> None:
    """Start a game. The caller saves the match."""
    game = start_game(
        t.variant,
        _participants(t, entries, number, hosted=t.hosted),
        clock=clock_of(t),
        rated=t.rated,
        organiser_id=_organiser_id(t, match),
        comparison=match.stage.rules.is_comparison,
        event=t.pk,
        audience=t.audience,
        opening=opening_for(t.openings, match.round, number) if t.openings else (),
        allow_undo=t.allow_undo,
    )
    store.set_match_game(match, number, game.id)
    match.status, match.live_number = Match.Status.PLAYING, number


def hold_running(t: Tournament) -> None:
    """Lock the running games, before changing several of them in whatever order."""
    if connection.features.has_select_for_update and (running := _running(t)):
        if downtime.in_a_gap():  # The first change would give it back, with games already held.
            downtime.give_back()
        lock_in_order(Game.objects.filter(pk__in=running))


def rule(
    by: Player | None, t: Tournament, match: Match, number: int, text: str | None, note: str
) -> None:
    """Make a game say what the organiser ruled: amend or void it, or put one on record."""
    match_game = match.games.filter(number=number).first()
    result = None if text is None else parse(text, len(match.lineup))
    if result is None or not fits_a_game(result):
        void(match.games.filter(number=number, void=False), by, note)
        return
    # By starting seat, which stays with a player through a swap.
    places = starting_order([place or 2 for place in result.places], number)
    if match_game is None:
        _report(by, t, match, number, places, forfeit=result.forfeit)
    else:
        rulings.amend_game(match_game.game_id, places, forfeit=result.forfeit, by=by, note=note)
        match.games.filter(number=number).update(void=False)


def begin_relay(by: Player, t: Tournament, match: Match, number: int) -> GameState:
    """Start a game that the arbiter enters, and that holds no slots. The caller saves the match."""
    match.status, match.live_number = Match.Status.PLAYING, number
    return _report(by, t, match, number, None)


def _report(
    by: Player | None,
    t: Tournament,
    match: Match,
    number: int,
    places: Sequence[int] | None,
    *,
    forfeit: bool = False,
) -> GameState:
    game = rulings.report_game(
        t.variant,
        _participants(t, store.lineup_of(match), number),
        places,
        forfeit=forfeit,
        rated=t.rated,
        organiser_id=_organiser_id(t, match),
        event=t.pk,
        audience=t.audience,
        by=by,
    )
    store.set_match_game(match, number, game.id)
    return game


def unsaved_game(t: Tournament, match: Match, number: int) -> GameState:
    """The game as a hand-entered result or a relay would begin it."""
    return new_game(
        t.variant,
        _participants(t, store.lineup_of(match), number),
        rated=t.rated,
        official=True,
        event=t.pk,
        audience=t.audience,
        organiser_id=_organiser_id(t, match),
    )


def result_by_moves(game: GameState, number: int) -> Result | None:
    """What the moves alone make of game `number` of a match; None if they do not end it."""
    position = game.replay()
    if position.outcome is None:
        return None
    sides = starting_order(range(len(game.seats)), number)
    seated = [sides[seat] for seat in position.starting_seats]
    return from_order([position.places()[seated.index(side)] for side in range(len(sides))])


def how_moves_differ(match: Match, number: int, text: str | None) -> str:
    """How the moves that an arbiter entered end the game, if not as this played result says."""
    result = parse(text, len(match.lineup)) if text else None
    entered = match.games.filter(number=number, game__source=Game.Source.REPORTED)
    if result is None or result.forfeit or not (match_game := entered.first()):
        return ""
    shown = result_by_moves(game_store.load_many([match_game.game_id])[0], number)
    if shown is None or shown.winner == result.winner:
        return ""
    if shown.winner is None:
        return _("The moves of game {number} end in a draw.").format(number=number + 1)
    winner = store.lineup_of(match)[shown.winner]
    ending = _("The moves of game {number} end in a win for {name}.")
    return ending.format(number=number + 1, name=winner.label)


def fits_a_game(result: Result) -> bool:
    """A game cannot say which of three or more were absent, so such a result has no game."""
    return not (result.forfeit and len(result.places) > 2)


def would_be_rated(t: Tournament, match: Match, match_game: MatchGame | None) -> bool:
    """Whether ruling a played result on this game, or on a new one, would move ratings."""
    if match_game:
        game = match_game.game
        return not game.always_unrated and game.unrated_reason != Game.Unrated.REPEAT
    return not unsaved_game(t, match, 0).always_unrated


def void(match_games: QuerySet[MatchGame], by: Player | None = None, note: str = "") -> None:
    voided = dict(match_games.values_list("pk", "game"))
    for game_id in voided.values():
        rulings.amend_game(game_id, None, by=by, note=note)
    MatchGame.objects.filter(pk__in=voided).update(void=True)


def discard(match_ids: Sequence[int]) -> None:
    """Void these matches' games and detach them from the matches."""
    match_games = MatchGame.objects.filter(match__in=match_ids)
    void(match_games.filter(void=False), note="A correction took its match back.")
    match_games.delete()


def give_up(match: Match, entry: Entry, *, finish_first: bool = False) -> MatchGame:
    """Take a leaver out of the running game. Once they have moved, it is a resignation.

    A suspension is not the player's choice, so it is always a forfeit and changes no rating.
    """
    assert match.live_number is not None
    match_game = match.games.get(number=match.live_number)
    game = game_store.load(match_game.game_id)
    if game is not None and not finish_first:
        seat = [seat.player_id for seat in game.seats].index(entry.player_id)
        reason = "resignation" if game.has_moved(seat) and entry.player.is_active else "forfeit"
        leaving.remove_player(game.id, entry.player_id, reason)
    return _loaded(match_game.game_id)


def call_off(t: Tournament) -> list[MatchGame]:
    """Abort the running games. One that ended a moment ago keeps its result."""
    running = _running(t)
    for game_id in running:
        leaving.call_off(game_id)
    return list(map(_loaded, running))


def ended_unrecorded(t: Tournament) -> list[MatchGame]:
    """The games that have ended, but whose matches have yet to hear of it."""
    ended = Game.objects.filter(pk__in=_running(t)).exclude(status=Game.Status.PLAYING)
    return list(map(_loaded, ended.values_list("pk", flat=True)))


def forfeit_unbegun(t: Tournament, player_ids: Sequence[int], since_ms: int) -> None:
    """Forfeit these players' games that have waited for their first move since before then."""
    for player_id, game_id in Seat.objects.filter(
        player__in=player_ids,
        active=True,
        game__event=t.pk,
        game__mover=F("player"),
        game__deadline_ms__isnull=False,
        game__turn_started_ms__lt=since_ms,
    ).values_list("player", "game"):
        leaving.remove_no_show(game_id, player_id)


def pause(t: Tournament) -> None:
    for game_id in _running(t, [Venue.ONLINE]):
        clocks.pause(game_id)


def resume(t: Tournament) -> None:
    for game_id in _running(t, [Venue.ONLINE]):
        clocks.resume(game_id)


def _loaded(game_id: str) -> MatchGame:
    found = store.load_match_game(game_id)
    assert found is not None
    return found


def _running(t: Tournament, venues: Sequence[str] = Venue.values) -> list[str]:
    """In the order in which a batch of moves locks them."""
    playing = MatchGame.objects.filter(
        match__stage__tournament=t,
        match__status=Match.Status.PLAYING,
        match__venue__in=venues,
        number=F("match__live_number"),
    )
    return sorted(playing.values_list("game", flat=True))


def _organiser_id(t: Tournament, match: Match) -> int | None:
    """Any bot author may compare bots, but that does not give them an organiser's trust."""
    return (
        None if match.stage.rules.is_comparison and not t.organiser.is_organiser else t.organiser_id
    )


def _participants(
    t: Tournament, entries: Sequence[Entry], number: int, *, hosted: bool = False
) -> list[Participant]:
    """In a hosted game the runner plays the house too, with a search that no load can change."""
    return [
        Participant(
            entry.player.merged_into or entry.player,
            label=entry.seat_label(t),
            hosted=hosted and entry.player.kind != Player.Kind.HUMAN,
            version=entry.hosted_version or "",
        )
        for entry in starting_order(entries, number)
    ]
