import re

from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.models import Game
from tournaments.models import Entry, Match, TeamMatch, Tournament
from tournaments.services.advancing import results
from tournaments.services.rights import SYSTEM
from web.refusals import Refusal


def rated_games():
    return set(Game.objects.filter(rated=True, status="finished").values_list("pk", "revision"))


def enter_as_previewed(match, texts):
    """The preview must write nothing, and say what entering the results then does."""
    before, status = Match.objects.exclude(pk=match.pk).in_bulk(), Tournament.objects.get().status
    try:
        with CaptureQueriesContext(connection) as queries:
            preview = results.preview_results(SYSTEM, match, texts)
    except Refusal:
        return
    assert all(query["sql"].lstrip().startswith("SELECT") for query in queries)
    said, rated = " ".join(preview.lines), rated_games()
    paired = (TeamMatch if match.board else Match).objects
    were_paired = set(paired.values_list("pk"))
    counting = set(match.games.filter(void=False).values_list("number", flat=True))
    results.enter_results(SYSTEM, match, texts, confirm=True)
    after = Match.objects.in_bulk()
    assert after.pop(match.pk).results == preview.new
    voided = {
        pk
        for pk, old in before.items()
        if old.begun and not (pk in after and after[pk].begun and after[pk].results == old.results)
    }
    moved = {pk for pk in before if pk not in after or after[pk].lineup != before[pk].lineup}
    assert {each.id for each in preview.voided} == voided
    assert {each.id for each in preview.changed} == moved - voided
    for pk in moved & after.keys():
        names = [Entry.objects.get(pk=e).label if e else "to be decided" for e in after[pk].lineup]
        forfeited = ", and is forfeited" * after[pk].walkover
        assert f"{before[pk].title} becomes {' – '.join(names)}{forfeited}." in preview.lines
    added = re.search(r"(\d+) (team )?match\w* \w+ added", said)
    assert int(added[1] if added else 0) == len(set(paired.values_list("pk")) - were_paired)
    assert ("The event " in said) == (Tournament.objects.get().status != status)
    counting -= set(match.games.filter(void=False).values_list("number", flat=True))
    assert {int(n) - 1 for n in re.findall(r"Its game (\d+) is voided", said)} == counting
    assert ("Ratings are worked out again" in said) == bool(rated - rated_games())
    assert ("The result is rated" in said) == (rated < rated_games())
