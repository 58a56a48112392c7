"""Sign-in links and tokens, shown once."""

from base64 import b64encode

from django import forms
from django.http import HttpRequest, HttpResponse

from players.models import Player
from tournaments.admin.fields import chips
from tournaments.admin.pages import event_page, refusals_on, show
from tournaments.exports import files, sheets
from tournaments.models import Tournament
from tournaments.services.handouts import replace_credentials
from tournaments.services.rosters import Credentials, link_base


class HandoutForm(forms.Form):
    whose = chips("For", [("unused", "Those who never used theirs"), ("all", "Everyone")])


def hand_out(request: HttpRequest, event: Tournament, accounts: list[Credentials]) -> HttpResponse:
    sheet = sheets.Sheet("Accounts", Credentials._fields[1:], [row[1:] for row in accounts])
    return show(
        request,
        event,
        "credentials",
        "entrants",
        title="Hand these out",
        accounts=accounts,
        # Inside the page, because only hashes are stored: there is nothing to fetch later.
        csv=b64encode(sheets.as_csv(sheet)).decode(),
        file_name=files.file_name(event, "accounts.csv"),
    )


@event_page
def handout(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    form = HandoutForm(request.POST or None, initial={"whose": "unused"})
    if form.is_valid():
        with refusals_on(form):
            unused = form.cleaned_data["whose"] == "unused"
            base = link_base(request)
            if accounts := replace_credentials(actor, event, unused_only=unused, base=base):
                return hand_out(request, event, accounts)
            form.add_error(None, "None of the accounts that you created needs a new one.")
    facts = [
        "This covers the entrants whose accounts you created.",
        "The links and tokens handed out before stop working, so a bot must be given its new one.",
    ]
    title = "Replace links and tokens"
    return show(request, event, "decision", "entrants", form=form, title=title, facts=facts)
