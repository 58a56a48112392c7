"""The pages that export and close an account."""

from django import forms
from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from config.account_data import closing, export
from players.forms import GuardedForm
from players.models import Player
from players.pages import personal_page
from web.forms import refusals_on


class CloseForm(GuardedForm):
    confirm = forms.CharField(
        label=gettext_lazy("Type the account's name to confirm"),
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none"}),
    )


@personal_page
def my_data(request: HttpRequest, player: Player) -> HttpResponse:
    return render(request, "players/data.html")


@personal_page
def download(request: HttpRequest, player: Player) -> StreamingHttpResponse:
    return export.download(player)


@personal_page
def close(request: HttpRequest, player: Player, name: str) -> HttpResponse:
    account = closing.closable_by(player, name)
    form = CloseForm(request, request.POST or None)
    if form.is_valid() and form.cleaned_data["confirm"].lower() != account.name.lower():
        form.add_error("confirm", _("Type {name} to close this account.").format(name=account.name))
    if form.is_valid():
        with refusals_on(form):
            closing.close_account(player, name)
            if account == player:
                logout(request)
            messages.success(request, _("The account {name} is closed.").format(name=account.name))
            return redirect("account-bots" if account.owner_id == player.pk else "/")
    context = {
        "account": account,
        "bots": account.bots.filter(closed_at=None).count(),
        "obstacle": closing.obstacle(account),
        "form": form,
    }
    return render(request, "players/close.html", context)


urlpatterns = [
    path("account/data/", my_data, name="account-data"),
    path("account/data/export/", download, name="account-export"),
    path("account/close/<str:name>/", close, name="account-close"),
]
