"""Reading rating lists and their publications."""

import datetime
from contextlib import suppress
from typing import Any, NamedTuple

from django.db.models import F, OuterRef, Q, QuerySet, Subquery
from django.utils.text import slugify
from django.utils.translation import gettext as _

from players.models import Club, Player
from players.models.player import AFFILIATION
from ratings.models.lists import (
    ListRow,
    Member,
    Method,
    Publication,
    PublicationQuerySet,
    RatingList,
)
from web import sheets
from web.refusals import Refusal, or_404

LATEST = "latest"
DETAILS = ("name", *AFFILIATION)
# The keeper's views of the members, each with its heading and its filter.
MEMBER_GROUPS = {
    "": ("Everyone", Q()),
    "matched": ("Matches to check", ~Q(matched_by="")),
    "newcomers": ("No starting rating", Q(starting_rating=None)),
}


def lists_for(viewer: Any) -> QuerySet[Any]:
    """Each with `.latest`, the date of its latest publication."""
    published = Publication.objects.published().filter(rating_list=OuterRef("pk"))
    return RatingList.objects.visible_to(viewer).annotate(
        latest=Subquery(published.values("date")[:1])
    )


def find_list(viewer: Any, list_id: str) -> RatingList:
    found = lists_for(viewer).filter(pk=list_id).first()
    return or_404(found, _("There is no such rating list. Check its id."))


def publications_for(viewer: Any, rating_list: RatingList) -> PublicationQuerySet:
    """The newest first. Only the keeper sees the draft."""
    publications = rating_list.publications.all()
    drafts_too = rating_list.club_id is None and rating_list.managed_by(viewer)
    return publications if drafts_too else publications.published()


def find_publication(viewer: Any, list_id: str, date: str) -> Publication:
    """`date` is as in 2027-01-31, or `LATEST` for the latest that is published."""
    publications = publications_for(viewer, find_list(viewer, list_id))
    found = publications.published().first() if date == LATEST else None
    with suppress(ValueError):
        found = publications.filter(date=datetime.date.fromisoformat(date)).first()
    return or_404(found, _("This rating list has no such publication."))


def rows_of(viewer: Any, publication: Publication, search: str = "") -> QuerySet[ListRow]:
    rows = publication.rows.visible_to(viewer).filter(_having(search, DETAILS)).defer("curve")
    if search:  # A match would tell the viewer who is behind an alias.
        rows = rows.filter(Q(hidden_junior=None))
    # A draft's rows are written a few at a time.
    complete = publication.status in (Publication.Status.DRAFT, Publication.Status.PUBLISHED)
    return rows if complete else rows.none()


def find_row(viewer: Any, publication: Publication, member_id: int) -> ListRow:
    found = rows_of(viewer, publication).defer(None).filter(member__pk=member_id).first()
    return or_404(found, _("This publication has no such player."))


def history_of(viewer: Any, row: ListRow) -> list[ListRow]:
    """The member's rows up to this one, the earliest first."""
    rows = ListRow.objects.visible_to(viewer).filter(
        Q(publication__date__lt=row.publication.date) | Q(pk=row.pk), member=row.member_id
    )
    return list(rows.select_related("publication").defer("curve").order_by("publication__date"))


class CurvePoint(NamedTuple):
    date: datetime.date
    rating: int
    error: int


def curve_of(row: ListRow) -> list[CurvePoint]:
    last = row.publication.date.toordinal()
    # A point may lie some weeks before the first game, which a file can date in the year 1.
    return [
        CurvePoint(datetime.date.fromordinal(max(last - days, 1)), rating, error)
        for days, rating, error in row.curve
    ]


def latest_rows_of(player: Player, viewer: Any) -> QuerySet[ListRow]:
    """The player's row in the latest publication of each list that the viewer may read."""
    # Most players are on no list, and building the query below is a quarter of a profile's cost.
    if not ListRow.objects.filter(player=player).exists():
        return ListRow.objects.none()
    latest = lists_for(viewer).filter(pk=OuterRef("member__rating_list")).values("latest")
    rows = ListRow.objects.filter(player=player, publication__date=Subquery(latest))
    rows = rows.filter(publication__status=Publication.Status.PUBLISHED)
    return rows.visible_to(viewer).select_related("publication__rating_list").defer("curve")


def club_ratings(club: Club) -> dict[int, float]:
    """By member: their rating in the club's latest list, or until then their starting rating."""
    rated = club.memberships.exclude(starting_rating=None)
    latest = Publication.objects.published().filter(rating_list__club=club).first()
    rows = latest.rows.filter(games__gt=0).values_list("member__player", "rating") if latest else []
    ratings: dict[Any, Any] = dict(rated.values_list("player", "starting_rating"))
    return ratings | dict(rows)


def members_of(
    viewer: Any, rating_list: RatingList, search: str = "", group: str = ""
) -> QuerySet[Member]:
    """Without those who are only a name on old publications, their account having moved on."""
    members = rating_list.members.visible_to(viewer).exclude(name="", player=None)
    fields = (*DETAILS, "player__name", "player__display_name")
    found = members.filter(_having(search, fields), MEMBER_GROUPS[group][1])
    return found.order_by(F("starting_rating").desc(nulls_last=True), "pk")


def find_member(viewer: Any, rating_list: RatingList, member_id: int) -> Member:
    found = members_of(viewer, rating_list).filter(pk=member_id).first()
    return or_404(found, "This rating list has no such player.")


def _having(search: str, fields: tuple[str, ...]) -> Q:
    """Each word is part of one of the fields."""
    words = search[:100].replace(",", " ").split()
    return Q(*(Q(*((f"{f}__icontains", word) for f in fields), _connector=Q.OR) for word in words))


def as_file(viewer: Any, publication: Publication, extension: str) -> tuple[str, bytes]:
    """The name and the content of a spreadsheet, which can in turn be a starting list."""
    if extension not in sheets.MEDIA_TYPES:
        raise Refusal(404, "not_found", "A rating list comes as export.csv or export.xlsx.")
    error = ["error"] if publication.method == Method.WHR else []
    columns = ["rank", *DETAILS, "rating", *error, "change", "games", "new_games", "account"]
    rows = [[getattr(row, column) for column in columns] for row in rows_of(viewer, publication)]
    name = slugify(publication.rating_list.name)[:60] or "rating-list"
    draft = "" if publication.published_at else "-draft"
    content = sheets.as_file(sheets.Sheet("Ratings", columns, rows), extension)
    return f"{name}-{publication.date}{draft}.{extension}", content


def export_for(player: Player) -> dict[str, list[Any]]:
    """For the export of an account's data."""
    members = Member.objects.filter(player=player).order_by("pk")
    rows = ListRow.objects.filter(
        Q(player=player) | Q(member__player=player), publication__published_at__isnull=False
    )
    return {
        "rating_lists_kept": list(player.rating_lists.values("id", "name")),
        "rating_list_members": list(
            members.values(
                "rating_list", *DETAILS, "imported_names", "starting_rating", "starting_games"
            )
        ),
        "rating_list_rows": list(
            rows.values(
                *(*DETAILS, "rank", "rating", "error", "games"),
                rating_list=F("publication__rating_list"),
                date=F("publication__date"),
            )
        ),
    }
