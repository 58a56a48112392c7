"""The words for what a club tells its members and its secretary."""

from operator import attrgetter
from typing import Any

from django.db.models import Exists, OuterRef
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubs.models import GameNote, RecordedGame
from clubs.queries.games import shown_to
from players import visibility
from players.models import Club, Notification
from players.notifications.batch import fetch
from players.notifications.kinds import Level, Text, kind
from web.wording import when

_CHANGES = {
    "corrected": gettext_lazy("A game was corrected in {club}"),
    "voided": gettext_lazy("A game was voided in {club}"),
    "declined": gettext_lazy("A game was declined in {club}"),
}


@kind("game_to_confirm", gettext_lazy("A club game waits for my confirmation"), default=Level.MAIL)
def _to_confirm(notification: Notification) -> Text | None:
    if not (note := _note(notification)):
        return None
    game = note.game
    title = _("{name} asks you to confirm a game in {club}")
    title = title.format(name=note.by.shown_label, club=game.club)
    return Text(
        title, _facts(note), game.get_absolute_url(), game.awaits_id != notification.player_id
    )


@kind("club_correction", gettext_lazy("A club game of mine is corrected or declined"))
def _changed(notification: Notification) -> Text | None:
    if not (note := _note(notification)):
        return None
    game = note.game
    title = _CHANGES[note.kind].format(club=game.club)
    return Text(title, _facts(note), game.get_absolute_url(), note.overtaken)


@kind(
    "signed_out",
    gettext_lazy("My club's members need new sign-in links"),
    default=Level.MAIL,
    in_bar=True,
)
def _signed_out(notification: Notification) -> Text | None:
    if not (club := fetch(notification, Club.objects.managed_by(visibility.viewer()))):
        return None
    title = _("Members of {club} were signed out").format(club=club)
    # Translators: Both are numbers of members.
    detail = _(
        "Someone who had handed out their links has left the staff. "
        "Signed out: {signed_out}. Mailed a new link: {mailed}."
    )
    page = reverse("admin:club-member-links", args=[club.slug])
    return Text(title, detail.format(**notification.values), page)


def _note(notification: Notification) -> Any:
    games = RecordedGame.objects.filter(shown_to(visibility.viewer()))
    later = GameNote.objects.filter(game=OuterRef("game"), pk__gt=OuterRef("pk"))
    notes = GameNote.objects.filter(game__in=games).annotate(overtaken=Exists(later))
    whole = notes.select_related("game__club", "by", "first", "second")
    return fetch(notification, whole, attrgetter("occasion"))


def _facts(note: GameNote) -> str:
    # Translators: Two names, with a score such as 1-0 between them.
    return _("{first} {result} {second}, played on {date}.").format(
        first=note.first.shown_label,
        result=note.get_result_display(),
        second=note.second.shown_label,
        date=when(note.played_on),
    )
