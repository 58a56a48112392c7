"""What an event stores, caches and exports is the same whichever language its reader has."""

import re
from datetime import UTC, datetime
from functools import partial
from io import BytesIO
from unittest.mock import Mock
from zipfile import ZipFile
from zoneinfo import ZoneInfo

import pytest
from django.contrib.auth.models import AnonymousUser
from django.utils import translation
from django.utils.translation import trans_real

from games.models import Variant
from games.rules import BUILT_IN
from games.rules.words import numeral
from players.models import Player
from tests.languages.english import english_in_text
from tests.languages.pseudo import ACCENTED, PSEUDO, accented
from tests.notifications.conftest import in_hours
from tests.tournaments.conftest import event  # noqa: F401
from tournaments import log_wording, times
from tournaments.exports import files
from tournaments.exports.calendar import calendar_of
from tournaments.exports.season import export_series
from tournaments.formats.duel.starting import start_duel
from tournaments.models import LogEntry, Series
from tournaments.openings.lists import BadOpenings, read_openings
from tournaments.queries.season.categories import JUNIOR
from tournaments.queries.shared_standings import shared_standings
from tournaments.scoring.scoresheet import Meeting, Scoresheet
from tournaments.scoring.tiebreaks import ordering
from tournaments.scoring.tiebreaks.catalogue import TIEBREAKS
from tournaments.scoring.tiebreaks.terms import Scores
from tournaments.services.entrants import withdrawals
from tournaments.services.planning import privacy, setup
from tournaments.templatetags.tournament_tags import player_events

pytestmark = pytest.mark.usefixtures("pseudo")


@pytest.fixture
def cup(event):  # noqa: F811
    """A finished Swiss, which one player left and another is hidden in."""
    cup = event(4, [{"format": "swiss", "rounds": 2}]).start()
    cup.play_out(rounds=1)
    withdrawals.withdraw(cup.organiser, cup.model, cup.player("p4"))
    cup.settle()
    cup.play_out()
    Player.objects.filter(name="p3").update(listed=False)
    return cup.model


def in_each_language(make, languages=(PSEUDO, "en")):
    found = []
    for language in languages:
        files._made_once.cache_clear()
        with translation.override(language):
            found.append(make())
    return found


def test_every_file_is_the_same_in_every_language(cup):
    series = Series.objects.create(name="Season", organiser=cup.organiser)
    series.tournaments.add(cup)
    visitor = AnonymousUser()

    def downloads():
        made = [files.export(cup, "grades", "csv", stage=None, viewer=cup.organiser)]
        for report in ("standings", "results", "prizes", "swiss"):
            for kind in files.REPORTS[report]:
                made.append(files.export(cup, report, kind, stage=None, viewer=visitor))
        for cut in (None, JUNIOR):
            made.append(export_series(series, "standings", "csv", category=cut, viewer=visitor))
        return [(name, contents(name, content)) for name, _, content in made]

    # Russian for its decimal comma.
    stand_in, russian, english = in_each_language(downloads, (PSEUDO, "ru", "en"))
    assert stand_in == russian == english
    assert b"Withdrawn" in dict(russian)["cup-standings.csv"]


def contents(name, content):
    """A workbook also holds the time at which it was written."""
    if not name.endswith(".xlsx"):
        return content
    with ZipFile(BytesIO(content)) as book:
        return {part: book.read(part) for part in book.namelist() if part != "docProps/core.xml"}


def test_shared_standings_keep_no_words_of_their_first_reader(cup):
    def notes():
        return [row.note for row in shared_standings(cup) if row.note]

    assert in_each_language(notes) == [[accented("Withdrawn")], ["Withdrawn"]]


def test_a_table_words_no_tie_break_until_it_is_explained(monkeypatch):
    catalogue = trans_real.translation(PSEUDO)
    monkeypatch.setattr(catalogue, "gettext", Mock(wraps=catalogue.gettext))
    meetings = [Meeting(1, 1, 2, "draw"), Meeting(1, 3, 4, "1-0 forfeit")]
    scores = Scores(Scoresheet([1, 2, 3, 4], meetings, total_rounds=1), dummy_opponents=True)
    with translation.override(PSEUDO):
        ordering.figures_of(scores, ["direct_encounter", *TIEBREAKS])
        catalogue.gettext.assert_not_called()
        for each in ordering.explain(scores, list(TIEBREAKS), 1):
            texts = [each.label, each.description, *(term.note for term in each.terms)]
            assert all(map(ACCENTED.search, texts)), texts


