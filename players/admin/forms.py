"""The admin's account forms. Each applies itself through the services."""

from typing import Any

from django import forms
from django.db import transaction

from players.forms import listed_field
from players.models import Player
from players.models.player import AFFILIATION
from players.services import accounts, juniors, managed_accounts
from web.forms import refusals_on

JUNIOR_HELP = (
    "A junior is unlisted, appears in public results under an alias, and takes no challenges "
    "from outside the club."
)
ALIAS_HELP = "What outsiders call a junior. Leave it empty for one such as Amber Otter."


class _ServiceForm(forms.ModelForm):
    actor: Player

    def apply(self) -> Player:
        raise NotImplementedError

    def _post_clean(self) -> None:
        # Validate by calling the services and rolling back. Their refusals become form errors.
        if not self.errors:
            with refusals_on(self), transaction.atomic():
                self.apply()
                transaction.set_rollback(True)


class NewAccountForm(_ServiceForm):
    kind = forms.ChoiceField(
        choices=[("human", "A person, who gets a sign-in link"), ("bot", "A bot of mine")],
        initial="human",
        widget=forms.RadioSelect,
    )

    class Meta:
        model = Player
        fields = ["name", "kind", "display_name", "email"]
        help_texts = {"name": "For a whole class, import a roster into a tournament instead."}

    def apply(self) -> Player:
        return accounts.create_for(self.actor, **self.cleaned_data)


class AccountForm(_ServiceForm):
    listed = listed_field()

    class Meta:
        model = Player
        fields = [
            *("display_name", "email", "is_active", "listed", "is_organiser", *AFFILIATION),
            *("is_junior", "chosen_alias"),
        ]
        labels = {"is_organiser": "Organiser"}
        help_texts = {
            "country": "Best as the federation's three-letter code, such as EST.",
            "is_junior": JUNIOR_HELP,
            "chosen_alias": ALIAS_HELP,
            "is_active": "Untick to suspend. The account and its bots can then neither sign in nor "
            "play: they forfeit their running games, and are withdrawn from their events.",
            "is_organiser": "Organisers create tournaments, variants and other people's accounts. "
            "An account that another organiser created loses its password, email and tokens when "
            "raised, as they may be that organiser's: give its holder a new sign-in link.",
        }

    def apply(self) -> Player:
        player = Player.objects.get(pk=self.instance.pk)
        managed_accounts.require_manager(self.actor, player)
        new: dict[str, Any] = {field: self.cleaned_data[field] for field in self.changed_data}
        if new.get("is_junior") is False:
            juniors.set_junior(self.actor, player, False)
        accounts.update_profile(
            player, display_name=new.get("display_name"), listed=new.get("listed")
        )
        if new.get("is_junior"):
            juniors.set_junior(self.actor, player, True)
        if "chosen_alias" in new:
            juniors.set_alias(self.actor, player, new["chosen_alias"])
        affiliation = {field: new[field] for field in AFFILIATION if field in new}
        managed_accounts.set_affiliation(self.actor, player, affiliation)
        if "email" in new:
            managed_accounts.set_email(self.actor, player, new["email"])
        if "is_active" in new:
            managed_accounts.set_suspended(self.actor, player, not new["is_active"])
        if "is_organiser" in new:
            managed_accounts.set_organiser(self.actor, player, new["is_organiser"])
        return player
