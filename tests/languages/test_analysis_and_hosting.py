"""What the study and the hosting store or share is the same whatever language asked for it."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import translation

from games.house.opinion import Opinion
from games.models import Variant
from games.services.play.start import start_game
from games.workers import thinking
from hosting.models import LogPart
from hosting.services import availability, submissions
from study.models import Search
from tests.languages.pseudo import ASKS_FOR_PSEUDO, PSEUDO, accented

pytestmark = pytest.mark.usefixtures("pseudo")


@pytest.fixture
def bot(make_player, settings, monkeypatch):
    settings.HOSTING = "everyone"
    monkeypatch.setattr(availability, "why_off", lambda: "")
    return make_player("ada-bot", kind="bot", owner=make_player("ada"))


def test_one_search_is_worded_for_each_reader(db, client, settle, monkeypatch):
    monkeypatch.setattr(thinking, "form_opinion", lambda *_: Opinion(0, "draw", 0.5))

    def ask(**headers):
        return client.post("/study/analysis/opinion/", {"moves": "h8"}, headers=headers).json()

    ask(**ASKS_FOR_PSEUDO)
    settle(["analysis"])
    assert ask()["opinion"]["verdict"] == "A draw with best play"
    assert ask(**ASKS_FOR_PSEUDO)["opinion"]["verdict"] == accented("A draw with best play")
    assert Search.objects.count() == 1


def test_an_upload_is_refused_in_the_readers_language(client, bot):
    client.force_login(bot.owner)
    form = {"action": "upload", "file": SimpleUploadedFile("{bot}.rar", b"Rar!")}
    page = client.post("/account/bots/ada-bot/submissions/", form, headers=ASKS_FOR_PSEUDO)
    assert page.context["form"].errors["file"] == [
        "'{bot}.rar'" + accented(" is an archive. Send the bot's files in one plain zip.")
    ]


def test_a_refusal_that_is_stored_as_a_log_stays_english(client, bot):
    with translation.override(PSEUDO):
        failed = submissions.submit(bot.owner, bot, "bot.py", b" ", record_refused=True)
    client.force_login(bot.owner)
    page = client.get(failed.get_absolute_url(), headers=ASKS_FOR_PSEUDO)
    assert '<span lang="en">The file is empty.</span>' in page.text
    assert accented("All submissions") in page.text


def test_a_games_log_is_shown_as_written_beside_a_link_to_its_version(client, bot, make_player):
    sent = submissions.submit(bot.owner, bot, "bot.py", b"def choose(position): ...")
    submissions.adopt(sent)
    bot.refresh_from_db()
    game = start_game(Variant.objects.named("gomoku"), [bot, make_player()], rated=False)
    LogPart.objects.create(game_id=game.id, player=bot, step=0, text="Thinking <hard>")
    client.force_login(bot.owner)
    page = client.get(f"/games/{game.id}/log/", headers=ASKS_FOR_PSEUDO).text
    assert '<pre class="log" lang="en">Thinking &lt;hard&gt;</pre>' in page
    link = f'<a href="{sent.get_absolute_url()}">{sent.version}</a>'
    assert accented("This bot plays as {}.").format(link) in page