def test_a_calendar_is_in_its_owners_language_whoever_fetches_it(event, now):  # noqa: F811
    cup = event(2, "round_robin").start()
    cup.do("times", round=1, due_at=in_hours(5))
    Player.objects.filter(name="p1").update(language=PSEUDO)
    assert ACCENTED.search(calendar_of(cup.player("p1")).decode())
    with translation.override(PSEUDO):
        english = calendar_of(cup.player("p2")).decode()
    assert "Due: Cup: Round 1 against p1" in english and not ACCENTED.search(english)


def test_a_duel_is_stored_under_an_english_name(make_player, settle):
    owner = make_player("ada")
    old, new = (Player.objects.create(name=name, kind="bot", owner=owner) for name in ("v1", "v2"))
    with translation.override(PSEUDO):
        duel = start_duel(owner, new, old, Variant.objects.get(slug="tictactoe"), openings="b2")
        assert duel.name == "v2 against v1"
        assert duel.shown_name == f"v2 {accented('against')} v1"
        privacy.rename_comparisons(new)
        duel.refresh_from_db()
        assert (duel.name, duel.shown_name) == ("Duel", accented("Duel"))


def test_a_profile_names_its_duels_without_a_query_each(make_player, django_assert_num_queries):
    owner = make_player("ada")
    old, new = (Player.objects.create(name=name, kind="bot", owner=owner) for name in ("v1", "v2"))
    start_duel(owner, new, old, Variant.objects.get(slug="tictactoe"), openings="b2")
    [(entry, _place)] = player_events({"request": Mock(user=owner)}, new)["entries"]
    with translation.override(PSEUDO), django_assert_num_queries(0):
        assert ACCENTED.search(entry.tournament.shown_name)


@pytest.mark.parametrize("name", ["Tallinn against Tartu", "Duel"])
def test_an_organisers_name_for_an_event_is_not_translated(event, name):  # noqa: F811
    cup = event(2, "round_robin").model
    cup.name = name
    with translation.override(PSEUDO):
        assert cup.shown_name == name


@pytest.mark.parametrize("line", ["z99", "0,0, 1", "0,0, 1,?"])
def test_a_fault_in_a_duels_openings_is_translated(line):
    with translation.override(PSEUDO), pytest.raises(BadOpenings) as refused:
        read_openings(line, BUILT_IN["gomoku"])
    assert not re.search("[a-z]{3}", str(refused.value))


def test_every_setting_that_the_log_can_name_is_translated():
    for setting in (*setup.EDITABLE_WHILE_RUNNING, "teams", "stages"):
        with translation.override(PSEUDO):
            assert not english_in_text(log_wording.log_text("edited", {"settings": [setting]}))


def test_every_kind_of_log_entry_can_be_worded():
    title = {"kind": "main", "round": 2, "number": 3, "board": 1}
    values = dict.fromkeys(("match", "team_match", "voided", "corrected"), title)
    values |= dict.fromkeys(("round", "game", "needed", "events", "downtime"), 2)
    values |= {"entrants": 1200, "points": 0.5, "team": "{Owls}", "settings": [], "text": "{x}"}
    for kind in log_wording.LOG_KINDS.keys() - {"text"}:
        other, english = in_each_language(partial(log_wording.log_text, kind, values))
        assert not english_in_text(other, own={"Owls"}) and not ACCENTED.search(english)
    assert log_wording.log_text("text", values) == "{x}"
    assert log_wording.log_text("bye_requested", values) == "Sits out round 2 for 0.5."
    assert log_wording.log_text("too_many_to_start", values).endswith(
        " 1,200 entrants are too many."
    )


def test_only_the_sites_own_reasons_are_translated():
    reason = log_wording.ACCOUNT_CLOSED
    with translation.override(PSEUDO):
        assert LogEntry(reason=reason).shown_reason == accented(reason)
        assert LogEntry(reason=reason, actor_id=1).shown_reason == reason
        assert LogEntry(reason="Final").shown_reason == "Final"


def test_a_pure_part_writes_numbers_with_the_readers_separators(monkeypatch):
    signs = {"decimal separator\x04.": ",", "thousands separator\x04,": " "}
    monkeypatch.setattr(trans_real.translation(PSEUDO), "gettext", signs.get)
    assert in_each_language(lambda: numeral(1234.5, ",g")) == ["1 234,5", "1,234.5"]


def test_a_time_in_the_hour_that_the_clocks_repeat_names_its_zone():
    moments = (datetime(2030, 10, 27, hour, 30, tzinfo=UTC) for hour in (0, 1))
    shown = [times.show(moment, ZoneInfo("Europe/Berlin")) for moment in moments]
    assert shown == ["Sun 27 Oct 2030, 02:30 CEST", "Sun 27 Oct 2030, 02:30 CET"]
