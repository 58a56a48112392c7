"""Challenges, for the home page."""

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from games.models.challenge import Challenge
from web.wording import commas

register = template.Library()


@register.filter
def awaited(challenge: Challenge) -> SafeString:
    """The names of those who were asked and have not answered."""
    asked = [party for party in challenge.parties.all() if party.invited and not party.joined]
    return SafeString(commas(format_html("<bdi>{}</bdi>", party) for party in asked))
