"""An event's settings, in an organiser's units and words."""

from datetime import datetime
from typing import Any

from django import forms
from django.utils import timezone

from games.models import Variant
from players.models import Club, Player
from players.services.accounts import time_zones
from tournaments.admin.fields import WallClockField, chips, figure, on_the_wall, tick, whole
from tournaments.admin.planning.stage_form import option_field
from tournaments.formats.base import Format
from tournaments.formats.size import MAX_ENTRIES
from tournaments.models import Tournament, Venue
from tournaments.openings.lists import OPENINGS_HELP, format_openings
from tournaments.services.planning.hosting import LEAST_MEMORY_MB
from tournaments.services.planning.setup import EDITABLE_WHILE_RUNNING, FIELDS
from tournaments.services.planning.stages import event_defaults
from tournaments.services.timetable import EVENT_TIMES
from tournaments.services.validation import formats_with
from tournaments.teams.rules import OPTIONS as TEAM_OPTIONS
from web.widgets import LongSelect

# The form's field, then the model's field and how many of its units one of the form's is.
_UNITS = {
    "minutes": ("initial_ms", 60_000),
    "increment": ("increment_ms", 1000),
    "per_move": ("move_ms", 1000),
    "grace": ("grace_seconds", 60),
}
_DAY = 86_400
_GRACE_HELP = "Then they forfeit. An arena waits half a minute unless you give a time."
_PUBLIC_ACCESS = [("open", "Anyone"), ("code", "Those with the code")]


