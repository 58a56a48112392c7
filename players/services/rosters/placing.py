"""What each row of a roster would come to: an account, a newcomer, a question or a problem."""

from collections.abc import Collection, Mapping

from players.account_names import check_name
from players.models import Player
from players.rosters.cells import quoted
from players.rosters.rows import Person
from players.rosters.table import Remark
from players.services.duplicates import SimilarNames
from players.services.rosters.findings import Finding, ask
from players.services.rosters.matching import Accounts, Target
from players.services.rosters.members import differ
from players.services.rosters.reading import (
    NEW,
    SKIP,
    USE,
    Choices,
    Placed,
    Question,
    Reading,
    problems_of,
)
from web.refusals import Refusal


def place_people(
    actor: Player,
    people: list[Person],
    target: Target,
    choices: Choices,
    plan: Reading,
    known: Mapping[int, Player],
) -> list[Placed]:
    """The rows that are neither left out nor in doubt. `known` gives some accounts by line."""
    answers = choices.answers
    _check_answers(answers, {person.line for person in people}, plan)
    named = [answer.removeprefix(USE) for answer in answers.values()]
    accounts = Accounts(actor, target, people, named, choices.match_names)
    placed: list[Placed] = []
    later: list[Person] = []
    # Rows that say more go first, so that a bare name cannot take the account that they mean.
    for person in sorted(people, key=lambda person: not (person.email or person.account)):
        if answers.get(person.line) == SKIP:
            plan.skipped.append(Remark(person.line, "Left out, as you chose."))
            continue
        with problems_of(person, plan):
            found = Finding(known.get(person.line))
            if not found.account:
                found = _find(person, answers.get(person.line), accounts)
            if not found.account:
                later.append(person)
            elif row := _place(person, found, accounts, plan):
                placed.append(row)
    # Only now is it known which accounts are taken. A child's row may stand above their sibling's.
    for person in later:
        with problems_of(person, plan):
            found = _find(person, answers.get(person.line), accounts)
            if row := _place(person, found, accounts, plan):
                placed.append(row)
    placed.sort(key=lambda row: row.person.line)
    return _without_near_duplicates(placed, answers, accounts, plan) if target.club else placed


def _check_answers(answers: Mapping[int, str], lines: set[int], plan: Reading) -> None:
    lines = lines | {problem.line for problem in plan.problems}
    for line, answer in answers.items():
        if line not in lines:
            raise _bad_answer(f"Line {line} has an answer, but names nobody to enter.")
        if answer not in (NEW, SKIP) and not answer.startswith(USE):
            raise _bad_answer(f"Answer line {line} with “{NEW}”, “{SKIP}” or “{USE}NAME”.")


def _bad_answer(why: str) -> Refusal:
    return Refusal(400, "invalid", why, field="answers")


def _place(person: Person, found: Finding, accounts: Accounts, plan: Reading) -> Placed | None:
    if found.doubt:
        plan.questions.append(Question(person, found.doubt, found.candidates))
        return None
    if found.account:
        if not found.account.is_active:
            raise _problem(f"The account {found.account} is suspended or closed.")
        accounts.take(found.account)
        return Placed(person, found.account)
    wish = "" if person.account.lower() in accounts.by_account else person.account
    if wish:
        _check_wish(wish)
    if found.note:
        plan.notes.append(Remark(person.line, found.note))
    return Placed(person, None, wish)


def _without_near_duplicates(
    placed: list[Placed], answered: Collection[int], accounts: Accounts, plan: Reading
) -> list[Placed]:
    """Ask about each newcomer to a club whose name is near a member's, or another row's."""
    assert accounts.members
    rows = SimilarNames((row.person.name, row.person) for row in placed if row.holder)
    kept = []
    for row in placed:
        person = row.person
        if row.holder is None and person.line not in answered:
            why = "Someone has this name or a similar one. Is it the same person?"
            if similar := accounts.members.like(person, accounts.taken):
                plan.questions.append(Question(person, why, ask(why, similar).candidates))
                continue
            if twin := next((p for p in rows.like(person.name) if not _apart(p, person)), None):
                why = f"Line {twin.line} has a similar name, “{twin.name}”. Is it someone else?"
                plan.questions.append(Question(person, why, ()))
                continue
        if row.holder is None:
            rows.add(person.name, person)
        kept.append(row)
    return kept


def _apart(one: Person, other: Person) -> bool:
    """Whether the roster itself tells two rows apart."""

    def marks(person: Person) -> dict[str, str]:
        given = {"id": person.id, "email": person.email, "account": person.account}
        return {kind: value for kind, value in given.items() if value}

    return differ(marks(one), marks(other))


def _check_wish(name: str) -> None:
    try:
        check_name(name)
    except Refusal as refusal:
        raise _problem(f"The account column has {quoted(name)}. {refusal.detail}") from None


def _find(person: Person, answer: str | None, accounts: Accounts) -> Finding:
    # This goes first, so that sending a roster again with its answers adds nobody.
    if earlier := accounts.imported_before(person):
        return Finding(earlier)
    if answer is None:
        return accounts.find(person)
    if answer == NEW:
        return Finding()
    name = answer.removeprefix(USE)
    if name.lower() not in accounts.by_account:
        raise _problem(f"The answer names the account {name[:60]!r}, but there is none.")
    return Finding(accounts.by_account[name.lower()])


def _problem(why: str) -> Refusal:
    return Refusal(400, "invalid_roster", why)
