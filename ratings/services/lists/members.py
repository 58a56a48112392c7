"""Who is who on a rating list. Each account and each imported name belongs to one member."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from django.db.models import Q

from games.storage import bulk
from players.models import Player
from players.models.player import AFFILIATION
from players.rosters.names import name_key
from players.services.closing import LABEL
from players.services.names import clean_affiliation, clean_line
from ratings.models import Competitor
from ratings.models.lists import NAME_LENGTH, ListRow, Member, RatingList
from ratings.queries.lists import DETAILS
from ratings.services.lists.keeping import (
    change_fields,
    changing,
    discard_draft,
    locked,
    require_keeper,
)
from ratings.services.lists.matching import Who, pair_up
from web.chunks import chunks
from web.refusals import Refusal

MOST_IMPORTED_NAMES = 20
_AT_ONCE = 500


def who_is(member: Member) -> Who:
    return Who(member.detail("name"), member.detail("federation_id"), member.player_id)


def matchable(rating_list: RatingList) -> dict[Member, Who]:
    """A match with an account that is hidden from the keeper would tell them whose it is."""
    members = rating_list.members.visible_to(rating_list.keeper)
    return {member: who_is(member) for member in members.filter(player__closed_at=None)}


def clean_details(values: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the values that are among `DETAILS`, cleaned as an account's are."""
    cleaned = clean_affiliation({field: values[field] for field in AFFILIATION if field in values})
    if "name" in values:
        cleaned["name"] = clean_line(values["name"], field="name", limit=NAME_LENGTH)
    return cleaned


def store(members: Iterable[Member]) -> None:
    """Save new and changed members. `bulk_create` would hold the list several times as long."""
    columns = [field.attname for field in Member._meta.fields if not field.primary_key]
    new: list[list[Any]] = []
    changed: list[list[Any]] = []
    for member in members:
        values = vars(member) | {"imported_names": json.dumps(member.imported_names)}
        row = [values[column] for column in columns]
        if member.pk is None:
            new.append(row)
        else:
            changed.append([member.pk, *row])
    bulk.insert(Member, columns, new)
    bulk.put(Member, ["id"], columns, changed)


def enrol(rating_list: RatingList, competitor_ids: Collection[int]) -> dict[int, int]:
    """Each competitor's member, who is found or made if need be. The caller holds the list."""
    competitors = [
        competitor
        for some in chunks(sorted(competitor_ids), _AT_ONCE)
        for competitor in Competitor.objects.filter(pk__in=some).select_related("player")
    ]
    known = _by_identity(rating_list)
    new = [each for each in competitors if (each.player_id or each.imported_name) not in known]
    # Accounts go first, so that an imported name can join a member who is new too.
    _enrol_accounts(rating_list, [each.player for each in new if each.player])
    _enrol_names(rating_list, [each.imported_name for each in new if not each.player])
    known = _by_identity(rating_list)
    return {each.pk: known[each.player_id or each.imported_name] for each in competitors}


def _by_identity(rating_list: RatingList) -> dict[int | str, int]:
    rows = rating_list.members.values_list("pk", "player", "imported_names")
    return {identity: pk for pk, player, names in rows for identity in (player, *names) if identity}


def _enrol_accounts(rating_list: RatingList, players: list[Player]) -> None:
    if not players:
        return
    visible = Player.objects.visible_to(rating_list.keeper).filter(listed=False)
    known = set(visible.values_list("pk", flat=True))
    whos = {p: Who(p.label, p.federation_id, p.pk) for p in players if p.listed or p.pk in known}
    found = pair_up(whos, matchable(rating_list))
    members = []
    for player in players:
        member, matched_by = found.get(player) or (Member(rating_list=rating_list), "")
        member.player, member.matched_by = player, matched_by
        members.append(member)
    store(members)


def _enrol_names(rating_list: RatingList, names: list[str]) -> None:
    if not names:
        return
    spellings = defaultdict(list)
    for name in names:
        spellings[name_key(name)].append(name)
    found = pair_up({key: Who(same[0]) for key, same in spellings.items()}, matchable(rating_list))
    members = []
    for key, same in spellings.items():
        member, matched_by = found.get(key) or (Member(rating_list=rating_list, name=same[0]), "")
        member.imported_names, member.matched_by = member.imported_names + same, matched_by
        members.append(member)
    store(members)


def edit_member(actor: Player, member: Member, **changes: Any) -> Member:
    """Saving a member also confirms a match. Giving them an account or a name takes it from others.

    What is taken off a member becomes a member of its own, or the next draft would match it again.
    """
    with changing(actor, member.rating_list) as rating_list:
        member = rating_list.members.get(pk=member.pk)
        player, names = member.player_id, member.imported_names
        change_fields(member, changes | clean_details(changes) | {"matched_by": ""})
        member.imported_names = list(dict.fromkeys(member.imported_names))
        _check(member, names)
        _take_from_others(member)
        member.save()
        if player and player != member.player_id:
            rating_list.members.create(player_id=player)
        for name in set(names) - set(member.imported_names):
            rating_list.members.create(name=name, imported_names=[name])
        return member


def confirm_matches(actor: Player, rating_list: RatingList) -> int:
    """The draft stays, since no figure depends on this."""
    require_keeper(actor, rating_list)
    return rating_list.members.exclude(matched_by="").update(matched_by="")


def _check(member: Member, earlier_names: list[str]) -> None:
    if not (member.name or member.player_id):
        raise Refusal(400, "invalid", "Give a name or an account.", field="name")
    added = [name for name in member.imported_names if name not in earlier_names]
    if len(added) > MOST_IMPORTED_NAMES:
        detail = f"Add at most {MOST_IMPORTED_NAMES} names at once."
        raise Refusal(400, "invalid", detail, field="imported_names")
    for name in added:
        if not Competitor.objects.filter(player=None, imported_name=name).exists():
            detail = f"No imported game has a player named {name[:60]!r}. Check the spelling."
            raise Refusal(400, "unknown_player", detail, field="imported_names")


def _take_from_others(member: Member) -> None:
    taken = {member.player_id, *member.imported_names} - {None}
    holders = {pk for who, pk in _by_identity(member.rating_list).items() if who in taken}
    for other in Member.objects.filter(pk__in=holders - {member.pk}):
        other.player_id = None if other.player_id in taken else other.player_id
        other.imported_names = [name for name in other.imported_names if name not in taken]
        other.matched_by = ""
        if not (other.player_id or other.imported_names) and other.starting_rating is None:
            other.name = ""
        elif not (other.player_id or other.name):
            other.name = other.imported_names[0] if other.imported_names else member.detail("name")
        other.save()


def forget(player: Player) -> None:
    """For an account that is being closed. Its figures stay, since they explain the others'."""
    nobody = dict.fromkeys(DETAILS, "") | {"name": LABEL}
    members = Member.objects.filter(player=player)
    for list_id in members.order_by("rating_list_id").values_list("rating_list", flat=True):
        with locked(list_id) as rating_list:
            discard_draft(rating_list)
    # Games under an imported name stay public under it. They go to a member with no tie to the
    # account, or the next draft would list the person again and rate them as a newcomer.
    kept = ("rating_list_id", "imported_names", "starting_rating", "starting_games")
    for values in members.values(*kept):
        if names := values["imported_names"]:
            Member.objects.create(name=names[0], omitted=True, **values)
    ListRow.objects.filter(Q(player=player) | Q(member__in=members)).update(**nobody)
    members.update(**nobody, imported_names=[], omitted=True, matched_by="")
