"""The words for an entry of an event's log, which is stored as a kind and its values."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

from django.utils.timesince import timesince
from django.utils.translation import gettext, gettext_noop, ngettext_lazy, pgettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from tournaments.wording import match_title
from web.wording import commas, number

# By kind of entry: the `action` that the API shows and pages filter by, and the text.
LOG_KINDS: dict[str, tuple[str, Any]] = {
    "created": ("created", _("The event was created.")),
    # Translators: {settings} is a list of the messages with the context "an event's setting".
    "edited": ("edited", _("Changed the settings: {settings}.")),
    "handed_over": ("edited", _("The event was handed to another organiser.")),
    "joined_club": ("edited", _("The event was moved to a club.")),
    "left_club": ("edited", _("The event was taken out of its club.")),
    "started": (
        "started",
        ngettext_lazy(
            "Started with {entrants} entrant.", "Started with {entrants} entrants.", "entrants"
        ),
    ),
    "not_started": (
        "not_started",
        _("Could not start on time: the entrants do not suit its format."),
    ),
    "too_few_to_start": (
        "not_started",
        ngettext_lazy(
            "Could not start on time: it needed at least {needed} entrant to be there, "
            "and had {entrants}.",
            "Could not start on time: it needed at least {needed} entrants to be there, "
            "and had {entrants}.",
            "needed",
        ),
    ),
    "too_many_to_start": (
        "not_started",
        ngettext_lazy(
            "Could not start on time: {many} entrant is too many.",
            "Could not start on time: {many} entrants are too many.",
            "entrants",
        ),
    ),
    "overdue_at_start": (
        "not_started",
        _("Could not start on time: a due time had already passed."),
    ),
    "paused": ("paused", _("The event was paused.")),
    "resumed": ("resumed", _("The event was resumed.")),
    "cancelled": ("cancelled", _("The event was cancelled.")),
    "finished": ("finished", _("The event finished.")),
    "check_in_extended": (
        "postponed",
        # Translators: {downtime} is like "2 hours, 5 minutes", in its dictionary form.
        _("The site was down for {downtime}. Check-in was extended."),
    ),
    "timetable_moved": (
        "postponed",
        _("The site was down for {downtime}. The rest of the timetable was put back by as long."),
    ),
    "rounds_extended": (
        "postponed",
        _("The site was down for {downtime}. The rounds that were open are due that much later."),
    ),
    "repeat_failed": ("repeat", _("The next event could not be made, so the repeat has ended.")),
    "repeat_unattended": (
        "repeat",
        ngettext_lazy(
            "{events} event in a row had no game, so the repeat has ended.",
            "{events} events in a row had no game, so the repeat has ended.",
            "events",
        ),
    ),
    "categories_corrected": ("edited", _("The categories for prizes were corrected.")),
    "series_full": ("series", _("This event was left out of a series that is full.")),
    # Translators: It follows an entrant's name and a colon.
    "entered": ("entered", _("Entered after the start.")),
    # Translators: It follows an entrant's name and a colon.
    "walk_in": ("check_in", _("Was entered and checked in at the door.")),
    # Translators: It follows an entrant's name and a colon.
    "new_walk_in": ("check_in", _("Was entered and checked in at the door, with a new account.")),
    # Translators: It follows an entrant's name and a colon.
    "checked_in": ("check_in", _("Was checked in.")),
    "checked_out": ("check_in", _("The check-in was taken back.")),
    "helper_added": ("helpers", _("A helper was appointed.")),
    "helper_removed": ("helpers", _("A helper was removed.")),
    # Translators: In the log, {match} is a title such as "Round 2, match 3".
    "extra_board": ("paired", _("{match} was added as an extra board.")),
    # Translators: It follows an entrant's name and a colon.
    "withdrew": ("withdrawn", _("Withdrew.")),
    # Translators: It follows an entrant's name and a colon.
    "withdrawn": ("withdrawn", _("Was withdrawn.")),
    # Translators: It follows an entrant's name and a colon.
    "no_program": ("withdrawn", _("Was left out, having no working submission.")),
    # Translators: It follows an entrant's name and a colon.
    "disqualified": ("disqualified", _("Disqualified.")),
    "reinstated": ("reinstated", _("The disqualification was lifted.")),
    # Translators: It follows an entrant's name and a colon.
    "rejoined": ("rejoined", _("Rejoined.")),
    # Translators: {points} is what the round scores: 0 or 0.5.
    "bye_requested": ("absence", _("Sits out round {round} for {points}.")),
    # Translators: It follows an entrant's name and a colon.
    "bye_cancelled": ("absence", _("Plays round {round} after all.")),
    "paired": ("paired", _("Round {round} was paired by hand.")),
    # Translators: It follows an entrant's name and a colon.
    "swapped": ("swapped", _("Changed places in round {round}.")),
    "moved_online": ("venue", _("{match} is played online.")),
    "moved_to_board": ("venue", _("{match} is played over the board.")),
    "result": ("result", _("{match}: result entered.")),
    "corrected": ("corrected", _("{match}: result corrected.")),
    "ruled": ("corrected", _("{match}: a ruling on game {game} changed its result.")),
    # Translators: Both are the titles of matches.
    "voided": ("voided", _("{voided} was voided by the correction of {corrected}.")),
    # Translators: In the log, {team} is a team's name.
    "team_entered": ("entered", _("{team} entered after the start.")),
    "team_edited": ("edited", _("{team}: its players, captain or name changed.")),
    "team_withdrawn": ("withdrawn", _("{team} was withdrawn.")),
    "team_disqualified": ("disqualified", _("{team} was disqualified.")),
    "team_reinstated": ("reinstated", _("The disqualification of {team} was lifted.")),
    "team_rejoined": ("rejoined", _("{team} rejoined.")),
    # Translators: {points} is what the round scores: 0 or 0.5.
    "team_bye_requested": ("absence", _("{team} sits out round {round} for {points}.")),
    "team_bye_cancelled": ("absence", _("{team} plays round {round} after all.")),
    "team_swapped": ("swapped", _("{team} changed places in round {round}.")),
    "line_up": ("line_up", _("{team} set its line-up for round {round}.")),
    # Translators: {team_match} is a title such as "Round 2, match 3".
    "reported": ("reported", _("{team_match}: {team} reported the results.")),
    "confirmed": ("reported", _("{team_match}: the report of {team} was confirmed.")),
    "disputed": ("disputed", _("{team_match}: the report of {team} was disputed.")),
    "relay_began": ("moves", _("{match}: game {game} is relayed live.")),
    "relay_stopped": ("moves", _("{match}: the relay of game {game} was called off.")),
    "moves_attached": ("moves", _("{match}: the moves of game {game} were entered.")),
    "moves_replaced": ("moves", _("{match}: the moves of game {game} were changed.")),
    "forfeited": ("forfeited", _("{match} was forfeited: the grace time ran out.")),
    # Older releases stored the sentence itself.
    "text": ("", "{text}"),
}

# Those that can change after the start. English keeps the names that the API gives them.
_SETTINGS = {
    "name": pgettext_lazy("an event's setting", "name"),
    "description": pgettext_lazy("an event's setting", "description"),
    # Translators: When the next round is paired.
    "advance": pgettext_lazy("an event's setting", "advance"),
    # Translators: How long a match waits for a missing player.
    "grace_seconds": pgettext_lazy("an event's setting", "grace_seconds"),
    "allow_undo": pgettext_lazy("an event's setting", "allow_undo"),
    "time_zone": pgettext_lazy("an event's setting", "time_zone"),
    # Translators: When the event ends.
    "ends_at": pgettext_lazy("an event's setting", "ends_at"),
    # Translators: The time that a clock starts with.
    "initial_ms": pgettext_lazy("an event's setting", "initial_ms"),
    # Translators: The time that each move adds.
    "increment_ms": pgettext_lazy("an event's setting", "increment_ms"),
    # Translators: The time allowed for one move.
    "move_ms": pgettext_lazy("an event's setting", "move_ms"),
    # Translators: Who may enter.
    "access": pgettext_lazy("an event's setting", "access"),
    # Translators: The invitation code.
    "code": pgettext_lazy("an event's setting", "code"),
    "late_entry": pgettext_lazy("an event's setting", "late_entry"),
    "max_entries": pgettext_lazy("an event's setting", "max_entries"),
    # Translators: The most entries that one person may make.
    "max_per_owner": pgettext_lazy("an event's setting", "max_per_owner"),
    # Translators: Whether bots are shown under their authors' names.
    "real_names": pgettext_lazy("an event's setting", "real_names"),
    "teams": pgettext_lazy("an event's setting", "teams"),
    "stages": pgettext_lazy("an event's setting", "stages"),
}

# The reasons that the site itself gives. They are stored in English, beside people's own.
FROM_THE_CAPTAINS = gettext_noop("From the captains.")
ACCOUNT_CLOSED = gettext_noop("The account was closed.")
ACCOUNT_SUSPENDED = gettext_noop("The account was suspended.")
CHECK_FAILED = gettext_noop("Its submission failed the check.")
NEVER_STARTED = gettext_noop("It had not started when the next was due.")
_OWN_REASONS = {FROM_THE_CAPTAINS, ACCOUNT_CLOSED, ACCOUNT_SUSPENDED, CHECK_FAILED, NEVER_STARTED}


def log_text(kind: str, values: Mapping[str, Any]) -> str:
    worded = {name: _worded(name, values[name]) for name in values}
    if "entrants" in values:  # It picks the plural form, and so has to stay an int.
        worded["many"] = number(values["entrants"])
    return str(LOG_KINDS[kind][1].format(**worded))


def site_reason(reason: str) -> str:
    return gettext(reason) if reason in _OWN_REASONS else reason


def _worded(name: str, value: Any) -> Any:
    if name in ("match", "team_match", "voided", "corrected"):
        return match_title(value)
    if name == "settings":
        changed = commas(_SETTINGS.get(setting, setting) for setting in value)
        return changed or pgettext("an event's setting", "nothing")
    if name == "points":
        return number(value, -1)
    if name == "downtime":
        start = datetime.fromtimestamp(0, UTC)
        return timesince(start, start + timedelta(seconds=value))
    return value
