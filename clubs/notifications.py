"""The words for a recorded game that waits for the reader's word, or that was changed."""

from clubs.models import GameNote
from clubs.queries.games import games_for
from players import visibility
from players.models import Notification
from players.notifications.kinds import Level, Text, kind

_CHANGES = {
    "corrected": "A game was corrected in {club}",
    "voided": "A game was voided in {club}",
    "declined": "A game was declined in {club}",
}


@kind("game_to_confirm", "A club game waits for my confirmation", default=Level.MAIL)
def _to_confirm(notification: Notification) -> Text | None:
    if not (note := _note(notification)):
        return None
    game = note.game
    title = f"{note.by.shown_label} asks you to confirm a game in {game.club}"
    return Text(title, _facts(note), game.get_absolute_url(), game.awaits != visibility.viewer())


@kind("club_correction", "A club game of mine is corrected or declined")
def _changed(notification: Notification) -> Text | None:
    if not (note := _note(notification)):
        return None
    game = note.game
    title, again = _CHANGES[note.kind].format(club=game.club), game.notes.filter(pk__gt=note.pk)
    return Text(title, _facts(note), game.get_absolute_url(), again.exists())


def _note(notification: Notification) -> GameNote | None:
    notes = GameNote.objects.select_related("game__club", "by", "first", "second")
    note = notes.filter(pk=notification.occasion).first()
    visible = note and games_for(visibility.viewer(), note.game.club).filter(pk=note.game_id)
    return note if visible else None


def _facts(note: GameNote) -> str:
    first, second, day = note.first.shown_label, note.second.shown_label, note.played_on
    return f"{first} {note.get_result_display()} {second}, played on {day.day} {day:%b %Y}."
