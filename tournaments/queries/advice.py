"""Whether a field fits an event's stages: the limits that refuse it, and softer warnings."""

from collections.abc import Iterator, Sequence

from django.utils.translation import ngettext

from tournaments.formats import size
from tournaments.formats.registry import FORMATS
from tournaments.models import Entry, Match, Stage, Tournament, Venue
from tournaments.queries.history import outline
from web.refusals import Refusal
from web.time import now
from web.wording import number


def _fields(stages: Sequence[Stage], players: int) -> Iterator[tuple[Stage, int]]:
    for stage in stages:
        yield stage, players
        players = min(players, stage.options.get("qualifiers") or players)


def count_games(stages: Sequence[Stage], players: int) -> int:
    """Without play-offs."""
    t = stages[0].tournament
    return (t.team_rules.boards if t.teams else 1) * sum(
        stage.options["games_per_match"] * stage.rules.count_matches(outline(stage, field))
        for stage, field in _fields(stages, players)
    )


def check_field(t: Tournament, stages: Sequence[Stage], players: int, *, starting: bool) -> None:
    games = count_games(stages, players)
    if games > size.MAX_GAMES:
        ways = [each.way_to_fewer_games(players, t.variant.seats) for each in FORMATS.values()]
        # Translators: {players} is the number of entrants.
        too_many = ngettext(
            "With {players} entrants this event has {games} game; the limit is {limit}.",
            "With {players} entrants this event has {games} games; the limit is {limit}.",
            games,
        ).format(players=number(players), games=number(games), limit=number(size.MAX_GAMES))
        detail = " ".join([too_many, *filter(None, ways)])
        raise Refusal(400, "too_large", detail, games=games, limit=size.MAX_GAMES)
    for stage, field in _fields(stages, players):
        stage.rules.check_field(outline(stage, field), starting=starting)
        if starting and field < (least := stage.rules.fewest_players(outline(stage, field))):
            who = "checked-in entrants" if t.check_in and stage.number == 1 else "entrants"
            who = "teams with a player to field" if t.teams else who
            detail = f"Stage {stage.number} needs at least {least} {who}, and has {field}."
            raise Refusal(409, "too_few_entries", detail, needed=least, entrants=field)


def _entered(t: Tournament) -> int:
    return t.competitors.filter(status=Entry.Status.ACTIVE).count()


def planned_field(t: Tournament, stage: Stage) -> int:
    """How many play in a stage that has not begun, going by today's entrants."""
    return {each.pk: field for each, field in _fields(list(t.stages.all()), _entered(t))}[stage.pk]


def planned_rounds(t: Tournament, stage: Stage) -> int:
    """How many rounds the stage has, or would have with today's entrants."""
    if stage.rounds is not None:
        return stage.rounds
    return stage.rules.count_rounds(outline(stage, max(planned_field(t, stage), 2)))


def _overdue_round(t: Tournament) -> int | None:
    stage = t.stage()
    unplayed = stage.matches.filter(status=Match.Status.READY, venue=Venue.ONLINE)
    overdue = stage.round_set.filter(due_at__lte=now(), number__in=unplayed.values("step"))
    return overdue.values_list("number", flat=True).first()


def warnings(t: Tournament) -> list[str]:
    """What the organiser should know before it matters."""
    if t.status in Tournament.OVER:
        return []
    stages, players, found = list(t.stages.all()), _entered(t), []
    if t.status == Tournament.Status.OPEN:
        try:
            check_field(t, stages, players, starting=players > 0)
        except Refusal as refusal:
            found.append(refusal.detail)
    if t.status == Tournament.Status.PAUSED and (overdue := _overdue_round(t)):
        found.append(
            f"Round {overdue} is past its due time. Give it a new due time before you "
            "resume, or whoever is not there then forfeits."
        )
    disputed = t.team_matches.filter(report__disputed_at__isnull=False, boards__outcome="")
    for match in disputed.distinct() if t.teams else ():
        found.append(f"{match}: the captains disagree. Enter its results to settle it.")
    for stage, field in _fields(stages, players):
        waiting = stage.status == Stage.Status.WAITING
        going_on = stage.options.get("qualifiers") or field
        # Everyone is meant to go on from references, which only measure the field.
        selects = stage is not stages[-1] and not stage.rules.has_references
        if waiting and selects and going_on >= field > 1:
            found.append(f"All {field} entrants of stage {stage.number} go on to the next stage.")
        if stage.status != Stage.Status.FINISHED:
            online = t.venue == Venue.ONLINE
            found += stage.rules.warnings(outline(stage, field), waiting=waiting, online=online)
    return [text for text in found if text]
