"""A club's rating list takes its people and their starting ratings from the club's members."""

from ratings.models.lists import Member, RatingList
from ratings.services.lists.members import store


def follow_club(rating_list: RatingList) -> None:
    """The caller holds the list.

    Guests and former members are left off it, and their games still count for the others. A former
    member keeps their starting rating, so that nobody's rating moves when they leave.
    """
    assert rating_list.club
    ratings = dict(rating_list.club.memberships.values_list("player", "starting_rating"))
    people = {member.player_id: member for member in rating_list.members.exclude(player=None)}
    changed = []
    for player in sorted({*people, *ratings}):  # type: ignore[type-var]
        member = people.get(player) or Member(rating_list=rating_list, player_id=player)
        before = member.omitted, member.starting_rating
        member.omitted = player not in ratings
        if player in ratings:
            rating = ratings[player]
            member.starting_rating = None if rating is None else round(rating)
        if before != (member.omitted, member.starting_rating):
            changed.append(member)
    store(changed)
