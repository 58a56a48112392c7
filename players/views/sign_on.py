"""Signing in through the provider, and connecting an account to it. See players.sign_on."""

from collections.abc import Callable
from functools import wraps

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_GET

from players import language_choice, lockout
from players.forms import PROVEN_AT, SIGNED_ON_AS, GuardedForm, SignUpForm
from players.models import Player
from players.pages import form_page, next_url, personal_page, posted
from players.sign_on import connections, matching
from players.sign_on.proof import Proof
from web import time
from web.forms import refusals_on
from web.refusals import Refusal

# The session's key for a proof whose holder has yet to choose an account.
_CHOOSING = "sign_on_choosing"
_CHOOSING_MS = 10 * 60_000

View = Callable[..., HttpResponseBase]


class NewAccountForm(forms.Form):
    name = SignUpForm.base_fields["name"]
    display_name = SignUpForm.base_fields["display_name"]


def _sign_on_page(view: View) -> View:
    """There only if the site has a provider. A refusal is shown with the other ways in."""

    @never_cache
    @wraps(view)
    def page(request: HttpRequest) -> HttpResponseBase:
        if not settings.OIDC_ISSUER:
            raise Http404
        try:
            return view(request)
        except Refusal as refusal:
            return _refused(request, refusal, next_url(request))

    return page


def _refused(request: HttpRequest, refusal: Refusal, onward: str) -> HttpResponse:
    context = {"refusal": refusal, "next": onward}
    return render(request, "players/sign_on/refused.html", context, status=refusal.status)


@_sign_on_page
@form_page
def start(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return redirect("signin")
    return _to_provider(request, onward=next_url(request))


def _to_provider(
    request: HttpRequest, onward: str = "", connects: int | None = None
) -> HttpResponse:
    """A page that moves on by itself: `form-action 'self'` would bar a redirect after a form."""
    from players.sign_on import provider

    address = provider.begin(request, provider.Errand(onward, connects))
    return render(request, "players/sign_on/leaving.html", {"address": address})


@_sign_on_page
@require_GET
def callback(request: HttpRequest) -> HttpResponse:
    from players.sign_on import provider

    errand = provider.errand_of(request)
    try:
        proof = provider.finish(request)
        if errand.connects:
            return _connect(request, proof, errand.connects)
        if player := matching.options_for(proof).obvious:
            connections.enter(proof, player)
            return _sign_in(request, proof, player, errand.next)
    except Refusal as refusal:
        if errand.connects:
            messages.error(request, refusal.detail)
            return redirect("account")
        return _refused(request, refusal, errand.next)
    # The session now opens accounts, so nobody who knew its key before may share it.
    request.session.cycle_key()
    until_ms = time.now_ms() + _CHOOSING_MS
    request.session[_CHOOSING] = {"proof": proof, "next": errand.next, "until_ms": until_ms}
    return redirect("sign-on-choose")


def _connect(request: HttpRequest, proof: Proof, player_id: int) -> HttpResponse:
    player = request.user
    if not isinstance(player, Player) or player.pk != player_id:
        raise connections.not_offered()
    connections.connect(proof, player)
    request.session[SIGNED_ON_AS] = proof.subject
    text = _("You can now sign in with {provider}.")
    messages.success(request, text.format(provider=settings.OIDC_NAME))
    return redirect("account")


def _sign_in(request: HttpRequest, proof: Proof, player: Player, onward: str) -> HttpResponse:
    response = lockout.sign_in(request, player, redirect(onward or "/"))
    request.session.pop(_CHOOSING, None)
    request.session[SIGNED_ON_AS] = proof.subject
    # Not the present time: the provider may have let a browser through that was left open.
    request.session[PROVEN_AT] = proof.authenticated_ms
    messages.success(request, _("You are signed in as {name}.").format(name=player.name))
    return response


@_sign_on_page
@form_page
def choose(request: HttpRequest) -> HttpResponse:
    choosing = request.session.get(_CHOOSING)
    if not choosing or choosing["until_ms"] < time.now_ms():
        raise connections.not_offered()
    proof, onward = Proof(*choosing["proof"]), choosing["next"]
    if posted(request, "cancel"):
        del request.session[_CHOOSING]
        return redirect("signin")
    form = NewAccountForm(posted(request, "sign-up"), initial={"display_name": proof.name})
    if form.is_valid():
        with refusals_on(form):
            created = connections.sign_up(proof, **form.cleaned_data)
            language_choice.give_to_new_account(request, created)
            return _sign_in(request, proof, created, onward)
    options = matching.options_for(proof)
    if name := request.POST.get("account"):
        player = next((each for each in options.accounts if each.name == name), None)
        if player is None:
            raise connections.not_offered()
        connections.enter(proof, player)
        return _sign_in(request, proof, player, onward)
    context = {"email": proof.email, "options": options, "form": form}
    return render(request, "players/sign_on/choose.html", context)


@_sign_on_page
@sensitive_post_parameters()
@personal_page
def connection(request: HttpRequest, player: Player) -> HttpResponse:
    form = GuardedForm(request, request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            if posted(request, "connect"):
                return _to_provider(request, connects=player.pk)
            if posted(request, "disconnect"):
                connections.disconnect(player)
                text = _("This account is no longer connected to {provider}.")
                messages.success(request, text.format(provider=settings.OIDC_NAME))
                return redirect("account")
    return render(request, "players/sign_on/connection.html", {"form": form})


# config.asgi gives these threads of their own, as they wait for the provider.
urlpatterns = [
    path("sso/", start, name="sign-on"),
    path("sso/callback/", callback, name="sign-on-callback"),
    path("sso/choose/", choose, name="sign-on-choose"),
    path("sso/connection/", connection, name="sign-on-connection"),
]
