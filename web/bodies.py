"""Reading a JSON request body, refusing values that the database could not store."""

import json
import re
from collections import Counter
from typing import IO, Any, NoReturn

from django.conf import settings
from django.utils.functional import lazy
from django.utils.translation import gettext as _
from rest_framework.parsers import JSONParser

from web import validation
from web.refusals import Refusal
from web.wording import number

# No route takes a longer list: the longest is a round of 5,000 pairs.
MOST_ITEMS = 10_000
# The fullest body has 1,000 openings of 60 stones, and each stone is three values.
MOST_VALUES = 200_000
_LARGEST_NUMBER = 2**53
_NOT_STORABLE = re.compile(r"[\0\ud800-\udfff]")


def read_object(body: bytes) -> dict[str, Any]:
    """The body as it was sent. The caller checks each value that it uses, or all at once."""
    if len(body) > settings.MAX_BODY_BYTES:
        raise too_large(settings.MAX_BODY_BYTES)
    if not body.strip():
        return {}
    try:
        data = _decoder.decode(body.decode(json.detect_encoding(body), "surrogatepass"))
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        raise Refusal(400, "parse_error", f"The body is not valid JSON: {error}.") from None
    if not isinstance(data, dict):
        raise Refusal(400, "invalid", "The body must be a JSON object, in braces.")
    return data


def check_values(data: dict[str, Any]) -> None:
    for value in _values_in(data):
        if isinstance(value, str) and _NOT_STORABLE.search(value):
            raise Refusal(400, "invalid", "Text may not hold a NUL or half a surrogate pair.")
        if isinstance(value, int | float) and abs(value) > _LARGEST_NUMBER:
            raise Refusal(400, "invalid", "A number in the body is too large.")


def too_large(limit: int) -> Refusal:
    return Refusal(413, "too_large", lazy(_over, str)(limit))


def _over(limit: int) -> str:
    if limit % 2**20:
        detail = _("What was sent is over the limit of {size} KB. Send less at once.")
        return detail.format(size=number(limit // 1024))
    detail = _("What was sent is over the limit of {size} MB. Send less at once.")
    return detail.format(size=number(limit // 2**20))


def _values_in(data: dict[str, Any]) -> list[Any]:
    """Return every name and value in the body, counting each list before reading its items."""
    found: list[Any] = []
    level: list[Any] = [data]
    for _depth in range(settings.MAX_JSON_DEPTH):
        start = len(found)
        for each in level:
            if len(each) > MOST_ITEMS or len(found) > MOST_VALUES:
                detail = (
                    f"A body may hold {MOST_VALUES:,} values, "
                    f"and at most {MOST_ITEMS:,} in one list or object."
                )
                raise Refusal(400, "invalid", detail)
            found += each
            if type(each) is dict:
                found += each.values()
        level = [value for value in found[start:] if type(value) in (dict, list)]
        if not level:
            return found
    raise _too_deep()


def _as_dict(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(name, _count)] = Counter(name for name, _value in pairs).most_common(1)
        raise validation.refusal(
            [(validation.shown(name), "This field is given twice. Give it once.")]
        )
    return fields


def _too_deep() -> Refusal:
    return Refusal(400, "too_deep", f"JSON may nest at most {settings.MAX_JSON_DEPTH} levels.")


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a number")


# Made once: `json.loads` with these hooks would build a decoder for every move.
_decoder = json.JSONDecoder(parse_constant=_refuse_constant, object_pairs_hook=_as_dict)


class JSONBodyParser(JSONParser):
    """config.api.strict checks what this reads before any view gets it."""

    def parse(self, stream: IO[Any], media_type: Any = None, parser_context: Any = None) -> Any:
        return read_object(stream.read(settings.MAX_BODY_BYTES + 1))
