"""The list of one's clubs, a new club, and a club's settings."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from clubs.admin.pages import address, club_page, done, show
from clubs.services import founding
from players.models import Club, Player
from players.pages import personal_page, posted
from web.forms import refusals_on


class SettingsForm(forms.Form):
    name = forms.CharField(max_length=founding.NAME_LENGTH)
    description = forms.CharField(
        label="About the club",
        help_text="Anyone can read this: where and when you meet, and whom to ask.",
        required=False,
        max_length=founding.DESCRIPTION_LENGTH,
        widget=forms.Textarea({"rows": 5}),
    )


class NewClubForm(SettingsForm):
    slug = forms.CharField(
        label="Address",
        help_text="The end of its page's address, which stays. Leave it empty to use the name.",
        required=False,
        max_length=founding.SLUG_LENGTH,
    )


@personal_page
def all_clubs(request: HttpRequest, actor: Player) -> HttpResponse:
    context = {"title": "Clubs", "clubs": Club.objects.managed_by(actor)}
    return render(request, "admin/clubs/clubs.html", context)


@personal_page
def create(request: HttpRequest, actor: Player) -> HttpResponse:
    form = NewClubForm(posted(request, "save"))
    if form.is_valid():
        with refusals_on(form):
            club = founding.create_club(actor, **form.cleaned_data)
            messages.success(request, "The club is founded, and you are its secretary.")
            return redirect(address(club, "events"))
    return render(request, "admin/clubs/create.html", {"title": "New club", "form": form})


@club_page("settings/", "settings", tab="Settings", order=90)
def settings(request: HttpRequest, actor: Player, club: Club) -> HttpResponse:
    initial = {"name": club.name, "description": club.description}
    form = SettingsForm(posted(request, "save"), initial=initial)
    if form.is_valid():
        with refusals_on(form):
            founding.edit_club(actor, club, **form.cleaned_data)
            return done(request, club, "settings", "Saved.")
    return show(request, club, "settings", form=form)
