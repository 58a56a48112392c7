"""Import a roster: all of it, or nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.http import HttpRequest

from players.models import Player
from players.refusals import Refusal
from players.services import accounts, links, tokens
from tournaments import rosters, store
from tournaments.models import Tournament
from tournaments.services import entries, rights
from tournaments.services.locking import locked
from tournaments.services.roster_plan import Plan, Step, plan_roster

T = TypeVar("T")

_PROBLEMS_NAMED = 5


class Credentials(NamedTuple):
    """Only an account that the roster created has a link or a token here."""

    line: int
    label: str
    email: str
    player: str
    signin_link: str | None
    bot: str | None
    token: str | None


@dataclass(frozen=True)
class Imported:
    entered: int
    skipped: list[rosters.Remark]
    ignored: list[rosters.Remark]
    accounts: list[Credentials]


def link_base(request: HttpRequest) -> str:
    """The public URL or, on a site without one, the address that the organiser reaches it by."""
    return settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")


def read_upload(file: UploadedFile) -> rosters.Table:
    return _reading(lambda: rosters.read_file(file.read(rosters.MAX_BYTES + 1)))


def read_pasted(text: str) -> rosters.Table:
    return _reading(lambda: rosters.read_pasted(text))


def _reading(read: Callable[[], T]) -> T:
    try:
        return read()
    except rosters.TooLarge as error:
        raise Refusal(413, "too_large", str(error)) from None
    except rosters.Unreadable as error:
        raise Refusal(400, "invalid_roster", str(error)) from None


def preview_roster(
    actor: Player,
    tournament: Tournament,
    table: rosters.Table,
    *,
    bots: bool,
    match_names: bool = False,
) -> Plan:
    """The plan, refused as the import would be. It only reads, so games go on meanwhile."""
    rights.require_manager(actor, tournament)
    rights.require_organiser(actor)
    roster = _reading(lambda: rosters.parse(table))
    plan = plan_roster(actor, tournament, roster, bots=bots, match_names=match_names)
    if plan.steps and not plan.problems:
        entries.admissible(tournament, [_entrant(step, _stand_in(step)) for step in plan.steps])
    return plan


def _stand_in(step: Step) -> Player:
    """The account to be entered, or an unsaved likeness of it."""
    kind = Player.Kind.BOT if step.wants_bot else Player.Kind.HUMAN
    return step.entrant or Player(name=step.new_bot_name or step.new_name, kind=kind)


def _entrant(step: Step, player: Player) -> entries.Entrant:
    person = step.person
    return entries.Entrant(player, seed=person.seed, rating=person.rating, alias=person.name)


def import_roster(
    actor: Player,
    tournament: Tournament,
    table: rosters.Table,
    *,
    bots: bool,
    match_names: bool = False,
    base: str | None = None,
) -> Imported:
    """With `bots`, each person's bot is entered in their place, and made if they have none."""
    rights.require_manager(actor, tournament)
    rights.require_organiser(actor)
    roster = _reading(lambda: rosters.parse(table))
    with _importing(tournament) as event:
        plan = plan_roster(actor, event, roster, bots=bots, match_names=match_names)
        require_sound(plan)
        people, new_bots = _enter(actor, event, plan.steps)
        signins = links.signin_links(list(people.values()), base=base)
        link_of = dict(zip(people, signins, strict=True))
        token_of = dict(zip(new_bots, tokens.first_tokens(list(new_bots.values())), strict=True))
    handed = [
        Credentials(
            step.person.line,
            step.person.name or step.person.account,
            step.person.email,
            step.new_name or str(step.holder),
            link_of.get(step.person.line),
            step.new_bot_name or None,
            token_of.get(step.person.line),
        )
        for step in plan.steps
        if step.new_name or step.new_bot_name
    ]
    return Imported(len(plan.steps), plan.skipped, plan.ignored, handed)


@contextmanager
def _importing(tournament: Tournament) -> Iterator[Tournament]:
    """Two events' rosters may name one newcomer. The event's games go on during the wait."""
    with transaction.atomic():
        store.lock_rosters()
        with locked(tournament.pk) as event:
            yield event


def _enter(
    actor: Player, event: Tournament, steps: list[Step]
) -> tuple[dict[int, Player], dict[int, Player]]:
    """Enter everyone. Returns the people and the bots that had to be created, by line."""

    def create(wanted: dict[int, accounts.NewAccount]) -> dict[int, Player]:
        made = accounts.create_players(list(wanted.values()), created_by=actor)
        return dict(zip(wanted, made, strict=True))

    people = create(
        {
            step.person.line: accounts.NewAccount(
                step.new_name, display_name=step.person.name, email=step.person.email
            )
            for step in steps
            if step.new_name
        }
    )
    bots = create(
        {
            step.person.line: accounts.NewAccount(
                step.new_bot_name, kind="bot", owner=step.holder or people[step.person.line]
            )
            for step in steps
            if step.new_bot_name
        }
    )
    entrants = [
        _entrant(step, step.entrant or (bots if step.wants_bot else people)[step.person.line])
        for step in steps
    ]
    if entrants:
        entries.enter_many(actor, event, entrants)
    return people, bots


def require_sound(plan: Plan) -> None:
    if not (problems := plan.problems):
        return
    named = " ".join(f"Line {line}: {why}" for line, why in problems[:_PROBLEMS_NAMED])
    more = len(problems) - _PROBLEMS_NAMED
    raise Refusal(
        400,
        "invalid_roster",
        f"Nobody was entered. {named}" + (f" {more} more lines have problems." if more > 0 else ""),
        problems=[problem._asdict() for problem in problems],
    )
