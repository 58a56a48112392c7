"""The organiser's say in a round's pairing: swapping two players, or pairing it all by hand."""

from copy import copy
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from players.models import Player
from players.pages import posted
from tournaments import store
from tournaments.admin.confirming import as_seen
from tournaments.admin.pages import event_page, go, paged, show
from tournaments.admin.results import extra_board
from tournaments.digest import digest
from tournaments.models import Entry, Stage, Team, Tournament
from tournaments.queries.teams.matches import fixture_rows
from tournaments.services.advancing import lifecycle, rounds
from tournaments.services.validation import check_round, require_pairing_by_round
from web.forms import refusals_on

# Past this, a menu of everyone for every seat makes too heavy a page; names are typed instead.
_MOST_IN_MENUS = 60
_MOST_IN_SWAP_MENUS = 500


Field = dict[str, Entry | Team]
"""Those who can be paired, by the name that is typed for each."""


def _named(competitor: Entry | Team) -> rounds.Named:
    return competitor if isinstance(competitor, Team) else competitor.player


def _shown(name: str, competitor: Entry | Team) -> str:
    return name if isinstance(competitor, Team) else f"{competitor.plain_label} ({name})"


def _seat(label: str, field: Field, *, menu: bool) -> forms.Field:
    def clean(name: str) -> rounds.Named:
        return _named(field[name])

    seat = forms.TypedChoiceField(
        label=label,
        choices=[
            ("", "Choose…"),
            *((name, _shown(name, each)) for name, each in field.items()),
        ],
        coerce=clean,
        empty_value=None,
        error_messages={"invalid_choice": "Nobody in this round has the account name %(value)s."},
    )
    if not menu:
        seat.widget = forms.TextInput(
            {"list": "field", "placeholder": "Account name", "autocapitalize": "none"}
        )
    return seat


def _by_name(event: Tournament, competitors: Any) -> Field:
    listed = competitors if event.teams else competitors.select_related("player")
    return {_named(one).name: one for one in sorted(listed, key=lambda one: one.label.casefold())}


def _latest_round(event: Tournament) -> object:
    stage = event.stage()
    boards = stage.fixtures.filter(round=stage.rounds_paired).order_by("number")
    return stage.number, stage.rounds_paired, list(boards.values_list("lineup", flat=True))


@event_page
def pairings(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    seen = digest(_latest_round(event))
    stage = event.stage()
    require_pairing_by_round(stage)
    number = stage.rounds_paired
    boards = stage.fixtures.filter(round=number).order_by("number")
    unbegun = [match for match in boards if not match.begun]
    ids = [pk for match in unbegun for pk in match.lineup]
    movable = _by_name(event, event.competitors.filter(pk__in=ids))
    form = forms.Form(posted(request, "swap"))
    form.fields["one"] = _seat(
        "This team" if event.teams else "This player",
        movable,
        menu=len(movable) <= _MOST_IN_SWAP_MENUS,
    )
    form.fields["other"] = _seat(
        "Changes places with", movable, menu=len(movable) <= _MOST_IN_SWAP_MENUS
    )
    if form.is_valid():
        with refusals_on(form), as_seen(request, event, _latest_round):
            one, other = form.cleaned_data["one"], form.cleaned_data["other"]
            rounds.swap_players(actor, event, number, one, other)
            messages.success(request, "They have changed places.")
            return go(event, "pairings")
    over = not store.has_unfinished(stage)
    live = event.status not in Tournament.OVER
    page = paged(request, boards)
    return show(
        request,
        event,
        "pairings",
        "pairings",
        seen=seen,
        stage=stage,
        page=page,
        rows=fixture_rows(event, page),
        pairing=stage.round_set.filter(number=number).first(),
        form=form if form.is_bound or (live and len(movable) > 1) else None,
        extra_board=extra_board.offer(event),
        obstacle=lifecycle.why_no_start(event) if event.status == Tournament.Status.OPEN else "",
        can_redo=live and unbegun and len(unbegun) == len(boards),
        following=number + 1 if live and over and number != stage.rounds else None,
    )


@event_page
def by_hand(request: HttpRequest, actor: Player, event: Tournament, number: int) -> HttpResponse:
    stage = event.stage()
    require_pairing_by_round(stage)
    check_round(stage, number)
    seen = digest(_latest_round(event))
    field = _field(event, stage, number)
    menu = len(field) <= _MOST_IN_MENUS
    form = forms.Form(posted(request, "pair"), initial=_as_paired(stage, number, field))
    seats = [(f"first{board}", f"second{board}") for board in range(1, len(field) // 2 + 1)]
    seat = _seat("", field, menu=menu)
    for board, (first, second) in enumerate(seats, 1):
        place = f"Match {board}, on board 1" if event.teams else f"Board {board}"
        form.fields[first] = _relabelled(seat, f"{place}, moves first")
        form.fields[second] = _relabelled(seat, f"{place}, moves second")
    if len(field) % 2:
        form.fields["bye"] = _relabelled(seat, "Has the bye")
    if form.is_valid():
        with refusals_on(form), as_seen(request, event, _latest_round):
            given = form.cleaned_data
            pairs = [[given[first], given[second]] for first, second in seats]
            rounds.pair_round(actor, event, number, pairs=pairs, bye=given.get("bye"))
            messages.success(request, f"Round {number} is paired.")
            return go(event, "pairings")
    title = f"Pair round {number} by hand"
    typed = {} if menu else field
    return show(
        request, event, "by_hand", "pairings", title=title, form=form, typed=typed, seen=seen
    )


def _relabelled(seat: forms.Field, label: str) -> forms.Field:
    """A shallow copy, so that all seats share one list of choices."""
    seat = copy(seat)
    seat.label = label
    return seat


def _field(event: Tournament, stage: Stage, number: int) -> Field:
    playing = event.competitors.filter(status=Entry.Status.ACTIVE, pk__in=stage.seeds)
    if event.status == Tournament.Status.OPEN:
        playing = lifecycle.starters(event)
    absent = stage.sitting_out.filter(round=number).values("entry")
    return _by_name(event, playing.exclude(pk__in=absent))


def _as_paired(stage: Stage, number: int, field: Field) -> dict[str, str | None]:
    names = {entry.pk: name for name, entry in field.items()}
    initial: dict[str, str | None] = {}
    for match in stage.fixtures.filter(round=number):
        seats = ["bye"] if match.is_bye else [f"first{match.number}", f"second{match.number}"]
        initial |= {seat: names.get(pk) for seat, pk in zip(seats, match.lineup, strict=True)}
    return initial
