"""One match: entering or correcting its results after a preview, and moving its venue."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from players.models import Player
from players.pages import posted
from tournaments.admin import fields
from tournaments.admin.pages import go, helper_page, show
from tournaments.admin.results.rulings import as_shown, fingerprint
from tournaments.digest import digest
from tournaments.models import Match, Tournament
from tournaments.queries.matches import MatchRow, match_rows
from tournaments.scoring import match_score
from tournaments.services.advancing import results
from tournaments.services.matchplay import board_moves, matches
from tournaments.services.matchplay.helper_limits import HelperLimits
from tournaments.services.matchplay.preview import Preview
from web.forms import refusals_on, reporting


class ResultsForm(forms.Form):
    shown = forms.CharField(widget=forms.HiddenInput)
    reason = fields.reason("Kept in the log with your name, where the players can read it.")

    def __init__(self, data: Any, row: MatchRow) -> None:
        match = row.match
        super().__init__(data, initial={"shown": fingerprint(match)})
        # A play-off is shown too: a correction may be what makes it necessary.
        rules = match.rules
        length = rules.games + rules.playoff_games * rules.needs_winner
        self.games = [f"game{number + 1}" for number in range(length)]
        for number, name in enumerate(self.games):
            extra = number - rules.games
            label = f"Play-off game {extra + 1}, if needed" if extra >= 0 else f"Game {number + 1}"
            self.fields[name] = _result_field(row, "Result" if length == 1 else label)
        self.initial.update(zip(self.games, match.results, strict=False))
        self.order_fields(self.games)
        self.match = match

    def results(self) -> list[str | None]:
        """Up to the last game that has or had a result, so that a running game is left alone."""
        given = [self.cleaned_data[name] or None for name in self.games]
        known = [*self.match.results, *[None] * len(given)]
        if self.match.stage.rules.eliminates:
            length = match_score.score(given, self.match.rules).length
            # Play-off games that the correction makes unnecessary fall away by themselves.
            if given[length:] == known[length : len(given)]:
                given = given[:length]
        while len(given) > 1 and given[-1] is None and known[len(given) - 1] is None:
            given.pop()
        return given

    def clean(self) -> None:
        if not self.match.results and not any(self.cleaned_data.get(name) for name in self.games):
            raise forms.ValidationError("Choose a result.")


def _result_field(row: MatchRow, label: str) -> forms.Field:
    names = [entry.label for entry in row.entries if entry]
    if len(names) != 2:
        note = f"The places of {', '.join(names)}, such as 2-1-2; x for one who did not play."
        return forms.CharField(label=label, required=False, max_length=40, help_text=note)
    choices = [
        ("", "No result (void)" if row.results else "No result"),
        ("1-0", f"{names[0]} wins"),
        ("draw", "Draw"),
        ("0-1", f"{names[1]} wins"),
        ("1-0 forfeit", f"{names[0]} wins by forfeit"),
        ("0-1 forfeit", f"{names[1]} wins by forfeit"),
        ("0-0 forfeit", "Neither came"),
    ]
    return forms.ChoiceField(label=label, choices=choices, required=False)


@helper_page
def match_page(
    request: HttpRequest, actor: Player, event: Tournament, match_id: int
) -> HttpResponse:
    row = match_rows([get_object_or_404(event.matches, pk=match_id)])[0]
    match = row.match
    if posted(request, "venue"):
        with reporting(request):
            matches.set_venue(actor, match, request.POST.get("venue", ""))
        return go(event, "match", match_id)
    form = preview = None
    closed = HelperLimits(actor, event).why_closed(match)
    if not (closed or match.is_bye or None in match.lineup):
        form = ResultsForm(posted(request, "preview") or posted(request, "confirm"), row)
    if form and form.is_valid():
        shown = form.cleaned_data["shown"]
        saving = posted(request, "confirm") is not None
        with (
            reporting(request),
            as_shown(event, match_id, shown, lock=saving) as match,
            refusals_on(form),
        ):
            preview = results.preview_results(actor, match, form.results())
            if saving and _confirmed(request, preview):
                reason = form.cleaned_data["reason"]
                listed = [lost.id for lost in preview.voided]
                results.enter_results(actor, match, form.results(), reason=reason, confirm=listed)
                messages.success(request, " ".join(["Saved.", *preview.lines[:5]]))
                return go(event, "sheet", stage=row.stage, round=match.step)
        if preview is None and not form.errors:
            return go(event, "match", match_id)
    return show(
        request,
        event,
        "match",
        "sheet",
        title=row.title,
        row=row,
        form=form,
        preview=preview,
        closed=closed,
        seen=_losses(preview) if preview else "",
        with_moves=board_moves.games_taking_moves(match),
        to_relay=board_moves.game_to_relay(match),
        movable=row.status in (Match.Status.WAITING, Match.Status.READY),
        entries=event.log.filter(match=match_id).select_related("actor", "entry__player")[:20],
    )


def _losses(preview: Preview) -> str:
    return digest([[(lost.id, lost.players) for lost in preview.voided], preview.games_lost])


def _confirmed(request: HttpRequest, preview: Preview) -> bool:
    """A confirmation covers the matches and games that its preview named, and no others."""
    if request.POST.get("seen") == _losses(preview):
        return True
    messages.warning(request, "Not saved yet: play has moved on. This is what follows now.")
    return False
