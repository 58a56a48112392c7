"""The list of one's clubs, a new club, and a club's settings."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from clubs.admin.pages import address, club_page, done, show
from clubs.services import founding, leaving
from players.models import Club, Player
from players.pages import personal_page, posted
from web.forms import refusals_on
from web.refusals import bad_field
from web.widgets import DayInput


class _AboutForm(forms.Form):
    name = forms.CharField(max_length=founding.NAME_LENGTH)
    description = forms.CharField(
        label="About the club",
        help_text="Anyone can read this: where and when you meet, and whom to ask.",
        required=False,
        max_length=founding.DESCRIPTION_LENGTH,
        widget=forms.Textarea({"rows": 5}),
    )


class SettingsForm(_AboutForm):
    ladder_from = forms.DateField(
        label="The ladder counts games from",
        help_text="Give a day to begin the ladder afresh, as for a new season.",
        required=False,
        widget=DayInput,
    )


class DeleteForm(forms.Form):
    confirm = forms.CharField(label="Type the club's name", max_length=founding.NAME_LENGTH)


class NewClubForm(_AboutForm):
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
    initial = {field: getattr(club, field) for field in SettingsForm.base_fields}
    form = SettingsForm(posted(request, "save"), initial=initial)
    if form.is_valid():
        with refusals_on(form):
            founding.edit_club(actor, club, **form.cleaned_data)
            return done(request, club, "settings", "Saved.")
    delete = DeleteForm(posted(request, "delete"))
    if delete.is_valid():
        with refusals_on(delete):
            if delete.cleaned_data["confirm"] != club.name:
                raise bad_field("confirm", "That is not the club's name.")
            leaving.delete_club(actor, club)
            messages.success(request, f"{club} is deleted.")
            return redirect("/")
    return show(request, club, "settings", form=form, delete_form=club.led_by(actor) and delete)
