"""Checks on an event's option `teams`."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Count

from tournaments.models import Tournament
from tournaments.services.validation import invalid
from tournaments.teams import rules
from web.refusals import Refusal


def settled(t: Tournament) -> dict[str, Any] | None:
    if t.teams is None:
        return None
    if t.variant.seats > 2:
        detail = f"A board has two players, and {t.variant.slug} seats {t.variant.seats}."
        raise invalid("teams", detail)
    if t.hosted:
        raise invalid("teams", "A hosted event ranks single bots, so it takes no teams.")
    return rules.settled(t.teams)


def check_change(t: Tournament, old: Mapping[str, Any] | None) -> None:
    if t.teams == old:
        return
    if t.status != Tournament.Status.OPEN:
        for option in rules.OPTIONS:
            before, after = ((values or {}).get(option.name) for values in (old, t.teams))
            if before != after and not option.editable:
                detail = f"teams.{option.name} cannot be changed once the event has started."
                raise Refusal(409, "already_started", detail, field="teams")
    if bool(old) != bool(t.teams) and (t.entries.exists() or t.entered_teams.exists()):
        raise invalid("teams", "Remove the entrants before changing between players and teams.")
    sized = t.entered_teams.annotate(size=Count("members"))
    if t.teams and (team := sized.filter(size__gt=t.team_rules.size).first()):
        raise invalid("teams", f"{team} has {team.size} players, more than that leaves room for.")
