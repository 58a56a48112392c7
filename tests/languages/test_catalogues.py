"""The catalogues follow the source. `make messages` brings them up to date."""

import gettext
import io

import pytest
from babel.messages import Catalog

from tests.languages.catalogues import TRANSLATED, compiled, path_of, problems, read
from tests.languages.sources import marked, messages_in

GAMES = ("{count} game", "{count} games")
LINK = '<a href="%(url)s">Sign in</a>'


@pytest.mark.parametrize("language", TRANSLATED)
def test_every_marked_message_is_translated_and_no_other(language):
    assert list(problems(read(language), marked())) == [], "Run `make messages`."


@pytest.mark.parametrize("language", TRANSLATED)
def test_the_compiled_catalogue_is_that_of_the_text(language):
    def loaded(data):
        return gettext.GNUTranslations(io.BytesIO(data))._catalog | {"": "any header"}

    stored = path_of(language).with_suffix(".mo").read_bytes()
    assert loaded(stored) == loaded(compiled(read(language))), "Run `make messages`."


@pytest.mark.parametrize(
    "message, translation, flags, fault",
    [
        ("Won", None, (), "is missing"),
        ("Won", "", (), "is not translated"),
        ("Won", "Победа", ["fuzzy"], "is not translated"),
        ("{name} won", "Победа: {nom}", (), "needs the placeholders {name}"),
        (GAMES, ("одна партия", "{count} партии", "{count} партий"), (), "placeholders {count}"),
        (GAMES, ("{count} партия", "{count} партии"), (), "is not translated"),
        (LINK, "Войти %(url)s", (), "other tags"),
        ("Won", '"Победа"', (), "straight quotation marks"),
        ("%(name)s won", "%(name)s: 100%", (), "stray"),
    ],
)
def test_a_faulty_translation_is_found(message, translation, flags, fault):
    source, catalogue = Catalog(), Catalog("ru")
    source.add(message)
    if translation is not None:
        catalogue.add(message, translation, flags=flags)
    [problem] = problems(catalogue, source)
    assert fault in problem


def test_a_message_that_left_the_source_is_found():
    catalogue = Catalog("ru")
    catalogue.add("Won", "Победа")
    assert list(problems(catalogue, Catalog())) == ["'Won' is no longer used"]


def test_each_way_to_mark_a_template_is_extracted():
    template = """<p>
        {% translate "Open" context "an event" %}
      {% table _("Standings") %}{% endtable %}
    {% blocktranslate count n=1 %}{{ n }} game{% plural %}{{ n }} games{% endblocktranslate %}"""
    assert [(found[1], found[3]) for found in messages_in(template, is_template=True)] == [
        ("Open", "an event"),
        ("Standings", None),
        (("%(n)s game", "%(n)s games"), None),
    ]
