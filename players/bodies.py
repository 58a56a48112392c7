"""Reading a JSON request body, so that nothing a database cannot hold gets past it."""

import json
from typing import IO, Any, NoReturn

from django.conf import settings
from rest_framework.parsers import JSONParser

from players.refusals import Refusal

_LARGEST_NUMBER = 2**53


def read_object(body: bytes, *, any_values: bool = False) -> dict[str, Any]:
    """With `any_values`, the caller checks each text and number that it uses."""
    if len(body) > settings.MAX_BODY_BYTES:
        raise too_large(settings.MAX_BODY_BYTES)
    try:
        data = json.loads(body, parse_constant=_refuse_constant) if body.strip() else {}
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        raise Refusal(400, "parse_error", f"The body is not valid JSON: {error}.") from None
    if not isinstance(data, dict):
        raise Refusal(400, "invalid", "The body must be a JSON object, in braces.")
    _check(data, settings.MAX_JSON_DEPTH, any_values)
    return data


def too_large(limit: int) -> Refusal:
    size = f"{limit // 1024:,} KB" if limit % 2**20 else f"{limit // 2**20:,} MB"
    return Refusal(
        413, "too_large", f"What was sent is over the limit of {size}. Send less at once."
    )


def _check(value: Any, depth_left: int, any_values: bool) -> None:
    if any_values and not isinstance(value, dict | list):
        return
    if isinstance(value, str):
        if "\0" in value or not (value.isascii() or _is_unicode(value)):
            raise Refusal(400, "invalid", "Text may not hold a NUL or half a surrogate pair.")
    elif isinstance(value, int | float):
        if not -_LARGEST_NUMBER <= value <= _LARGEST_NUMBER:
            raise Refusal(400, "invalid", "A number in the body is too large.")
    elif value is not None:
        if not depth_left:
            raise _too_deep()
        for inner in [*value, *value.values()] if isinstance(value, dict) else value:
            _check(inner, depth_left - 1, any_values)


def _is_unicode(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


def _too_deep() -> Refusal:
    return Refusal(400, "too_deep", f"JSON may nest at most {settings.MAX_JSON_DEPTH} levels.")


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a number")


class JSONBodyParser(JSONParser):
    any_values = False

    def parse(self, stream: IO[Any], media_type: Any = None, parser_context: Any = None) -> Any:
        return read_object(stream.read(settings.MAX_BODY_BYTES + 1), any_values=self.any_values)
