"""What a game stores and exports is English, whatever the language in which it is shown."""

import re

import pytest
from django.utils import translation
from django.utils.translation import trans_real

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

pytestmark = pytest.mark.django_db
GUEST = "a-guests-key"


@pytest.fixture
def bracketed(monkeypatch):
    """Russian that puts every message in brackets, so that no catalogue is needed."""
    russian = trans_real.translation("ru")
    monkeypatch.setattr(russian, "gettext", lambda message: "«" + message.split("\x04")[-1] + "»")
    with translation.override("ru"):
        yield


def start(*participants, slug="gomoku"):
    return start_game(Variant.objects.get(slug=slug), participants)


def test_the_sites_names_are_stored_in_english_and_shown_translated(bracketed):
    house = Player.objects.get(name="house-easy")
    for seat in (Participant(house), Participant(house, label=house.label)):
        game = store.load(start(Participant(guest_key=GUEST), seat).id)
        stored = Seat.objects.filter(game=game.id).values_list("label", flat=True)
        assert list(stored) == ["Guest", "Computer (easy)"]
        assert wording.names(game) == ["«Guest»", "«Computer (easy)»"]


def test_peoples_own_names_are_not_translated(bracketed, make_player):
    ada = make_player("ada")
    game = start(Participant(ada, label="Guest"), Participant(guest_key=GUEST, label="Draw"))
    assert wording.names(game) == ["Guest", "Draw"]


def test_a_built_in_variant_is_translated_until_it_is_renamed(bracketed):
    renju = Variant.objects.get(slug="renju")
    assert str(renju) == "«Renju»"
    renju.name = "Gomoku"
    assert str(renju) == "Gomoku"


def test_records_name_a_procedure_in_english(bracketed):
    variant = BUILT_IN["renju-soosyrv"]
    assert variant.procedure.label == "«Soosyrv-8»"
    assert rule_name(variant) == "renju Soosyrv-8"


def test_every_level_has_its_names():
    for name, level in LEVELS.items():
        assert Player.objects.get(name=name).display_name == f"Computer ({level.title.lower()})"


def test_a_russian_page_keeps_its_data_and_coordinates(client):
    game = start(Participant(guest_key=GUEST), Participant(guest_key=GUEST))
    for seq, cell in enumerate([(7, 7), (6, 7), (5, 7)]):
        moves.play_move(game.id, Actor(guest_key=GUEST), seq, *cell)
    russian, english = (
        client.get(f"/games/{game.id}/", headers={"Accept-Language": language}).text
        for language in ("ru", "en")
    )
    board = re.compile(r'<svg class="board .*?</svg>', re.S)
    assert board.search(russian)[0] == board.search(english)[0]
    # The script compares this with what the socket sends.
    assert '"opening": {"code": "D1", "name": "Kansei"}' in russian
