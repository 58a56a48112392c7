"""Asking every app what a merge would do."""

from dataclasses import dataclass

from config.discovery import modules_of
from players.models import Player
from players.services.merge_parts import Forecast, Part, Preview
from tournaments.digest import digest


def parts_of(kept: Player, duplicate: Player) -> list[Part]:
    """The highest app's first, so that the accounts are unchanged until all others have begun."""
    modules = reversed(modules_of("merging"))
    return [part(kept, duplicate) for module in modules for part in module.PARTS]


@dataclass
class Plan(Preview):
    @classmethod
    def of(cls, viewer: Player, kept: Player, duplicate: Player) -> "Plan":
        plan = cls(viewer, kept, duplicate)
        for part in parts_of(kept, duplicate):
            part.describe(plan)
        return plan

    @property
    def fingerprint(self) -> str:
        """What a confirmation names, so that it holds only for what was shown."""
        return digest((self.kept.pk, self.duplicate.pk, self.moves, self.notes))

    def forecasts(self) -> list[Forecast]:
        return [each for part in parts_of(self.kept, self.duplicate) for each in part.forecasts()]
