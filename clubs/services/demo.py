"""A club to look around in on a new site. Its members are made up."""

from datetime import timedelta
from itertools import combinations

from clubs.services import founding, recording
from clubs.services.members import editing
from games.models import Variant
from players.models import Club, Player
from tournaments.models import Venue
from tournaments.services.entrants import entries
from tournaments.services.planning import setup

# Name, starting rating, and a junior's school.
_MEMBERS = (
    ("Ines Marlow", 1710, ""),
    ("Kofi Brandt", 1655, ""),
    ("Yuki Sorensen", 1590, ""),
    ("Pavel Okoro", 1480, ""),
    ("Nadia Ferris", 1260, "Oakfield"),
    ("Theo Ferris", 1120, "Larkhill"),
)
_RESULTS = ("1-0", "1-0", "draw", "1-0", "1-0", "0-1", "1-0")
_GAMES_A_WEEK = 5


def start_demo_club(secretary: Player) -> Club:
    """With three weeks of recorded games, and an evening that waits for its check-in."""
    description = "A made-up club. Visitors see its two juniors under aliases."
    club = founding.create_club(secretary, "Demo Club", description=description)
    members = [
        editing.add_newcomer(
            secretary,
            club,
            name,
            junior=bool(school),
            confirm=True,
            starting_rating=rating,
            categories={"School": school},
        ).player
        for name, rating, school in _MEMBERS
    ]
    for number, (first, second) in enumerate(combinations(members, 2)):
        day = recording.today() - timedelta(weeks=3 - number // _GAMES_A_WEEK)
        result = _RESULTS[number % len(_RESULTS)]
        recording.record_game(secretary, club, first, second, result, played_on=day)
    evening = setup.create_tournament(
        secretary,
        name="Club evening",
        description="Check the members in, add a walk-in, and enter the results from a phone.",
        variant=Variant.objects.named("gomoku"),
        club=club,
        venue=Venue.BOARD,
        check_in=True,
        stages=[{"format": "swiss"}],
    )
    entries.enter_many(secretary, evening, [entries.Entrant(member) for member in members])
    return club
