"""No table is forgotten, whichever app adds it."""

from django.apps import apps

from config.account_data import departure
from config.account_data.merging import asking
from players.models import Player
from tests.guards.world import World
from tests.tournaments.events import assert_verifies
from tournaments.models import Tournament
from tournaments.services.advancing import lifecycle
from tournaments.services.rights import SYSTEM

KEYS = {
    f"{model._meta.label}.{field.name}": field
    for model in apps.get_models(include_auto_created=True)
    for field in model._meta.concrete_fields
    if field.related_model is Player
}
# A merge deletes the duplicate's row where the kept account has its twin. That is right for these.
TWIN_IS_DELETED = {
    "clubs.Application.player",
    "games.Block.blocked",
    "games.Block.player",
    "games.Viewer.player",
    "players.Notification.player",
    "study.Attempt.player",
    "tournaments.Tournament_helpers.player",
}
HAS_A_PART = {
    "players.Identity.player",
    "players.Membership.player",
    "players.Merge.duplicate",
    "players.Preferences.player",
    "ratings.Competitor.player",
    "ratings.Member.player",
    "study.PuzzleResult.player",
    "tournaments.Booking.player",
    "tournaments.Entry.player",
}
ONLY_FOR_BOTS = {"hosting.Submission.player"}


def is_in_a_unique_key(field):
    meta = field.model._meta
    together = [*meta.unique_together, *(getattr(each, "fields", ()) for each in meta.constraints)]
    return field.unique or any(field.name in fields for fields in together)


def test_someone_has_decided_what_becomes_of_each_row_that_an_account_has_only_once():
    unique = {name for name, field in KEYS.items() if is_in_a_unique_key(field)}
    assert unique == TWIN_IS_DELETED | HAS_A_PART | ONLY_FOR_BOTS


def referring_to(player):
    rows = {
        name: key.model._base_manager.filter(**{key.name: player}) for name, key in KEYS.items()
    }
    return {name for name in rows if rows[name].exists()}


def test_nothing_is_left_pointing_at_an_account_that_had_one_of_everything(
    settle, now, make_player
):
    World(settle)
    root = make_player("root", organiser=True, is_superuser=True)
    for event in Tournament.objects.filter(status__in=Tournament.LIVE):
        lifecycle.cancel(SYSTEM, event)
    had = set()
    for name in "ada", "olga", "hana":
        duplicate = Player.objects.get(name=name)
        kept = make_player(organiser=duplicate.is_organiser)
        departure.leave_games(duplicate, "resignation")
        settle()
        had |= referring_to(duplicate)
        asking.ask(root, kept, duplicate, asking.preview(root, kept, duplicate).fingerprint)
        settle()
        assert referring_to(duplicate) <= {"players.Merge.duplicate", "ratings.Competitor.player"}
    assert len(had) > len(KEYS) / 2
    assert_verifies()
