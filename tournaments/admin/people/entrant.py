"""One entrant: their name and seed, requested byes, leaving and coming back."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404

from players.models import Player
from players.pages import posted
from players.rosters.cells import MAX_RATING, MAX_SEED
from players.services import managed_accounts, names
from tournaments.admin import fields
from tournaments.admin.confirming import as_seen
from tournaments.admin.pages import event_page, go, number_in, show
from tournaments.digest import digest
from tournaments.models import Entry, Stage, Tournament
from tournaments.queries import advice, matches
from tournaments.services.entrants import absences, entries, withdrawals
from web.forms import refusals_on, reporting

_MOST_MATCHES = 100


class EntryForm(forms.Form):
    alias = forms.CharField(label="Name in this event", max_length=80, required=False)
    seed = fields.whole("Seed", 1, MAX_SEED, "By rating")
    rating = fields.figure("Rating for seeding", 0, MAX_RATING, "The site's")


class ByeForm(forms.Form):
    round = forms.TypedChoiceField(coerce=int)  # its choices depend on the event
    points = forms.TypedChoiceField(
        label="Scores", coerce=float, choices=[("0.5", "As a draw"), ("0", "Nothing")]
    )

    def __init__(self, data: QueryDict | None, event: Tournament, stage: Stage | None) -> None:
        super().__init__(data)
        last = advice.planned_rounds(event, stage) if stage else 0
        self.rounds = range(stage.rounds_paired + 1, last + 1) if stage else range(0)
        choices = [(number, number) for number in self.rounds]
        self.fields["round"] = forms.TypedChoiceField(coerce=int, choices=choices)


@event_page
def entrant(request: HttpRequest, actor: Player, event: Tournament, entry_id: int) -> HttpResponse:
    entry = get_object_or_404(event.entries.select_related("player__owner"), pk=entry_id)
    stage = _stage_with_byes(event, entry)
    details = EntryForm(posted(request, "edit"), initial=vars(entry))
    for name in ("seed", "rating"):
        details.fields[name].disabled = event.status != Tournament.Status.OPEN
    bye = ByeForm(posted(request, "bye"), event, stage)
    leave = fields.ReasonForm(posted(request, "withdraw") or posted(request, "disqualify"))

    if details.is_valid():
        with refusals_on(details):
            alias = names.clean_display_name(details.cleaned_data["alias"])
            entries.edit_entry(actor, entry, **details.cleaned_data | {"alias": alias})
            messages.success(request, "Saved.")
            return go(event, "entrants")
    if stage and bye.is_valid():
        with refusals_on(bye):
            absences.request_absence(
                actor, event, entry.player, stage=stage.number, **bye.cleaned_data
            )
            return go(event, "entrant", entry.pk)
    if leave.is_valid():
        with refusals_on(leave), as_seen(request, event, is_open):
            barred = request.POST["action"] == "disqualify"
            withdrawals.withdraw(
                actor, event, entry.player, disqualify=barred, **leave.cleaned_data
            )
            done = f"{entry.label} is {'disqualified' if barred else 'withdrawn'}."
            struck = event.status == Tournament.Status.OPEN and not barred
            messages.success(request, f"{done} {_how_to_add_again(entry)}" if struck else done)
            return go(event, "entrants")
    if request.POST.get("action") in ("rejoin", "plays"):
        with reporting(request):
            _take_back(request, actor, event, entry)
        return go(event, "entrant", entry.pk)
    return show(
        request,
        event,
        "entrant",
        "entrants",
        title=entry.label,
        entry=entry,
        details=details,
        bye=bye if bye.rounds and entry.is_active else None,
        leave=leave,
        seen=digest(is_open(event)),
        absences=entry.absences.select_related("stage").order_by("stage", "round"),
        rows=matches.entry_rows(entry, _MOST_MATCHES),
        most_rows=_MOST_MATCHES,
        no_way_back=None if entry.is_active else withdrawals.why_no_rejoin(actor, event, entry),
        rules=event.stage().rules,
        managed=managed_accounts.managed_by(actor).filter(pk=entry.player_id).exists(),
    )


def is_open(event: Tournament) -> bool:
    """Before the start a withdrawal removes an entry; after it, it forfeits matches."""
    return event.status == Tournament.Status.OPEN


def _how_to_add_again(entry: Entry) -> str:
    given = {
        "name": entry.alias,
        "seed": entry.seed,
        "rating": entry.rating and f"{entry.rating:g}",
    }
    details = "".join(f", {name} {value}" for name, value in given.items() if value)
    return f"To undo this, add the account {entry.player.name} again{details}."


def _stage_with_byes(event: Tournament, entry: Entry) -> Stage | None:
    if event.status in Tournament.OVER or event.teams:
        return None
    unfinished = (stage for stage in event.stages.all() if stage.status != Stage.Status.FINISHED)
    theirs = (s for s in unfinished if s.status == Stage.Status.WAITING or entry.pk in s.seeds)
    return next((stage for stage in theirs if stage.rules.pairs_by_round), None)


def _take_back(request: HttpRequest, actor: Player, event: Tournament, entry: Entry) -> None:
    if request.POST["action"] == "rejoin":
        back = withdrawals.rejoin(actor, event, entry.player).is_active
        state = "back in the event" if back else "no longer disqualified, and counts as withdrawn"
        messages.success(request, f"{entry.label} is {state}.")
    else:
        stage, number = (number_in(request.POST.get(name)) for name in ("stage", "round"))
        absences.cancel_absence(actor, event, entry.player, number or 0, stage=stage)
