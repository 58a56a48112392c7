"""What importing a roster would do, row by row. Nothing here writes."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from django.db.models.functions import Lower

from players.models import Player
from players.refusals import Refusal
from players.services import accounts, names
from tournaments.models import Entry, Tournament
from tournaments.rosters import Person, Remark, Roster
from tournaments.rosters.cells import comparable


@dataclass
class Step:
    """One person to enter. `holder` and `bot` are None until they exist."""

    person: Person
    holder: Player | None
    wants_bot: bool = False
    bot: Player | None = None
    new_name: str = ""
    new_bot_name: str = ""

    @property
    def entrant(self) -> Player | None:
        return self.bot if self.wants_bot else self.holder


@dataclass
class Plan:
    steps: list[Step] = field(default_factory=list)
    skipped: list[Remark] = field(default_factory=list)
    ignored: list[Remark] = field(default_factory=list)
    problems: list[Remark] = field(default_factory=list)


def plan_roster(
    actor: Player, tournament: Tournament, roster: Roster, *, bots: bool, match_names: bool
) -> Plan:
    plan = Plan([], list(roster.repeats), list(roster.ignored), list(roster.problems))
    known = _Known(actor, tournament, roster.people, bots=bots, match_names=match_names)
    lines: dict[int, int] = {}
    for person in roster.people:
        try:
            step = known.step_for(_cleaned(person))
        except Refusal as refusal:
            plan.problems.append(Remark(person.line, refusal.detail))
            continue
        found = step.entrant or step.holder
        if step.entrant and (entry := known.entries.get(step.entrant.pk)):
            state = "" if entry.is_active else f", and {entry.status}"
            plan.skipped.append(Remark(person.line, f"Already entered as {entry.player}{state}."))
        elif found and lines.setdefault(found.pk, person.line) != person.line:
            plan.skipped.append(Remark(person.line, f"Repeats line {lines[found.pk]}: {found}."))
        else:
            plan.steps.append(step)
    _name_new_accounts(plan.steps)
    plan.skipped.sort()
    plan.problems.sort()
    return plan


def _cleaned(person: Person) -> Person:
    return replace(
        person, name=names.clean_display_name(person.name), email=names.clean_email(person.email)
    )


class _Known:
    """The accounts that a roster's rows could mean, fetched once."""

    def __init__(
        self,
        actor: Player,
        tournament: Tournament,
        people: list[Person],
        *,
        bots: bool,
        match_names: bool,
    ) -> None:
        self.wants_bots = bots
        entries = tournament.entries.select_related("player__owner").order_by("pk")
        self.entries: dict[int, Entry] = {entry.player_id: entry for entry in entries}
        self.by_email = accounts.players_by_email(person.email for person in people)
        wanted = {person.account.lower() for person in people if person.account.isascii()}
        called = Player.objects.alias(folded=Lower("name")).filter(
            folded__in=[name for name in wanted if name and name.isprintable()]
        )
        self.by_account = {player.name.lower(): player for player in called}
        self.by_label = {comparable(entry.label): entry.player for entry in entries}
        self.by_name: dict[str, list[Player]] = defaultdict(list)
        if match_names:
            for player in Player.objects.filter(created_by=actor, kind="human", is_active=True):
                self.by_name[comparable(player.label)].append(player)
        self.bots_of: dict[int | None, list[Player]] = defaultdict(list)
        if bots:
            owners = [*self.by_email.values(), *self.by_account.values(), *self.by_label.values()]
            owners += [one for p in people for one in self.by_name[comparable(p.name)][:1]]
            for bot in Player.objects.filter(owner__in=set(owners), is_active=True).order_by("pk"):
                self.bots_of[bot.owner_id].append(bot)

    def step_for(self, person: Person) -> Step:
        holder = self._holder(person)
        if holder is not None and not holder.is_active:
            raise _problem(f"The account {holder} is suspended or closed.")
        if not self.wants_bots or (holder is not None and holder.kind != "human"):
            return Step(person, holder)
        owned = self.bots_of[holder.pk] if holder else []
        owned = [bot for bot in owned if bot.pk in self.entries][:1] or owned
        if len(owned) > 1:
            raise _problem(
                f"{holder} has several bots ({', '.join(bot.name for bot in owned[:5])}). "
                "Name the one to enter in a column called “account”."
            )
        return Step(person, holder, True, owned[0] if owned else None)

    def _holder(self, person: Person) -> Player | None:
        by_email = self.by_email.get(person.email)
        if person.account:
            named = self.by_account.get(person.account.lower())
            if named is None:
                names.check_name(person.account)
            if by_email and (named is None or named.person_id != by_email.pk):
                raise _problem(
                    f"The email address belongs to the account {by_email}, not to "
                    f"{person.account}. Correct one of the two."
                )
            return named
        if person.email:
            return by_email
        if entered := self.by_label.get(comparable(person.name)):
            return entered
        namesakes = self.by_name[comparable(person.name)]
        if len(namesakes) > 1:
            raise _problem(
                f"You have several accounts of this name ({', '.join(map(str, namesakes[:5]))}). "
                "Give an email address, or name one in a column called “account”."
            )
        return namesakes[0] if namesakes else None


def _problem(why: str) -> Refusal:
    return Refusal(400, "invalid_roster", why)


def _name_new_accounts(steps: list[Step]) -> None:
    new = [step for step in steps if step.holder is None]
    for step in new:
        step.new_name = step.person.account
    taken = {step.new_name.lower() for step in new}
    unnamed = [step for step in new if not step.new_name]
    for step, name in zip(unnamed, _free([s.person.name for s in unnamed], taken), strict=True):
        step.new_name = name
    botless = [step for step in steps if step.wants_bot and step.bot is None]
    wishes = [f"{(step.new_name or str(step.holder))[:26]}-bot" for step in botless]
    for step, name in zip(botless, _free(wishes, taken), strict=True):
        step.new_bot_name = name


def _free(wishes: list[str], taken: set[str]) -> list[str]:
    """Free names that also avoid `taken`, which this roster is about to create; it gains them."""
    # Asking for those first uses them up, so no wish is given one.
    found = names.free_names([*sorted(taken - {""}), *wishes])[len(taken - {""}) :]
    taken.update(found)
    return found
