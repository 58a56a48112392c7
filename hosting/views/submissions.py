"""A bot's upload page, with its history, and the page of one submission."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy
from inarow_bot._languages.table import EXECUTABLE, LANGUAGES, MANIFEST

from games.models import Seat, Variant
from games.models.game import FAULTS
from games.queries import wording
from games.queries.access import visible
from hosting.models import Submission
from hosting.queries import contests, files
from hosting.queries.contests import Contest
from hosting.queries.rights import looks_after, readable_submission
from hosting.services import availability, submissions
from players.models import Player
from players.pages import personal_page, posted
from web.forms import refusals_on
from web.lists import asked_page
from web.refusals import Refusal

_A_PAGE = 20
_PROTOCOLS = [
    ("", gettext_lazy("Find out from the file")),
    # Translators: choose(position) is code, and stays as it is.
    ("python", gettext_lazy("Python: choose(position)")),
    ("kaggle", gettext_lazy("Kaggle ConnectX agent")),
    ("lines", gettext_lazy("Lines on stdin and stdout")),
    ("gomocup", gettext_lazy("Gomocup engine")),
]
_FOR_THE_EVENT = gettext_lazy("For the event")
# The other languages' labels are names.
_LANGUAGE_LABELS = {key: language.label for key, language in LANGUAGES.items()} | {
    EXECUTABLE.key: gettext_lazy("Linux executable"),
    MANIFEST.key: gettext_lazy("Other (bot.toml)"),
}


class UploadForm(forms.Form):
    file = forms.FileField(
        label=pgettext_lazy("of a bot", "Program"),
        help_text=gettext_lazy("One source file, or a zip."),
    )
    tournament = forms.ChoiceField(label=_FOR_THE_EVENT, required=False)
    variant = forms.ModelChoiceField(
        Variant.objects.order_by("pk"),
        label=gettext_lazy("Practice game"),
        required=False,
        to_field_name="slug",
        empty_label=gettext_lazy("Any that it can play"),
    )
    protocol = forms.ChoiceField(label=gettext_lazy("Protocol"), choices=_PROTOCOLS, required=False)

    def __init__(self, request: HttpRequest, entered: list[Contest]) -> None:
        data = posted(request, "upload")
        initial = {"tournament": request.GET.get("tournament")}
        super().__init__(data, request.FILES if data else None, initial=initial)
        if events := [(each.id, each.name) for each in entered if not each.over]:
            self.fields["tournament"] = forms.ChoiceField(
                label=_FOR_THE_EVENT, choices=events, required=False
            )
        del self.fields["variant" if events else "tournament"]


@personal_page
def history(request: HttpRequest, player: Player, name: str) -> HttpResponse:
    bot = Player.objects.called(name).filter(kind=Player.Kind.BOT, closed_at=None).first()
    if bot is None or not looks_after(player, bot):
        raise Refusal(403, "not_yours", _("That is not a bot which you own or look after."))
    if posted(request, "stop"):
        submissions.stop_hosting(player, bot)
        news = _("{name} now plays through its token again.").format(name=bot.name)
        messages.success(request, news)
        return redirect(request.path)
    entered = _visible_contests(player, bot)
    form = UploadForm(request, entered)
    if form.is_valid():
        with refusals_on(form):
            given = form.cleaned_data
            made = submissions.submit(
                player,
                bot,
                given["file"].name,
                given["file"].read(),
                protocol=given["protocol"],
                event=given.get("tournament", ""),
                variant=given.get("variant"),
            )
            return redirect(made)
    sent = bot.submissions.order_by("-number").defer("log")
    page = asked_page(request, sent, _A_PAGE)
    context = {
        "bot": bot,
        "form": form,
        "why_not": _why_no_upload(player, bot),
        "contests": [each for each in entered if not each.over],
        "page": page,
        "rows": [_row(each, bot, entered) for each in page],
        "checking": any(each.status == Submission.Status.CHECKING for each in page),
    }
    return render(request, "hosting/history.html", context)


@personal_page
def submission(request: HttpRequest, player: Player, submission_id: str) -> HttpResponse:
    found = readable_submission(player, submission_id)
    bot = found.player
    seats = Seat.objects.filter(
        visible(player, "game__audience"),
        player=bot,
        version=found.version,
        controller=Player.Controller.HOST,
    )
    recent = seats.select_related("game", "variant").order_by("-started_at")
    page = asked_page(request, recent, _A_PAGE)
    context = {
        **_row(found, bot, _visible_contests(player, bot)),
        "bot": bot,
        "own": looks_after(player, bot),
        "language": _LANGUAGE_LABELS.get(found.language),
        "page": page,
        "games": [(seat, _fault_of(seat)) for seat in page],
    }
    return render(request, "hosting/submission.html", context)


@personal_page
def submission_file(request: HttpRequest, player: Player, submission_id: str) -> HttpResponse:
    return files.download(readable_submission(player, submission_id))


def _visible_contests(player: Player, bot: Player) -> list[Contest]:
    """Its owner knows all of a bot's events. An organiser knows only their own."""
    entered = contests.events.contests_of(bot)
    owner = player.pk == bot.owner_id
    return [each for each in entered if owner or contests.events.manages(player, each.id)]


def _row(found: Submission, bot: Player, entered: list[Contest]) -> dict[str, object]:
    sent_for = next((each for each in entered if each.id == found.event), None)
    return {
        "submission": found,
        "current": found.version == bot.hosted_version,
        "sent_for": sent_for,
        "late": sent_for and contests.is_late(found, sent_for.id, sent_for.deadline),
        "plays_in": [each for each in entered if each.playing == found.version],
    }


def _fault_of(seat: Seat) -> str:
    left = [why for _stones, index, why in seat.game.drop_outs if index == seat.index]
    return str(wording.LEAVINGS.get(left[0], "")) if left and left[0] in FAULTS else ""


def _why_no_upload(player: Player, bot: Player) -> str:
    if availability.why_off():
        return _("This site cannot host bots at the moment.")
    try:
        submissions.contest_for(player, bot)
    except Refusal as refusal:
        return refusal.detail
    return ""


urlpatterns = [
    path("account/bots/<str:name>/submissions/", history, name="submissions"),
    path("submissions/<slug:submission_id>/", submission, name="submission"),
    path("submissions/<slug:submission_id>/file/", submission_file, name="submission-file"),
]
