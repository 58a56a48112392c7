"""Accounts in the admin: an organiser sees those they manage, an administrator all."""

from typing import Any, cast

from django.conf import settings
from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.decorators import method_decorator

from players import handouts
from players.admin.forms import AccountForm, NewAccountForm
from players.lookup import matching
from players.models import Player
from players.models.player import AFFILIATION
from players.services import managed_accounts
from web.admin import ReadOnly
from web.refusals import Refusal

_MOST_AT_ONCE = 500


def _actor(request: HttpRequest) -> Player:
    return cast(Player, request.user)


@admin.register(Player)
class AccountAdmin(ReadOnly, admin.ModelAdmin):
    list_display = ["name", "display_name", "kind", "owner", "email", "state"]
    list_filter = ["kind", "is_active"]
    list_select_related = ["owner"]
    search_fields = ["email", "club", "federation_id"]
    ordering = ["name"]
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    actions = ["hand_out", "disconnect"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Player]:
        return managed_accounts.managed_by(_actor(request))

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Player], search_term: str
    ) -> tuple[QuerySet[Player], bool]:
        found, _ = super().get_search_results(request, queryset, search_term)
        return found | queryset.filter(matching(search_term)), False

    def has_view_permission(self, request: Any, obj: Any = None) -> bool:
        return bool(request.user.is_active and request.user.organises)

    has_module_permission = has_change_permission = has_view_permission
    has_add_permission = ReadOnly.has_view_permission

    def has_sign_on_permission(self, request: HttpRequest) -> bool:
        return bool(settings.OIDC_ISSUER)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        # Django would otherwise filter on any column, the password hash included.
        return lookup in ("kind__exact", "is_active__exact")

    def get_fields(self, request: HttpRequest, obj: Player | None = None) -> list[Any]:
        if obj is None:
            return list(NewAccountForm.Meta.fields)
        if obj.kind == "bot":
            return ["name", "owner", "display_name", "is_active", "listed", *AFFILIATION]
        role = ["is_organiser"] if _actor(request).is_superuser else []
        access = ["is_active", "listed", "is_junior", "chosen_alias", *role]
        return ["name", "display_name", "email", *AFFILIATION, *access, "last_login"]

    def get_readonly_fields(self, request: HttpRequest, obj: Player | None = None) -> list[str]:
        return ["name", "owner", "last_login"] if obj else []

    def get_form(
        self, request: HttpRequest, obj: Player | None = None, change: bool = False, **kwargs: Any
    ) -> Any:
        base = AccountForm if obj else NewAccountForm
        # A new class for each request, so the actor is not shared.
        form: Any = super().get_form(request, obj, change, **kwargs | {"form": base})
        form.actor = _actor(request)
        return form

    @method_decorator(handouts.once_per_form)
    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return super().add_view(request, *args, **kwargs)

    @method_decorator(handouts.once_per_form)
    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if handouts.PARAMETER not in request.GET:
            return super().changelist_view(request, extra_context)
        if (rows := handouts.shown(request)) is None:
            return redirect(request.path)
        working = handouts.still_working(credential for _, _, credential in rows)
        context = {"title": "Hand these out", "rows": rows, "working": working}
        context |= self.admin_site.each_context(request)
        return render(request, "admin/players/player/handout.html", context)

    def save_form(self, request: HttpRequest, form: Any, change: bool) -> Player:
        return cast(Player, form.apply())

    def save_model(self, request: HttpRequest, obj: Player, form: Any, change: bool) -> None:
        """The services have saved it."""

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        """An account has no related rows to save."""

    def response_action(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        chosen = request.POST.getlist(ACTION_CHECKBOX_NAME)
        if not all(pk.isascii() and pk.isdigit() and len(pk) < 16 for pk in chosen):
            raise Refusal(400, "invalid", "The selection is damaged. Reload the list of accounts.")
        return super().response_action(request, *args, **kwargs)

    def response_add(
        self, request: HttpRequest, obj: Player, post_url_continue: str | None = None
    ) -> HttpResponse:
        return _hand_out(request, [obj])

    @admin.display(description="state")
    def state(self, player: Player) -> str:
        if not player.is_active:
            return "Suspended"
        if player.is_organiser:
            return "Organiser"
        return "Never signed in" if player.kind == "human" and not player.last_login else "Active"

    @admin.action(description="Replace sign-in links (people) and tokens (bots)")
    def hand_out(self, request: HttpRequest, queryset: QuerySet[Player]) -> HttpResponse | None:
        chosen = list(queryset.filter(is_active=True)[: _MOST_AT_ONCE + 1])
        if not 0 < len(chosen) <= _MOST_AT_ONCE:
            messages.error(request, f"Select 1 to {_MOST_AT_ONCE} accounts that are not suspended.")
            return None
        return _hand_out(request, chosen)

    @admin.action(
        description="Disconnect single sign-on, and sign out everywhere", permissions=["sign_on"]
    )
    def disconnect(self, request: HttpRequest, queryset: QuerySet[Player]) -> None:
        """One at a time, since the account also loses its password and tokens."""
        chosen = list(queryset[:2])
        if len(chosen) != 1 or chosen[0] == request.user or not hasattr(chosen[0], "identity"):
            messages.error(request, "Select one other person's account that has used sign-on.")
            return
        managed_accounts.sign_out_everywhere(_actor(request), chosen[0])
        messages.success(request, f"{chosen[0]} is signed out, and is found by its address again.")


@transaction.atomic
def _hand_out(request: HttpRequest, players: list[Player]) -> HttpResponse:
    actor = _actor(request)
    rows = [(one.name, one.display_name, _credential(request, actor, one)) for one in players]
    return handouts.hand_out(request, reverse("admin:players_player_changelist"), rows)


def _credential(request: HttpRequest, actor: Player, player: Player) -> str:
    if player.kind == "bot":
        return managed_accounts.token_for(actor, player)
    return managed_accounts.signin_link_for(actor, player, base=request.build_absolute_uri("/"))
