"""A new pairing, a corrected result, and what was lost by not being there."""

from collections.abc import Sequence
from typing import Any

from django.db.models import OuterRef, QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from players.models import Notification
from players.notifications.batch import fetch, for_all
from players.notifications.kinds import Text, kind
from tournaments import wording
from tournaments.models import Entry, Match, Round, Team, TeamMatch, Tournament
from tournaments.notifications import event_of, labelled, opponents_among, visible_events, when
from web.wording import commas


@kind("pairing", gettext_lazy("I have a new pairing"))
def _pairing(notification: Notification) -> Text | None:
    """Its values name a `match`, or a `team_match` and the reader's `team`."""
    if not (t := event_of(notification)):
        return None
    values, page, over = notification.values, t.get_absolute_url(), t.status in Tournament.OVER
    name, rows = "match", _with_times(Match)
    if "team" in values:
        name, rows = "team_match", _with_times(TeamMatch).prefetch_related("boards")
    match = fetch(notification, rows, lambda each: each.values.get(name))
    if match is None or match.lineup != values["lineup"]:
        title = _("A pairing in {event}").format(event=t.name)
        return Text(title, _("It has since been changed."), page, moot=True)
    if match.is_bye:
        title = (
            _("Your team has a bye in {event}")
            if "team" in values
            else _("You have a bye in {event}")
        )
        return Text(title.format(event=t.name), match.round_title, page, over)
    if "team" in values:
        opponent = fetch(notification, Team.objects.all(), _other_team)
        lines = [_("{match}: your team meets {team}.").format(match=match.title, team=opponent)]
        page = reverse("tournament-team-match", args=[t.pk, match.pk])
        over = over or any(board.begun for board in match.boards.all())
    else:
        names = opponents_among(_players(notification))
        lines = [_("{match}, against {opponents}.").format(match=match.title, opponents=names)]
        over = over or match.begun or match.status == Match.Status.FINISHED
    if match.starts_at:
        lines.append(_("It starts on {time}.").format(time=when(match.starts_at, t)))
    if match.due_at:
        lines.append(_("It is due by {time}.").format(time=when(match.due_at, t)))
    return Text(_("A new pairing in {event}").format(event=t.name), "\n".join(lines), page, over)


def _with_times(model: Any) -> QuerySet[Any]:
    round = Round.objects.filter(stage=OuterRef("stage"), number=OuterRef("step"))
    times = {name: round.values(name) for name in ("starts_at", "due_at")}
    return model.objects.select_related("stage").annotate(**times)


def _other_team(notification: Notification) -> int | None:
    own, lineup = notification.values.get("team"), notification.values["lineup"]
    return next((team for team in lineup if own and team != own), None)


def _players(notification: Notification) -> list[Entry]:
    entries = for_all(_entries)
    return [entries[pk] for pk in notification.values["lineup"] if pk in entries]


def _entries(notifications: Sequence[Notification]) -> dict[int, Entry]:
    lineups = (each.values["lineup"] for each in notifications if "match" in each.values)
    return labelled(pk for lineup in lineups for pk in lineup)


@kind("correction", gettext_lazy("A result of mine is corrected"))
def _correction(notification: Notification) -> Text | None:
    t, values = event_of(notification), notification.values
    if t is None:
        return None
    title, old, new = wording.match_title(values["title"]), values["old"], values["new"]
    versus = pgettext("between the players of a match", " v ")
    players = versus.join(entry.label for entry in _players(notification))
    if any(new):
        # Translators: {match} is a title, and {new} and {old} are results such as "1-0, draw".
        message = _("{match}, {players}: the result is now {new}. It was {old}.")
    else:
        message = _("{match}, {players}: the result, {old}, no longer counts.")
    detail = message.format(match=title, players=players, new=_results(new), old=_results(old))
    match = fetch(notification, Match.objects.all(), lambda each: each.values["match"])
    corrected_again = (match.results if match else [])[: len(new)] != new
    page = reverse("tournament-log", args=[t.pk])
    title = _("A result was corrected in {event}").format(event=t.name)
    return Text(title, detail, page, corrected_again)


def _results(results: Sequence[str | None]) -> str:
    return commas(map(wording.result_text, results or [None]))


@kind("forfeited", gettext_lazy("I forfeited a match"), in_bar=True)
def _forfeited(notification: Notification) -> Text | None:
    ended = Match.objects.filter(tournament__in=visible_events(), status=Match.Status.FINISHED)
    lost = ended.exclude(winner__player=notification.player_id)
    if not (match := fetch(notification, lost.select_related("tournament", "stage"))):
        return None
    t = match.tournament
    detail = _("You were not ready in time for {match}").format(match=match.title)
    return Text(_("You forfeited a match"), f"{detail} · {t.name}", t.get_absolute_url())


@kind("left_out", gettext_lazy("I missed a check-in"), in_bar=True)
def _left_out(notification: Notification) -> Text | None:
    out = Entry.objects.filter(tournament__in=visible_events()).exclude(status=Entry.Status.ACTIVE)
    if not (entry := fetch(notification, out.select_related("tournament"))):
        return None
    t = entry.tournament
    detail = _("{event} began without you").format(event=t.name)
    return Text(_("You missed the check-in"), detail, t.get_absolute_url())
