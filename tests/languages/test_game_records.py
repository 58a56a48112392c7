"""What a game stores and exports is English, whatever the language in which it is shown."""

import pytest
from django.utils import translation

from config.account_data import closing
from games.house import LEVELS
from games.models import Seat, Variant
from games.models.actor import Actor
from games.queries import wording
from games.records.rule_names import rule_name
from games.rules import BUILT_IN
from games.services.play import moves
from games.services.play.start import Participant, start_game
from games.storage import store
from players.models import Player
from tests.languages.pseudo import ASKS_FOR_PSEUDO, PSEUDO, accented

pytestmark = pytest.mark.django_db
GUEST = "a-guests-key"


@pytest.fixture
def in_pseudo(pseudo):
    with translation.override(PSEUDO):
        yield


def start(*participants, slug="gomoku"):
    return start_game(Variant.objects.get(slug=slug), participants)


def test_the_sites_names_are_stored_in_english_and_shown_translated(in_pseudo):
    house = Player.objects.get(name="house-easy")
    for seat in (Participant(house), Participant(house, label=house.label)):
        game = store.load(start(Participant(guest_key=GUEST), seat).id)
        stored = Seat.objects.filter(game=game.id).values_list("label", flat=True)
        assert list(stored) == ["Guest", "Computer (easy)"]
        assert wording.names(game) == [accented("Guest"), accented("Computer (easy)")]


def test_only_shown_labels_of_names_that_the_site_made_are_translated(in_pseudo, make_player):
    house = Player.objects.get(name="house-easy")
    person = make_player(display_name="Closed account")
    hidden, closed = make_player(listed=False), make_player()
    closing.close_account(closed, closed.name)
    closed.refresh_from_db()
    assert (house.label, house.shown_label) == ("Computer (easy)", accented("Computer (easy)"))
    assert (closed.label, closed.plain_label) == ("Closed account", accented("Closed account"))
    assert hidden.shown_label == accented(f"Unlisted player {hidden.pk}")
    assert person.shown_label == "Closed account"


def test_peoples_own_names_are_not_translated(in_pseudo, make_player):
    ada = make_player("ada")
    game = start(Participant(ada, label="Guest"), Participant(guest_key=GUEST, label="Draw"))
    assert wording.names(game) == ["Guest", "Draw"]


def test_a_built_in_variant_is_translated_until_it_is_renamed(in_pseudo):
    renju = Variant.objects.get(slug="renju")
    assert str(renju) == accented("Renju")
    renju.name = "Gomoku"
    assert str(renju) == "Gomoku"


def test_records_name_a_procedure_in_english(in_pseudo):
    variant = BUILT_IN["renju-soosyrv"]
    assert variant.procedure.label == accented("Soosyrv-8")
    assert rule_name(variant) == "renju Soosyrv-8"


def test_every_level_has_its_names():
    for name, level in LEVELS.items():
        assert Player.objects.get(name=name).display_name == f"Computer ({level.title.lower()})"


def test_a_page_gives_its_script_the_openings_english_name(client, pseudo):
    game = start(Participant(guest_key=GUEST), Participant(guest_key=GUEST))
    for seq, cell in enumerate([(7, 7), (6, 7), (5, 7)]):
        moves.play_move(game.id, Actor(guest_key=GUEST), seq, *cell)
    page = client.get(f"/games/{game.id}/", headers=ASKS_FOR_PSEUDO).text
    # The script compares this with what the socket sends.
    assert '"opening": {"code": "D1", "name": "Kansei"}' in page
