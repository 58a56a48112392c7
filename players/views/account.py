"""A player's own settings."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _

from players import forms, language_choice
from players.models import Player
from players.pages import personal_page, posted
from players.services import accounts, mail, managed_accounts, passwords
from players.sign_on import connections
from web.forms import refusals_on


@personal_page
def account(request: HttpRequest, player: Player) -> HttpResponse:
    initial = {field: getattr(player, field) for field in forms.ProfileForm.base_fields}
    initial["language"] = language_choice.in_force(request)
    profile = forms.ProfileForm(posted(request, "profile"), initial=initial)
    if player.is_junior:
        del profile.fields["listed"]
    email = forms.EmailForm(request, posted(request, "email"), initial={"email": player.email})
    if profile.is_valid():
        with refusals_on(profile):
            accounts.update_profile(player, **profile.cleaned_data)
            saved = language_choice.keep_in_browser(request, redirect("account"), player.language)
            messages.success(request, _("Saved."))
            return saved
    if email.is_valid():
        with refusals_on(email):
            mail.change_email(player, email.cleaned_data["email"])
            return _ask_to_confirm(request, player)
    if posted(request, "confirm"):
        return _ask_to_confirm(request, player)
    if posted(request, "take-charge"):
        managed_accounts.make_independent(player)
        _end_others_sign_on(request, player)
        messages.success(request, _("Only you look after this account now."))
        return redirect("account")
    if posted(request, "clear-affiliation"):
        managed_accounts.clear_affiliation(player)
        messages.success(request, _("Saved."))
        return redirect("account")
    context = {"profile_form": profile, "email_form": email, "sends_mail": settings.SENDS_MAIL}
    return render(request, "players/account.html", context)


def _end_others_sign_on(request: HttpRequest, player: Player) -> None:
    """Whoever else could get into the account may have connected it to themselves."""
    if connections.keep_only(player, request.session.get(forms.SIGNED_ON_AS, "")):
        messages.info(request, _("This account is no longer connected for single sign-on."))


def _ask_to_confirm(request: HttpRequest, player: Player) -> HttpResponse:
    if mail.request_confirmation(player):
        sent = _("A link to confirm {email} is on its way.")
        messages.success(request, sent.format(email=player.email))
    else:
        messages.success(request, _("Saved."))
    return redirect("account")


@personal_page
def password(request: HttpRequest, player: Player) -> HttpResponse:
    form = forms.PasswordForm(request, request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            passwords.set_password(player, form.cleaned_data["password"])
            update_session_auth_hash(request, player)
            request.session.pop(forms.PROVEN_AT, None)
            messages.success(request, _("Your password is set. Other browsers are signed out."))
            _end_others_sign_on(request, player)
            return redirect("account")
    return render(request, "players/password.html", {"form": form})


urlpatterns = [
    path("account/", account, name="account"),
    path("account/password/", password, name="account-password"),
]
