"""Every branch of every template that a player can see has its words marked for translation."""

import re
from html.parser import HTMLParser

import pytest
from django.template.base import Lexer, TokenType

from tests.languages.sources import ROOT, templates

ENGLISH = ("admin/", "config/api_", "players/example_bot.txt")
READ_OUT = {"alt", "aria-label", "aria-description", "label", "placeholder", "title"}
VERBATIM = {"code", "kbd", "pre", "script"}
WORD = re.compile(r"[A-Za-z]{2,}")
# In a tag's argument or a data attribute, this tells words for people from a name for a program.
PROSE = re.compile(r"^\W*[A-Z][a-z]+\b")
LITERAL = re.compile(r"""(_\(|when:)?(?:"([^"]*)"|'([^']*)')""")
ATTRIBUTE_BLOCK = re.compile(r" tab_|_class$")
UNTRANSLATED = re.compile(r"\|(pluralize|ordinal|date:\"(?![cU]\"|Y-m-d\"))")


class Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.found, self.verbatim = [], 0

    def handle_starttag(self, tag, attrs):
        self.verbatim += tag in VERBATIM
        for name, value in attrs:
            pattern = WORD if name in READ_OUT else PROSE
            if (name in READ_OUT or name.startswith("data-")) and pattern.search(value or ""):
                self.found.append(value)

    def handle_endtag(self, tag):
        self.verbatim -= tag in VERBATIM

    def handle_data(self, data):
        if not self.verbatim and WORD.search(data):
            self.found.append(" ".join(data.split()))


def unmarked(source):
    text, found, inside = [], [], False
    for token in Lexer(source).tokenize():
        tag = token.contents.split()[0] if token.token_type is TokenType.BLOCK else ""
        in_a_tag = tag == "block" and ATTRIBUTE_BLOCK.search(token.contents) is not None
        opens = in_a_tag or tag in ("blocktranslate", "comment")
        inside = opens or (inside and not tag.startswith("end"))
        text.append(token.contents if token.token_type is TokenType.TEXT and not inside else " ")
        if token.token_type in (TokenType.BLOCK, TokenType.VAR) and tag != "translate":
            literals = LITERAL.findall(token.contents)
            found += [a or b for marked, a, b in literals if not marked and PROSE.search(a or b)]
            found += UNTRANSLATED.findall(token.contents)
    reader = Reader()
    reader.feed("".join(text))
    reader.close()
    # The product's name is the same in every language.
    return [words for words in found + reader.found if WORD.search(words.replace("inarow", ""))]


def test_no_template_has_unmarked_words():
    names = {path.relative_to(ROOT / "templates").as_posix(): path for path in templates()}
    found = [
        f"{name}: {words}"
        for name, path in names.items()
        if not name.startswith(ENGLISH)
        for words in unmarked(path.read_text())
    ]
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    "source",
    [
        "<p>{% if won %}{% translate 'Won' %}{% else %}Lost{% endif %}</p>",
        '<nav aria-label="pages"></nav>',
        '<div data-failed="Try again."></div>',
        '{% include "pager.html" with label="Older games" %}',
        "{{ count }} {% translate 'game' %}{{ count|pluralize }}",
        '{{ day|date:"j M" }}',
    ],
)
def test_unmarked_words_are_found(source):
    assert len(unmarked(source)) == 1
