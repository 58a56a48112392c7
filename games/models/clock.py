from dataclasses import dataclass
from functools import lru_cache

from django.utils.translation import gettext as _

from web.durations import duration
from web.refusals import Refusal
from web.wording import commas

DAY_MS = 86_400_000
LONGEST_MS = 30 * DAY_MS


@dataclass(frozen=True, slots=True)
class Clock:
    """A bank of time, a limit on each turn, or both."""

    initial_ms: int | None = None
    increment_ms: int = 0
    move_ms: int | None = None

    def __post_init__(self) -> None:
        if self.initial_ms is None and self.move_ms is None:
            raise _invalid("A clock needs initial_ms, move_ms or both. Use null for no clock.")
        if self.increment_ms and self.initial_ms is None:
            raise _invalid("increment_ms adds to a bank of time, so it needs initial_ms.")
        for name, least in (("initial_ms", 1), ("move_ms", 1), ("increment_ms", 0)):
            value = getattr(self, name)
            if value is not None and not least <= value <= LONGEST_MS:
                raise _invalid(f"{name} must be from {least} to {LONGEST_MS} (30 days).")

    def as_json(self) -> dict[str, int | None]:
        return {
            "initial_ms": self.initial_ms,
            "increment_ms": self.increment_ms,
            "move_ms": self.move_ms,
        }

    def __str__(self) -> str:
        parts = [_span(self.initial_ms)] if self.initial_ms else []
        if self.increment_ms:
            parts[0] += f" + {_span(self.increment_ms)}"
        if self.move_ms:
            # Translators: The limit on each move, such as "30 s a move".
            parts.append(_("{time} a move").format(time=_span(self.move_ms)))
        return commas(parts)


@lru_cache(maxsize=256)
def stored_clock(initial_ms: int | None, increment_ms: int, move_ms: int | None) -> Clock | None:
    return Clock(initial_ms, increment_ms, move_ms) if initial_ms or move_ms else None


def is_pressing(clock: Clock | None) -> bool:
    """Whether a move is due in less than a day, so that its player has to be at the screen."""
    return clock is not None and min(filter(None, [clock.initial_ms, clock.move_ms])) < DAY_MS


def _span(ms: int) -> str:
    return duration(ms / 1000, "short")


def _invalid(detail: str) -> Refusal:
    return Refusal(400, "invalid_clock", detail)
