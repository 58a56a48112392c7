"""A player's bots, and the tokens of both."""

from django.contrib import messages
from django.db import transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _

from players import forms, handouts
from players.models import Player
from players.pages import personal_page, posted
from players.presence import is_present
from players.services import accounts, managed_accounts, tokens
from web.forms import refusals_on


@personal_page
@handouts.once_per_form
def bots(request: HttpRequest, player: Player) -> HttpResponse:
    form = forms.NewBotForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form), transaction.atomic():
            new_bot = accounts.create_for(player, kind="bot", **form.cleaned_data)
            page = reverse("account-bot", args=[new_bot.name])
            return handouts.hand_out(request, page, tokens.issue_token(new_bot))
    owned = Player.objects.filter(owner=player, closed_at=None).order_by("name")
    rows = [(bot, is_present(bot)) for bot in owned.annotate(tokens=Count("auth_token_set"))]
    limit = accounts.bot_limit(player)
    full = limit is not None and len(rows) >= limit
    context = {"form": form, "bots": rows, "limit": limit, "full": full}
    return render(request, "players/bots.html", context)


@personal_page
@handouts.once_per_form
def bot(request: HttpRequest, player: Player, name: str) -> HttpResponse:
    holder = managed_accounts.self_or_own_bot(player, name)
    if holder == player:
        return redirect("account-tokens")
    initial = {field: getattr(holder, field) for field in forms.BotForm.base_fields}
    form = forms.BotForm(posted(request, "settings"), initial=initial)
    if form.is_valid():
        with refusals_on(form):
            accounts.update_profile(holder, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return redirect(request.path)
    return _with_tokens(request, holder, "bot", form=form, present=is_present(holder))


@personal_page
@handouts.once_per_form
def own_tokens(request: HttpRequest, player: Player) -> HttpResponse:
    return _with_tokens(request, player, "tokens")


def _with_tokens(
    request: HttpRequest, holder: Player, page: str, **context: object
) -> HttpResponse:
    """A page that lists, issues and revokes the holder's tokens."""
    if posted(request, "revoke"):
        tokens.revoke_token(holder, request.POST.get("token", ""))
        messages.success(request, _("The token is revoked."))
        return redirect(request.path)
    if posted(request, "issue"):
        with transaction.atomic():
            return handouts.hand_out(request, request.path, tokens.issue_token(holder))
    token = handouts.shown(request)
    context |= {
        "holder": holder,
        "token": token if handouts.still_working([token]) else None,
        "tokens": tokens.tokens_of(holder),
        "site_url": request.build_absolute_uri("/").rstrip("/"),
    }
    return render(request, f"players/{page}.html", context)


urlpatterns = [
    path("account/bots/", bots, name="account-bots"),
    path("account/bots/<str:name>/", bot, name="account-bot"),
    path("account/tokens/", own_tokens, name="account-tokens"),
]
