from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, JsonResponse

from web.refusals import Refusal


@contextmanager
def refusals_on(form: BaseForm) -> Iterator[None]:
    """Show a service's refusal beside the field it names, or else above the form."""
    try:
        yield
    except Refusal as refusal:
        field = refusal.extra.get("field")
        form.add_error(field if field in form.fields else None, refusal.detail)


@contextmanager
def reporting(request: HttpRequest, about: str = "") -> Iterator[None]:
    """A refusal leaves the block and becomes a message on the next page."""
    try:
        yield
    except Refusal as refusal:
        messages.error(request, f"{about}: {refusal.detail}" if about else refusal.detail)


def refusal_as_json(refusal: Refusal) -> JsonResponse:
    """For a page's script, which shows the `detail` itself."""
    return JsonResponse(refusal.document(), status=refusal.status, headers=refusal.headers)
