"""The admin's page for merging two accounts, and the page on which a holder answers."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _

from config.account_data.merging import asking, rights
from players import lookup
from players.forms import GuardedForm
from players.models import Merge, Player
from players.notifications.preferences import can_be_mailed
from players.pages import personal_page, posted
from web.forms import refusals_on, reporting
from web.refusals import Refusal

_MOST_LISTED = 20


def _account_field(label: str, help_text: str) -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "off", "autocapitalize": "none"})
    return forms.CharField(label=label, help_text=help_text, max_length=200, widget=widget)


class PairForm(forms.Form):
    duplicate = _account_field("The duplicate", "One that you look after. It is closed.")
    keep = _account_field(
        "The account to keep", "If the person signed up by themselves, that is the one to keep."
    )

    def __init__(self, actor: Player, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.actor = actor

    def _account(self, field: str) -> Player:
        try:
            return asking.account_named(self.actor, self.cleaned_data[field], lookup.meant)
        except Refusal as refusal:
            raise forms.ValidationError(refusal.detail) from None

    def clean_duplicate(self) -> Player:
        return self._account("duplicate")

    def clean_keep(self) -> Player:
        return self._account("keep")


@personal_page
def merge_accounts(request: HttpRequest, actor: Player) -> HttpResponse:
    """config.admin_site mounts this page."""
    names_both = PairForm.base_fields.keys() <= request.GET.keys()
    chosen = request.POST or (request.GET if names_both else None)
    form = PairForm(actor, chosen, initial=request.GET.dict())
    context: dict[str, Any] = {"title": "Merge two accounts", "form": form}
    if form.is_valid():
        kept, duplicate = form.cleaned_data["keep"], form.cleaned_data["duplicate"]
        if posted(request, "merge"):
            with reporting(request):
                return redirect(asking.ask(actor, kept, duplicate, request.POST.get("confirm", "")))
        with refusals_on(form):
            context["plan"] = asking.preview(actor, kept, duplicate)
            context["needs_consent"] = not rights.speaks_for(actor, kept)
    context["merges"] = rights.merges_of(actor)[:_MOST_LISTED]
    return render(request, "admin/players/merge.html", context)


@personal_page
def one_merge(request: HttpRequest, actor: Player, merge_id: str) -> HttpResponse:
    merge = rights.find_merge(actor, merge_id)
    answers = merge.status == Merge.Status.ASKED and rights.speaks_for(actor, merge.kept)
    if posted(request, "call-off"):
        asking.call_off(actor, merge)
        messages.success(request, _("The accounts stay apart."))
        return redirect("account" if actor == merge.kept else "admin:merge-accounts")
    form = GuardedForm(request, posted(request, "accept"))
    if form.is_valid():
        with refusals_on(form):
            return redirect(asking.accept(actor, merge, request.POST.get("confirm", "")))
    plan = asking.preview_of(actor, merge) if answers else None
    context: dict[str, Any] = {
        "merge": merge,
        "plan": plan,
        "form": form,
        "alert_subject": merge.pk,
    }
    if actor == merge.kept and settings.SENDS_MAIL:
        context["needs_address"] = not can_be_mailed(actor)
    return render(request, "merging/merge.html", context)


urlpatterns = [path("account/merges/<slug:merge_id>/", one_merge, name="merge")]
