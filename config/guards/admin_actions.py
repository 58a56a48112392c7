"""Django puts the rows ticked for an admin action into a query unchecked."""

from typing import Any

from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpRequest
from django.utils.deprecation import MiddlewareMixin


class TickedRows(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: Any, *_: Any) -> None:
        if model_admin := getattr(view, "model_admin", None):
            key = model_admin.opts.pk
            try:
                for ticked in request.POST.getlist(ACTION_CHECKBOX_NAME):
                    key.run_validators(key.to_python(ticked))
            except ValidationError:
                raise BadRequest("A ticked row does not exist.") from None
