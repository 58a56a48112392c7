"""A throw-away site filled with rated games. Import this before anything of Django's.

It runs on SQLite, or on the PostgreSQL database that INAROW_TEST_POSTGRES names.
"""

import gc
import json
import os
import random
from datetime import timedelta

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from django.core.management import call_command  # noqa: E402
from django.db import connection, transaction  # noqa: E402

from games.models import Game, Seat, Variant  # noqa: E402
from games.models.game import new_game_id  # noqa: E402
from games.storage import bulk  # noqa: E402
from players.models import Player  # noqa: E402
from ratings.maths import elo  # noqa: E402
from ratings.services.results import reconcile  # noqa: E402
from web.time import now  # noqa: E402

CHUNK = 2000


def make_players(count):
    """`p0`, `p1`, ...: the even ones bots. Each has a hidden `.strength`."""
    call_command("migrate", verbosity=0)
    gc.freeze()  # as `inarow serve` does once it has started
    dice = random.Random(count)
    players = Player.objects.bulk_create(
        Player(name=f"p{n}", kind="human" if n % 2 else "bot") for n in range(count)
    )
    for player in players:
        player.strength = dice.gauss(0, 150)
    return players


def store_games(players, count, slug="gomoku", busy_share=0.0):
    """Games between random pairs; `busy_share` of them are the first player's. Gives their ids.

    They go through ratings and statistics like any other, but their moves are only filler.
    """
    dice, variant = random.Random(count), Variant.objects.get(slug=slug)
    start, ids = now() - timedelta(minutes=count), []
    game_defaults, seat_defaults = row_defaults(Game), row_defaults(Seat)
    for first in range(0, count, CHUNK):
        games, seats = [], []
        for number in range(first, min(first + CHUNK, count)):
            pair = dice.sample(players, 2)
            if dice.random() < busy_share and players[0] not in pair:
                pair[dice.randrange(2)] = players[0]
            at = connection.ops.adapt_datetimefield_value(start + timedelta(minutes=number))
            game, places = _game(dice, variant, pair)
            game |= {
                "id": new_game_id(),
                "variant_id": variant.pk,
                "created_at": at,
                "ended_at": at,
            }
            games.append(game_defaults | game)
            shared = {"game_id": game["id"], "variant_id": variant.pk, "started_at": at}
            for index, player in enumerate(pair):
                seat = {"index": index, "player_id": player.pk, "label": player.name}
                seat |= {"place": places[index], "symbol": "XO"[index], "starting_seat": index}
                seats.append(seat_defaults | shared | seat)
        with transaction.atomic():
            for model, rows in ((Game, games), (Seat, seats)):
                bulk.insert_dicts(model, rows)
            reconcile([game["id"] for game in games])
        ids += (game["id"] for game in games)
    if connection.vendor == "postgresql":
        connection.cursor().execute("ANALYZE")  # as autovacuum would have by now
    return ids


def _game(dice, variant, pair):
    wins = dice.random() < elo.expected_score(pair[0].strength - pair[1].strength + 40)
    winner = None if dice.random() < 0.1 else int(not wins)
    sides = (variant.height, variant.width)
    cell = [min(max(round(dice.gauss(side // 2, side / 7)), 0), side - 1) for side in sides]
    board = ["." * variant.width] * variant.height
    board[cell[0]] = ("." * cell[1] + "0").ljust(variant.width, ".")
    game = {
        "status": "finished",
        "rated": True,
        "winner": winner,
        "reason": "agreement" if winner is None else "resignation",
        "moves": json.dumps([cell] * (9 + int(dice.gammavariate(3, 6)))),
        "board": json.dumps(board),
        "used_ms": "[0, 0]",
    }
    return game, {None: (1, 1), 0: (1, 2), 1: (2, 1)}[winner]


def row_defaults(model):
    values = {f.column: f.get_default() for f in model._meta.concrete_fields if not f.primary_key}
    return {k: json.dumps(v) if isinstance(v, list | dict) else v for k, v in values.items()}
