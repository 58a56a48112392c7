"""The words for what is stored as a kind and its values: match titles and log entries."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

from django.utils.timesince import timesince

# By kind of round: its title, and the title of one of its matches.
_TITLES = {
    "main": ("Round {round}", "Round {round}, match {number}"),
    "winners": ("Winners' round {round}", "Winners' round {round}, match {number}"),
    "losers": ("Losers' round {round}", "Losers' round {round}, match {number}"),
    "quarter_final": ("Quarter-final", "Quarter-final {number}"),
    "semi_final": ("Semi-final", "Semi-final {number}"),
    "final": ("Final", "Final"),
    "third_place": ("Third place", "Third place"),
    "grand_final": ("Grand final", "Grand final"),
    "second_grand_final": ("Second grand final", "Second grand final"),
}

# By what won a match that ended level.
DECIDED = {
    "higher_seed": "on seed",
    "less_time": "on time",
    "board_count": "on board count",
    "bottom_board": "on top boards",
}

_DOWN = "The site was down for {downtime}."
_NO_START = "Could not start on time:"
# By kind of entry: the `action` that the API shows and pages filter by, and the text.
LOG_KINDS = {
    "created": ("created", "The event was created."),
    "edited": ("edited", "Changed the settings: {settings}."),
    "handed_over": ("edited", "The event was handed to another organiser."),
    "joined_club": ("edited", "The event was moved to a club."),
    "left_club": ("edited", "The event was taken out of its club."),
    "started": ("started", "Started with {entrants} entrants."),
    "not_started": ("not_started", f"{_NO_START} the entrants do not suit its format."),
    "too_few_to_start": (
        "not_started",
        f"{_NO_START} it needed at least {{needed}} entrants to be there, and had {{entrants}}.",
    ),
    "too_many_to_start": ("not_started", f"{_NO_START} {{entrants:,}} entrants are too many."),
    "overdue_at_start": ("not_started", f"{_NO_START} a due time had already passed."),
    "paused": ("paused", "The event was paused."),
    "resumed": ("resumed", "The event was resumed."),
    "cancelled": ("cancelled", "The event was cancelled."),
    "finished": ("finished", "The event finished."),
    "check_in_extended": ("postponed", f"{_DOWN} Check-in was extended."),
    "timetable_moved": ("postponed", f"{_DOWN} The rest of the timetable was put back by as long."),
    "rounds_extended": ("postponed", f"{_DOWN} The rounds that were open are due that much later."),
    "repeat_failed": ("repeat", "The next event could not be made, so the repeat has ended."),
    "repeat_unattended": (
        "repeat",
        "{events} events in a row had no game, so the repeat has ended.",
    ),
    "categories_corrected": ("edited", "The categories for prizes were corrected."),
    "series_full": ("series", "This event was left out of a series that is full."),
    "entered": ("entered", "Entered after the start."),
    "walk_in": ("check_in", "Was entered and checked in at the door."),
    "new_walk_in": ("check_in", "Was entered and checked in at the door, with a new account."),
    "checked_in": ("check_in", "Was checked in."),
    "checked_out": ("check_in", "The check-in was taken back."),
    "helper_added": ("helpers", "A helper was appointed."),
    "helper_removed": ("helpers", "A helper was removed."),
    "extra_board": ("paired", "{match} was added as an extra board."),
    "withdrew": ("withdrawn", "Withdrew."),
    "withdrawn": ("withdrawn", "Was withdrawn."),
    "no_program": ("withdrawn", "Was left out, having no working submission."),
    "disqualified": ("disqualified", "Disqualified."),
    "reinstated": ("reinstated", "The disqualification was lifted."),
    "rejoined": ("rejoined", "Rejoined."),
    "bye_requested": ("absence", "Sits out round {round} for {points:g}."),
    "bye_cancelled": ("absence", "Plays round {round} after all."),
    "paired": ("paired", "Round {round} was paired by hand."),
    "swapped": ("swapped", "Changed places in round {round}."),
    "moved_online": ("venue", "{match} is played online."),
    "moved_to_board": ("venue", "{match} is played over the board."),
    "result": ("result", "{match}: result entered."),
    "corrected": ("corrected", "{match}: result corrected."),
    "ruled": ("corrected", "{match}: a ruling on game {game} changed its result."),
    "voided": ("voided", "{voided} was voided by the correction of {corrected}."),
    "team_entered": ("entered", "{team} entered after the start."),
    "team_edited": ("edited", "{team}: its players, captain or name changed."),
    "team_withdrawn": ("withdrawn", "{team} was withdrawn."),
    "team_disqualified": ("disqualified", "{team} was disqualified."),
    "team_reinstated": ("reinstated", "The disqualification of {team} was lifted."),
    "team_rejoined": ("rejoined", "{team} rejoined."),
    "team_bye_requested": ("absence", "{team} sits out round {round} for {points:g}."),
    "team_bye_cancelled": ("absence", "{team} plays round {round} after all."),
    "team_swapped": ("swapped", "{team} changed places in round {round}."),
    "line_up": ("line_up", "{team} set its line-up for round {round}."),
    "reported": ("reported", "{team_match}: {team} reported the results."),
    "confirmed": ("reported", "{team_match}: the report of {team} was confirmed."),
    "disputed": ("disputed", "{team_match}: the report of {team} was disputed."),
    "relay_began": ("moves", "{match}: game {game} is relayed live."),
    "relay_stopped": ("moves", "{match}: the relay of game {game} was called off."),
    "moves_attached": ("moves", "{match}: the moves of game {game} were entered."),
    "moves_replaced": ("moves", "{match}: the moves of game {game} were changed."),
    "forfeited": ("forfeited", "{match} was forfeited: the grace time ran out."),
    # Older releases stored the sentence itself.
    "text": ("", "{text}"),
}


def round_title(title: Mapping[str, Any]) -> str:
    return _TITLES[title["kind"]][0].format_map(title)


def match_title(title: Mapping[str, Any]) -> str:
    name = _TITLES[title["kind"]][1].format_map(title)
    return f"{name}, board {title['board']}" if "board" in title else name


def log_text(kind: str, values: Mapping[str, Any]) -> str:
    return LOG_KINDS[kind][1].format_map({name: _worded(name, values[name]) for name in values})


def _worded(name: str, value: Any) -> Any:
    if name in ("match", "team_match", "voided", "corrected"):
        return match_title(value)
    if name == "settings":
        return ", ".join(value) or "nothing"
    if name == "downtime":
        start = datetime.fromtimestamp(0, UTC)
        return timesince(start, start + timedelta(seconds=value))
    return value
