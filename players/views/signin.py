"""Signing in by password or one-time link, signing up and signing out."""

from contextlib import suppress

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import authenticate, logout
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from players import forms, language_choice, lockout
from players.models import Link, Player
from players.pages import form_page, next_url
from players.services import accounts, links, mail
from web import time
from web.forms import refusals_on
from web.refusals import Refusal


@form_page
@never_cache
@sensitive_post_parameters()
def signin(request: HttpRequest) -> HttpResponse:
    form = forms.SignInForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            player = authenticate(request, **form.cleaned_data)
            if isinstance(player, Player):
                return lockout.sign_in(request, player, redirect(next_url(request) or "/"))
            form.add_error(None, _("That name and password do not match an open account."))
    context = {"form": form, "next": next_url(request), "signup_open": settings.SIGNUP_OPEN}
    return render(request, "players/signin.html", context)


@form_page
@never_cache
@sensitive_post_parameters()
def signup(request: HttpRequest) -> HttpResponse:
    if not settings.SIGNUP_OPEN:
        return render(request, "players/signup_closed.html", status=403)
    form = forms.SignUpForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            player = accounts.sign_up(**form.cleaned_data)
            language_choice.give_to_new_account(request, player)
            response = lockout.sign_in(request, player, redirect(next_url(request) or "/"))
            messages.success(request, _("Welcome, {name}.").format(name=player.label))
            # The account page offers the letter again if it cannot be sent now.
            with suppress(Refusal):
                if mail.request_confirmation(player):
                    sent = _("A link to confirm {email} is on its way.")
                    messages.info(request, sent.format(email=player.email))
            return response
    return render(request, "players/signup.html", {"form": form, "next": next_url(request)})


@require_POST
def signout(request: HttpRequest) -> HttpResponse:
    # In one transaction, so that a socket that is told to check finds the session gone.
    with transaction.atomic():
        logout(request)
    return redirect("/")


@form_page
def password_reset(request: HttpRequest) -> HttpResponse:
    form = forms.ResetForm(request.POST or None)
    sent = settings.SENDS_MAIL and form.is_valid()
    if sent:
        mail.request_reset(form.cleaned_data["who"])
    context = {"form": form, "sent": sent, "sends_mail": settings.SENDS_MAIL}
    return render(request, "players/password_reset.html", context)


@form_page
@never_cache
def one_time_link(request: HttpRequest, secret: str) -> HttpResponse:
    with suppress(Refusal):
        link = links.find_link(secret)
        if request.method != "POST":
            return render(request, "players/link.html", {"link": link})
        player = links.use_link(link)
        if link.purpose == Link.Purpose.CONFIRM:
            messages.success(request, _("{email} is confirmed.").format(email=player.email))
            return redirect("account" if request.user == player else "/")
        wants_password = link.purpose == Link.Purpose.RESET or not player.has_usable_password()
        onward = redirect("account-password" if wants_password else "/")
        response = lockout.sign_in(request, player, onward)
        request.session[forms.PROVEN_AT] = time.now_ms()
        messages.success(request, _("You are signed in as {name}.").format(name=player.name))
        return response
    return render(request, "players/link_spent.html", status=410)


urlpatterns = [
    path("signin/", signin, name="signin"),
    path("signup/", signup, name="signup"),
    path("signout/", signout, name="signout"),
    path("password-reset/", password_reset, name="password-reset"),
    path("link/<slug:secret>/", one_time_link, name="link"),
]
