"""The account pages' forms. They collect text; the services validate it."""

from typing import TYPE_CHECKING, Any

from django import forms
from django.conf import settings
from django.contrib.auth import authenticate
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext, pgettext_lazy

from players.account_names import NAME_LENGTH
from players.services import accounts, names
from web import time
from web.widgets import LongSelect

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

# The session's key for when its holder, who may not know the password, used a one-time link or
# signed in at the sign-on provider.
PROVEN_AT = "proven_by_link_at"
# The session's key for the provider's subject by which it came in, or which it connected.
SIGNED_ON_AS = "signed_on_as"
_PROOF_MS = 30 * 60_000
_NAME_RULE = _("Letters a to z, digits, '-', '_' and '.'.")


def _password(
    label: "StrOrPromise", autocomplete: str, help_text: "StrOrPromise" = ""
) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(
        label=label, widget=widget, strip=False, max_length=1024, help_text=help_text
    )


def _new_password(label: "StrOrPromise") -> forms.CharField:
    return _password(label, "new-password", _("At least 8 characters, and not a common one."))


def _name(
    label: "StrOrPromise",
    autocomplete: str,
    help_text: "StrOrPromise" = "",
    length: int = NAME_LENGTH,
) -> forms.CharField:
    widget = forms.TextInput(
        {"autocomplete": autocomplete, "autocapitalize": "none", "spellcheck": "false"}
    )
    return forms.CharField(label=label, widget=widget, max_length=length, help_text=help_text)


def _display_name() -> forms.CharField:
    return forms.CharField(
        label=_("Display name (optional)"),
        required=False,
        max_length=names.DISPLAY_NAME_LENGTH,
        help_text=_("Shown at the board and in standings. Any script."),
    )


def listed_field() -> forms.TypedChoiceField:
    """Radio buttons, because a checkbox that a request leaves out would count as a choice."""
    return forms.TypedChoiceField(
        label=_("Visibility"),
        choices=[
            (True, pgettext_lazy("account", "Listed")),
            (False, pgettext_lazy("account", "Unlisted")),
        ],
        coerce=lambda choice: choice == "True",
        empty_value=None,
        required=False,
        widget=forms.RadioSelect,
        help_text=_(
            "Anyone can find a listed account and challenge it. An unlisted one is on no "
            "leaderboard, and outsiders see its games under a pseudonym."
        ),
    )


def _email() -> forms.EmailField:
    return forms.EmailField(
        label=_("Email (optional)"),
        required=False,
        widget=forms.EmailInput({"autocomplete": "email"}),
        help_text=_("Never shown to other players."),
    )


class LanguageSelect(forms.Select):
    """Each name is in its own language, which a screen reader and the choice of font must know."""

    def create_option(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        option = super().create_option(*args, **kwargs)
        if option["value"]:
            option["attrs"]["lang"] = option["value"]
        return option


class GuardedForm(forms.Form):
    """Asks for the current password, so that a browser left open does not give the account away."""

    def __init__(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.request = request
        proven = time.now_ms() - request.session.get(PROVEN_AT, 0) < _PROOF_MS
        if request.user.is_authenticated and request.user.has_usable_password() and not proven:
            current = _password(_("Current password"), "current-password")
            self.fields = {"current_password": current, **self.fields}

    def clean_current_password(self) -> str:
        name, password = self.request.user.get_username(), self.cleaned_data["current_password"]
        # Through authenticate(), so that guesses are throttled as they are at sign-in.
        if authenticate(self.request, username=name, password=password) is None:
            raise forms.ValidationError(_("That is not your current password."))
        return ""


class SignInForm(forms.Form):
    username = _name(_("Account name or email"), "username", length=names.EMAIL_LENGTH)
    password = _password(_("Password"), "current-password")


class SignUpForm(forms.Form):
    name = _name(_("Account name"), "username", _NAME_RULE)
    password = _new_password(_("Password"))
    display_name = _display_name()
    email = _email()


class ResetForm(forms.Form):
    who = forms.CharField(label=_("Account name or email"), max_length=names.EMAIL_LENGTH)


class PasswordForm(GuardedForm):
    password = _new_password(_("New password"))


class EmailForm(GuardedForm):
    email = _email()


class ProfileForm(forms.Form):
    display_name = _display_name()
    language = forms.ChoiceField(
        label=_("Language"),
        required=False,
        widget=LanguageSelect,
        choices=lambda: [("", pgettext("language", "That of my browser")), *settings.LANGUAGES],
        help_text=_("For pages and mail."),
    )
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        required=False,
        widget=LongSelect,
        choices=lambda: [
            ("", pgettext("time zone", "That of my browser")),
            *((zone, zone.replace("_", " ")) for zone in sorted(accounts.time_zones())),
        ],
    )
    listed = listed_field()


class NewBotForm(forms.Form):
    name = _name(_("Account name"), "off", _NAME_RULE)
    display_name = _display_name()


class BotForm(forms.Form):
    display_name = _display_name()
    version = forms.CharField(
        label=_("Version (optional)"),
        required=False,
        max_length=accounts.VERSION_LENGTH,
        help_text=_("Each game records it, so that versions can be compared."),
    )
    max_games = forms.IntegerField(
        label=_("Games at once"),
        min_value=1,
        max_value=accounts.MOST_GAMES_AT_ONCE,
        help_text=_("How many tournament games it is given at a time."),
    )
    listed = listed_field()
