"""Reading who is a junior, and in which categories."""

import pytest

from players.rosters.files import read_pasted
from players.rosters.members import parse_members


def read(text, chosen=None, categories=()):
    roster, details = parse_members(read_pasted(text), chosen or {}, None, categories, 2026)
    assert not roster.problems
    return [(one.name, one.email, *details[one.line]) for one in roster.people]


@pytest.mark.parametrize(
    ("heading", "juniors", "adults", "silent"),
    [
        ("Junior?", "yes|Y|x|TRUE|1|Ja|✓|U12|Junior", "no|FALSE|0|Adult|nein", "|-|n/a|U21"),
        ("Age", "7|17|17.5|9 years", "18|18+|64", "?"),
        (
            "Date of birth",
            "2014-03-12|12/03/2014|3/12/14|12-Mar-14|2008|31.12.2008|2014-03-12 00:00:00",
            "2007-12-31|1.1.1970|12/03/70|12 March 1999",
            "unknown",
        ),
        ("Membership type", "Junior|U-12|under 14s|Child", "", "Full|Family|U1600"),
        ("Class", "", "", "Junior|Senior"),
    ],
)
def test_who_is_a_junior(heading, juniors, adults, silent):
    for cells, expected in ((juniors, True), (adults, False), (silent, None)):
        for cell in cells.split("|") if cells else ():
            assert read(f"Name\t{heading}\nMia Quill\t{cell}")[0][2] is expected, cell


@pytest.mark.parametrize("cell", ["maybe", "41710", "ask mum"])
def test_a_cell_that_may_hide_a_child_is_a_problem(cell):
    table = read_pasted(f"Name,Junior\nMia Quill,{cell}\nAl Roe,no")
    roster, _ = parse_members(table, {}, None, (), 2026)
    assert [(line, cell in why) for line, why in roster.problems] == [(2, True)]


@pytest.mark.parametrize(
    "heading",
    [
        "Parent email",
        "Parent/Guardian's E-mail",
        "Email of parent or guardian",
        "E-Mail der Eltern",
    ],
)
def test_a_guardians_address_stands_in_for_the_childs(heading):
    alone = f"Name,Parent name,{heading}\nMia Quill,Pat Quill,home@x.org"
    assert read(alone) == [("Mia Quill", "home@x.org", True, {})]
    both = f"Name,{heading},Email\nMia Quill,home@x.org\nAl Roe,,al@x.org\nBo Ek,ek@x.org,bo@x.org"
    assert read(both) == [
        ("Mia Quill", "home@x.org", True, {}),
        ("Al Roe", "al@x.org", None, {}),
        ("Bo Ek", "bo@x.org", True, {}),
    ]


def test_categories_are_guessed_known_or_chosen():
    text = "Name,School,Shirt,Night,Phone,Class\nMia Quill,Oakfield,S,Tue,555,4b"
    found = read(text, {"shirt": "category", 6: "ignore"}, ["night"])
    assert found[0][3] == {"School": "Oakfield", "Shirt": "S", "Night": "Tue"}
    roster, _ = parse_members(read_pasted(text), {}, None, (), 2026)
    assert roster.people[0].club == ""
