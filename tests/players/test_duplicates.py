import pytest

from players import visibility
from players.models import Player
from players.services.duplicates import SimilarNames, near_duplicates, require_no_duplicate
from web.refusals import Refusal


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Zoë Müller", "zoe muller"),
        ("Zoë Müller", "Zoe Mueller"),
        ("Łukasz Sørensen", "Lukasz Sorensen"),
        ("Sam Lee", "Lee Sam"),
        ("Sam Lee", "Lee, Sam"),
        ("John Smith", "Jon Smith"),
        ("John Smith", "Jhon Smith"),
        ("John Smith", "Smyth John"),
        ("Catherine Bell", "Bell Katherine"),
        ("John Smith", "J. Smith"),
        ("John Smith", "John S."),
        ("John Smith", "John"),
        ("John Smith", "John Paul Smith"),
        ("Ana García", "Ana García López"),
        ("Mary-Ann O'Neil", "Maryann ONeil"),
        ("Иван Петров", "Ivan Petrov"),
        ("Ada Cox", "Аda Cох"),  # three of these letters are Cyrillic
        ("林小禾", "小禾 林"),
        ("🙂", "🙂"),
    ],
)
def test_names_that_may_be_one_person(one, other):
    assert set(SimilarNames([(one, 1)]).like(other)) == {1}
    assert set(SimilarNames([(other, 1)]).like(one)) == {1}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Sam Lee", "Sam Ray"),
        ("John Smith", "Jane Smith"),
        ("John Smith", "Smith"),
        ("Pupil 1", "Pupil 2"),
        ("Jan", "Ian"),
        ("林小禾", "林大山"),
        ("", "Ada"),
    ],
)
def test_names_of_two_people(one, other):
    assert not list(SimilarNames([(one, 1)]).like(other))
    assert not list(SimilarNames([(other, 1)]).like(one))


def test_only_what_the_asker_may_know_is_found(make_player):
    olga = make_player("olga", organiser=True)
    make_player("kin", display_name="Mia Ray", email="home@x.org", email_vouched=True)
    make_player("typed", display_name="Al Roe", email="home@x.org")
    make_player("typo", display_name="Jon Smith")
    make_player("mine", display_name="John Smith", listed=False, created_by=olga)
    make_player("hidden", display_name="John Smith", listed=False)
    make_player("bot", kind="bot", display_name="John Smith")
    make_player("elsewhere", display_name="John Smith")
    among = Player.objects.exclude(name="elsewhere")
    with visibility.seen_by(lambda: olga):
        found = near_duplicates("John Smith", "Home@x.org", among)
        with pytest.raises(Refusal) as asked:
            require_no_duplicate("Smith, John", "", among)
        require_no_duplicate("Bo Ek", "", among)
    assert [(one.name, reason) for one, reason in found] == [
        ("mine", "same_name"),
        ("typo", "similar_name"),
        ("kin", "same_address"),
    ]
    assert (asked.value.status, asked.value.code) == (409, "needs_confirmation")
    assert [each["player"] for each in asked.value.extra["duplicates"]] == ["mine", "typo"]