class EventForm(forms.Form):
    name = forms.CharField(max_length=100)
    description = forms.CharField(
        max_length=5000, required=False, widget=forms.Textarea({"rows": 2})
    )
    variant = forms.ModelChoiceField(Variant.objects.order_by("pk"), label="Game", empty_label=None)
    venue = chips("Played", Venue.choices, "A single match can be moved to the other later.")
    rated = chips(
        "Rated",
        [("", "Unless it is private"), ("on", "Yes"), ("off", "No")],
        "Rated games move Elo ratings, also those entered by hand. Ratings are public.",
        required=False,
    )

    minutes = figure("Minutes each", 0.001, 30 * 1440, "No bank of time")
    increment = figure("Seconds added per move", 0, _DAY, "0")
    per_move = figure("Most seconds for a move", 0.001, 30 * _DAY, "No limit")
    grace = figure("Minutes to wait for a player", 0, 30 * 1440, "5", _GRACE_HELP)
    allow_undo = tick("Players may agree to take moves back")

    admits = chips("Open to", Tournament.Admits.choices)
    access = chips(
        "Who can enter",
        [*_PUBLIC_ACCESS, ("private", "Only those I enter")],
        "The last also hides the event and its games from everyone else.",
    )
    code = forms.CharField(
        label="Invitation code",
        max_length=40,
        required=False,
        widget=forms.TextInput({"placeholder": "Made up for you"}),
    )
    max_entries = whole("Most entrants", 2, MAX_ENTRIES, "No limit")
    max_per_owner = whole("Most entries per person", 1, MAX_ENTRIES, "No limit")
    check_in = tick("Entrants must check in", "Whoever has not is left out at the start.")
    late_entry = tick(
        "Players may join after the start",
        f"For {formats_with('takes_late_entries')}. You can always add them.",
    )
    real_names = chips(
        "Bots are shown under the roster's names",
        [("", "Unless the site runs them"), ("on", "Yes"), ("off", "No")],
        "You always see them. Choose this before you import a roster, which names the bots.",
        required=False,
    )

    time_zone = forms.ChoiceField(
        choices=lambda: [(z, z) for z in sorted(time_zones())],
        widget=LongSelect,
        help_text="If you change it, the event and its rounds keep their times on the clock.",
    )
    starts_at = WallClockField(label="Starts by itself at", help_text="Or start it by hand.")
    ends_at = WallClockField(label="Ends at", help_text=f"For {formats_with('takes_an_end')} only.")
    advance = chips(
        "Each round is paired", Tournament.Advance.choices, f"For {formats_with('pairs_by_round')}."
    )

    hosted = tick(
        "The site runs the bots",
        "Entrants upload their programs. A bot with no working one is left out at the start.",
    )
    memory_mb = whole("Megabytes for each bot", LEAST_MEMORY_MB, 1 << 20, "256")
    deadline = WallClockField(
        label="Deadline for submissions",
        help_text="Later work is marked late, and plays only for a bot that has no other.",
    )

    points_win = figure("Points for a win", 0, 100, "1")
    points_draw = figure("Points for a draw", 0, 100, "0.5")
    points_bye = figure("Points for a bye", 0, 100, "As for a win")

    opening_kind = chips(
        "Games start from",
        [("none", "The empty board"), ("generated", "Generated openings"), ("list", "My list")],
        "Each opening is played from both sides, so matches need an even number of games.",
    )
    opening_count = whole("Openings to generate", 1, 1000, "100")
    openings = forms.CharField(
        label="My list",
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text=OPENINGS_HELP,
    )

    def __init__(self, data: Any, event: Tournament | None, preset: dict[str, Any]) -> None:
        slug = preset.get("variant", "gomoku")
        variant = event.variant if event else Variant.objects.filter(slug=slug).first()
        super().__init__(data, initial=_initial(event) | preset | {"variant": variant})
        self._event = event
        self.fields |= {option.name: option_field(option, None) for option in TEAM_OPTIONS}
        self.fields["boards"].widget.attrs["placeholder"] = "No teams"
        if event and event.status != Tournament.Status.OPEN:
            self._freeze(event)

    def offer_clubs(self, actor: Player, wanted: str) -> None:
        """For a new event. Staff who are not organisers can create one only in their club."""
        if clubs := Club.objects.managed_by(actor):
            self.fields["club"] = forms.ModelChoiceField(
                clubs,
                to_field_name="slug",
                initial=wanted,
                required=not actor.is_organiser,
                empty_label="No club" if actor.is_organiser else None,
                help_text="Its staff share the event.",
            )
            self.order_fields(["name", "description", "club"])

    def _freeze(self, event: Tournament) -> None:
        """Offer only the changes that a started event accepts."""
        editable = {*EDITABLE_WHILE_RUNNING, *_UNITS}
        if not event.stage().rules.takes_an_end:
            editable.remove("ends_at")
        if event.teams:
            editable |= {option.name for option in TEAM_OPTIONS if option.editable}
        if event.audience:
            editable -= {"access", "code"}
        else:
            self.fields["access"] = chips("Who can enter", _PUBLIC_ACCESS)
        for name, field in self.fields.items():
            field.disabled = name not in editable

    def sections(self) -> dict[str, list[forms.BoundField]]:
        starts = {"name": "basics", "minutes": "clock", "admits": "entry", "time_zone": "times"}
        starts |= {"hosted": "hosting", "points_win": "points", "opening_kind": "openings"}
        starts["boards"] = "teams"
        sections: dict[str, list[forms.BoundField]] = {}
        for field in self:
            if field.name in starts:
                section = sections[starts[field.name]] = []
            section.append(field)
        return sections

    def settings(self) -> dict[str, Any]:
        """As the services take them."""
        given = {k: v for k, v in self.cleaned_data.items() if not self.fields[k].disabled}
        for name, (field, factor) in _UNITS.items():
            given[field] = None if given[name] is None else round(given[name] * factor)
        given["increment_ms"] = given["increment_ms"] or 0
        for name in given.keys() & {"rated", "real_names"}:
            given[name] = given[name] == "on" if given[name] else None
        for name in EVENT_TIMES:
            # The form shows no seconds and no offset, so it cannot restate a time exactly.
            if name not in self.changed_data:
                given.pop(name, None)
        if given.get("hosted"):
            given["hosting"] = {"memory_mb": given["memory_mb"]}
            given["hosting"]["deadline"] = self._deadline(given["deadline"])
        elif "hosted" in given:
            given["hosting"] = None
        # A frozen field is cleaned to its stored value.
        teams = {o.name: self.cleaned_data[o.name] for o in TEAM_OPTIONS}
        teams["ranking"] = teams["ranking"] or None
        given["teams"] = None if teams["boards"] is None else teams
        if "opening_kind" in given:
            generated = {"count": given["opening_count"]}
            kinds = {"none": None, "generated": generated, "list": given["openings"]}
            given["openings"] = kinds[given["opening_kind"]]
        if given.get("points_bye", 0) is None:
            given["points_bye"] = given["points_win"]
        return {name: value for name, value in given.items() if name in (*FIELDS, "club")}

    def _deadline(self, typed: datetime | None) -> datetime | None:
        """The stored one if it was left as it was, since the form shows no seconds."""
        kept = self._event and not {"deadline", "time_zone"} & {*self.changed_data}
        return self._event.deadline if self._event and kept else typed

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("reserves") and data.get("boards", 0) is None and not self.initial["teams"]:
            self.add_error("boards", "Give the number of boards, or clear the reserves.")
        if data.get("deadline") and not data.get("hosted"):
            self.add_error("deadline", "Tick “The site runs the bots”, or clear this.")
        if data.get("increment") and not data.get("minutes") and "minutes" not in self.errors:
            self.add_error("increment", "This adds to the minutes. Give those, or clear this.")
        if data.get("code") and "code" in self.changed_data and data.get("access") != "code":
            self.add_error("code", "Choose “Those with the code” to ask for it, or clear this.")
        if data.get("opening_kind") == "list" and not data.get("openings"):
            self.add_error("openings", "Give at least one opening.")
        typed = data.get("openings") and not self.initial["openings"]
        if typed and data.get("opening_kind") != "list":
            self.add_error("opening_kind", "Choose “My list” to use your list, or clear it.")


def _initial(event: Tournament | None) -> dict[str, Any]:
    source = event or Tournament(time_zone=timezone.get_current_timezone_name())
    initial = {name: getattr(source, name) for name in FIELDS if name != "variant"}
    initial |= source.teams or {}
    # A default is left blank, so that it follows a change of format.
    for name, default in event_defaults(event.stage(1).rules if event else Format()).items():
        if initial[name] == default and name != "points_bye":
            initial[name] = None
    chosen = source.rated_by_choice or source.status != Tournament.Status.OPEN
    initial["rated"] = ("on" if source.rated else "off") if chosen else ""
    initial["real_names"] = {None: "", True: "on", False: "off"}[source.real_names]
    for name, (field, factor) in _UNITS.items():
        initial[name] = initial[field] and initial[field] / factor
    for name in ("starts_at", "ends_at"):
        initial[name] = on_the_wall(initial[name], source)
    initial |= {"hosted": source.hosted, "deadline": on_the_wall(source.deadline, source)}
    initial["memory_mb"] = source.memory_mb if source.hosted else None
    if source.points_bye == source.points_win:
        initial["points_bye"] = None
    listed = format_openings(source.openings, source.variant.rules) if source.openings else ""
    initial |= {"opening_kind": "list" if listed else "none", "openings": listed}
    whole_numbers = {
        k: int(v) for k, v in initial.items() if isinstance(v, float) and v.is_integer()
    }
    return initial | whole_numbers
