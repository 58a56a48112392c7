from http import HTTPStatus
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

T = TypeVar("T")


class Refusal(Exception):
    """A request that a service turns down. `code` is stable; `detail` says what to do."""

    def __init__(self, status: int, code: str, detail: "StrOrPromise", **extra: Any) -> None:
        super().__init__(detail)
        self.status = status
        self.code = code
        self._detail = detail
        self.extra = extra

    @property
    def detail(self) -> str:
        """A lazy one is worded now: the event loop refuses before it knows the language."""
        return str(self._detail)

    def document(self) -> dict[str, Any]:
        """The RFC 9457 problem document."""
        return {
            "type": "about:blank",
            "title": HTTPStatus(self.status).phrase,
            "status": self.status,
            "code": self.code,
            "detail": self.detail,
            **self.extra,
        }

    @property
    def headers(self) -> dict[str, str]:
        if self.status == HTTPStatus.UNAUTHORIZED:
            return {"WWW-Authenticate": "Bearer"}
        if self.status == HTTPStatus.TOO_MANY_REQUESTS or "retry_after" in self.extra:
            return {"Retry-After": str(self.extra.get("retry_after", 5))}
        return {}


def bad_field(field: str, detail: str) -> Refusal:
    """A 400 with the code `invalid_FIELD`. A form shows it beside that field."""
    return Refusal(400, f"invalid_{field}", detail, field=field)


def or_404(found: T | None, detail: str, code: str = "not_found") -> T:
    if found is None:
        raise Refusal(404, code, detail)
    return found
