"""A new pairing, a corrected result, and what was lost by not being there."""

from collections.abc import Sequence

from django.urls import reverse

from players.models import Notification
from players.notifications.kinds import Text, kind
from tournaments import wording
from tournaments.models import Entry, Match, Round, Tournament
from tournaments.notifications import entries_in, opponents_in, visible_event, when


@kind("pairing", "I have a new pairing")
def _pairing(notification: Notification) -> Text | None:
    t, values = visible_event(notification.subject), notification.values
    match = Match.objects.select_related("stage").filter(pk=values["match"]).first()
    if t is None:
        return None
    page, over = t.get_absolute_url(), t.status in Tournament.OVER
    if match is None or match.lineup != values["lineup"]:
        return Text(f"A pairing in {t.name}", "It has since been changed.", page, moot=True)
    if match.is_bye:
        return Text(f"You have a bye in {t.name}", match.round_title, page, over)
    lines = [f"{match.title}, against {opponents_in(match.lineup)}."]
    round = match.stage.round_set.filter(number=match.step).first() or Round()
    if round.starts_at:
        lines.append(f"It starts on {when(round.starts_at, t)}.")
    if round.due_at:
        lines.append(f"It is due by {when(round.due_at, t)}.")
    moot = over or match.begun or match.status == Match.Status.FINISHED
    return Text(f"A new pairing in {t.name}", "\n".join(lines), page, moot)


@kind("correction", "A result of mine is corrected")
def _correction(notification: Notification) -> Text | None:
    t, values = visible_event(notification.subject), notification.values
    if t is None:
        return None
    title, old, new = wording.match_title(values["title"]), values["old"], values["new"]
    players = " v ".join(entry.label for entry in entries_in(values["lineup"]))
    if any(new):
        detail = f"{title}, {players}: the result is now {_results(new)}. It was {_results(old)}."
    else:
        detail = f"{title}, {players}: the result, {_results(old)}, no longer counts."
    stored = Match.objects.filter(pk=values["match"]).values_list("results", flat=True).first()
    corrected_again = (stored or [])[: len(new)] != new
    page = reverse("tournament-log", args=[t.pk])
    return Text(f"A result was corrected in {t.name}", detail, page, corrected_again)


def _results(results: Sequence[str | None]) -> str:
    return ", ".join(result or "void" for result in results) or "void"


@kind("forfeited", "I forfeited a match", in_bar=True)
def _forfeited(notification: Notification) -> Text | None:
    lost = Match.objects.filter(pk=notification.subject, status=Match.Status.FINISHED)
    match = lost.exclude(winner__player=notification.player_id).first()
    if match is None or not (t := visible_event(match.tournament_id)):
        return None
    detail = f"You were not ready in time for {match.title} · {t.name}"
    return Text("You forfeited a match", detail, t.get_absolute_url())


@kind("left_out", "I missed a check-in", in_bar=True)
def _left_out(notification: Notification) -> Text | None:
    out = Entry.objects.filter(pk=notification.subject).exclude(status=Entry.Status.ACTIVE)
    entry = out.first()
    if entry is None or not (t := visible_event(entry.tournament_id)):
        return None
    return Text("You missed the check-in", f"{t.name} began without you", t.get_absolute_url())
