"""All that the site holds about a person and their bots, as one JSON document."""

import json
from collections.abc import Iterator
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import F
from django.http import StreamingHttpResponse

from clubs.queries import games as recorded
from games.models import Seat
from games.queries.access import seen_from_seat
from games.storage import store
from hosting.queries.files import exported_logs, exported_submissions
from players.models import Identity, Player
from players.models.player import AFFILIATION
from players.notifications import preferences
from players.services.tokens import tokens_of
from ratings.queries import ledger, lists
from study.queries import puzzles
from tournaments.models import Enrolment, PastCategories
from web import time
from web.chunks import chunks

_GAMES_AT_ONCE = 200
_FIELDS = (
    *("name", "kind", "display_name", "email", "email_confirmed", "is_organiser", "time_zone"),
    *("listed", "version", "max_games", "procedures", "created_at", "last_login"),
    *("is_junior", "chosen_alias", "language", "browser_language", *AFFILIATION),
)


def download(player: Player) -> StreamingHttpResponse:
    """Streamed, as a busy bot's games do not fit in memory."""
    headers = {
        "Content-Disposition": f'attachment; filename="inarow-{player.name}.json"',
        "Cache-Control": "no-store",
    }
    return StreamingHttpResponse(_document(player), "application/json", headers=headers)


def _document(player: Player) -> Iterator[str]:
    yield f'{{"exported_at": {_json(time.now())}, "accounts": [\n'
    for number, account in enumerate([player, *player.bots.filter(closed_at=None).order_by("pk")]):
        yield (",\n" if number else "") + _json(_account(account))[:-1] + ', "games": [\n'
        for batch, games in enumerate(_games(account)):
            yield (",\n" if batch else "") + ",\n".join(map(_json, games))
        yield "\n]"
        for name, rows in (("submissions", exported_submissions), ("logs", exported_logs)):
            yield f', "{name}": ['
            for index, row in enumerate(rows(account)):
                yield (",\n" if index else "") + _json(row)
            yield "]"
        yield "}"
    yield "\n]}\n"


def _account(player: Player) -> dict[str, Any]:
    entries = player.entries.order_by("created_at").values(
        "tournament", "alias", "seed", "status", "created_at", tournament_name=F("tournament__name")
    )
    enrolments = Enrolment.objects.filter(entry__player=player).order_by("pk")
    chosen = preferences.of(player)
    teams = player.entries.exclude(team=None).order_by("pk")
    organised = player.tournaments.order_by("created_at")
    return {
        **{field: getattr(player, field) for field in _FIELDS},
        "tokens": list(tokens_of(player).values(id=F("token_key"), created_at=F("created"))),
        "single_sign_on": list(
            Identity.objects.filter(player=player).values(
                "issuer", "subject", "email", "connected_at"
            )
        ),
        "keyholders": list(player.keyholders.values("since", name=F("holder__name"))),
        "notifications": list(
            player.notifications.order_by("pk").values(
                "kind", "subject", "values", "created_at", "read_at"
            )
        ),
        "announcements": list(
            player.announcements.shown().values("tournament", "club__slug", "text", "created_at")
        ),
        "notification_settings": {"mail": chosen.mail, "kinds": chosen.levels},
        "merges": list(
            player.merges.values(
                "status", "former_label", "former_email", name=F("duplicate__name")
            )
        ),
        "entries": list(entries),
        "past_categories": list(
            PastCategories.objects.filter(entry__player=player).values(
                "is_junior", "from_rosters", "by_club", tournament=F("entry__tournament")
            )
        ),
        "blocks": list(player.blocks.order_by("pk").values("created_at", name=F("blocked__name"))),
        "roster_rows": [
            {"tournament": tournament, "cells": dict(cells)}
            for tournament, cells in enrolments.values_list("entry__tournament", "cells")
        ],
        "tournaments_helped": list(player.events_helped.order_by("pk").values("id", "name")),
        "teams": list(teams.values("tournament", "board_order", name=F("team__name"))),
        "teams_captained": list(player.teams_captained.values("tournament", "name")),
        "team_reports": list(player.team_reports.values("team_match", "results", "created_at")),
        "tournaments_organised": list(organised.values("id", "name", "description", "status")),
        "series_organised": list(player.series.values("id", "name", "description")),
        "memberships": list(
            player.memberships.order_by("pk").values(
                *("role", "categories", "starting_rating", "joined_at"),
                club_name=F("club__name"),
                member_id=F("number"),
            )
        ),
        "club_applications": list(
            player.applications.values("kind", "role", "created_at", club_name=F("club__name"))
        ),
        "recorded_games": recorded.export_for(player),
        **ledger.export_for(player),
        **lists.export_for(player),
        **puzzles.export_for(player),
    }


def _games(player: Player) -> Iterator[list[dict[str, Any]]]:
    seats = Seat.objects.filter(player=player).order_by("started_at")
    # A dict, since one person holds several seats when a device is passed around.
    started = dict(seats.values_list("game", "started_at"))
    for ids in chunks(started, _GAMES_AT_ONCE):
        games = [seen_from_seat(game, player.pk) for game in store.load_many(ids)]
        yield [game.as_json() | {"started_at": started[game.id]} for game in games]


def _json(value: Any) -> str:
    return json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False)
