"""An event's rules in sentences, published before anyone enters."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.models.clock import Clock
from tournaments import times
from tournaments.models import Round, Stage, Tournament, Venue
from tournaments.queries.advice import planned_field
from tournaments.queries.history import left_out, outline
from web.durations import duration
from web.wording import number


def clock_text(event: Tournament) -> str:
    """The event's clock is the site's, which does not run over the board."""
    return str(Venue.BOARD.label) if event.venue == Venue.BOARD else _online_clock(event)


def _online_clock(event: Tournament) -> str:
    if not event.timed:
        return _("Untimed")
    return str(Clock(event.initial_ms, event.increment_ms, event.move_ms))


def event_rules(event: Tournament, first: Stage) -> list[str]:
    online = event.venue == Venue.ONLINE
    rules = [
        *(event.team_rules.describe() if event.teams else ()),
        _how_games_start(event, first),
        *_submission_rules(event),
        event.matches.exclude(venue=event.venue).exists() and _moved_matches(event),
        *_procedure_rules(event),
        event.openings and _set_openings(len(event.openings), first),
        online and event.allow_undo and _("Moves may be taken back if the opponent agrees."),
        event.check_in and _("Whoever has not checked in by the start is left out."),
        event.late_entry
        and first.rules.pairs_by_round
        and _("Entries are also taken after the start; missed rounds score nothing."),
        event.max_per_owner
        and ngettext(
            "One person may make {count} of the entries at most.",
            "One person may make {count} of the entries at most.",
            event.max_per_owner,
        ).format(count=event.max_per_owner),
    ]
    return [rule for rule in rules if isinstance(rule, str) and rule]


def _submission_rules(event: Tournament) -> list[str]:
    rules = []
    if event.hosted:
        rule = _(
            "The site runs each bot's submission, with {megabytes} MB of memory and a "
            "clock that counts its CPU time. A crash, an illegal move, too much memory or too much "
            "time loses the game. A bot with no working submission is left out at the start."
        )
        rules.append(rule.format(megabytes=number(event.memory_mb)))
    if event.deadline:
        rule = _(
            "Submissions are due on {time}. A later one is "
            "marked late, and plays only for a bot that has no earlier one which works."
        )
        rules.append(rule.format(time=times.show(event.deadline, event.zone)))
    return rules


def _moved_matches(event: Tournament) -> str:
    if event.venue == Venue.ONLINE:
        return _("The organiser has moved some matches to the board.")
    rule = _("The organiser has moved some matches online, where the clock is {clock}.")
    return rule.format(clock=_online_clock(event))


def _set_openings(count: int, first: Stage) -> str:
    if first.rules.open_ended:
        rule = ngettext(
            "Games start from {count} set opening.", "Games start from {count} set openings.", count
        )
    else:
        rule = ngettext(
            "Games start from {count} set opening, the same for all in a round.",
            "Games start from {count} set openings, the same for all in a round.",
            count,
        )
    return rule.format(count=number(count))


def _procedure_rules(event: Tournament) -> list[str]:
    procedure = event.variant.rules.procedure
    if procedure is None:
        return []
    # Translators: The procedure is a name, such as Swap2. The summary is whole sentences.
    opens = _("Each game opens by {procedure}. {summary}")
    rules = [
        opens.format(procedure=procedure.label, summary=procedure.summary),
        _(
            "The player named first opens a match's first game, "
            "and then the two take turns to open."
        ),
    ]
    counting = _("Pairings and tie-breaks count the opener as Black, also after a swap.")
    return [*rules, counting] if procedure.swaps else rules


def _how_games_start(event: Tournament, first: Stage) -> str:
    if event.venue == Venue.BOARD and event.teams:
        return _(
            "Games are played over the board. One captain reports the results and the other "
            "confirms them, or the organiser enters them."
        )
    if event.venue == Venue.BOARD:
        return _("Games are played over the board, and the organiser enters the results.")
    if event.hosted and event.admits == Tournament.Admits.BOTS:
        return _("Games start by themselves.")
    if first.rules.is_timed:
        # Translators: The duration, such as "5 minutes", is always in its dictionary form.
        rule = _(
            "Games start by themselves, for people who have the event's page or one of its games "
            "open and for connected bots. Whoever has gone, and keeps a game waiting for their "
            "first move for {duration}, forfeits it."
        )
    elif first.rules.open_ended:
        return _("Games start by themselves while their players are connected.")
    elif Round.objects.filter(stage__tournament=event, due_at__isnull=False).exists():
        # Translators: The duration, such as "5 minutes", is always in its dictionary form.
        rule = _(
            "A game starts once its players are there: people press Ready, bots connect. Whoever "
            "keeps a match waiting for {duration} forfeits it, but not before its round is due."
        )
    else:
        # Translators: The duration, such as "5 minutes", is always in its dictionary form.
        rule = _(
            "A game starts once its players are there: people press Ready, bots connect. "
            "Whoever keeps a match waiting for {duration} forfeits it."
        )
    return rule.format(duration=duration(event.grace_seconds))


def stage_rules(event: Tournament, stage: Stage) -> list[str]:
    snapshot, options = outline(stage), stage.options
    rules = stage.rules.describe(snapshot)
    if stage.rules.pairs_by_round:
        paired = stage.round_set.filter(number__lte=stage.rounds_paired).exclude(method="")
        methods = dict(paired.values_list("number", "method"))
        rules += stage.rules.describe_rounds(snapshot, methods, _next_field(event, stage))
    if (games := options["games_per_match"]) > 1:
        rules.append(_games_of_a_match(event, stage, games))
    if event.teams:
        rules += event.team_rules.describe_scoring(stage.rules, snapshot)
    else:
        rules += stage.rules.describe_scoring(snapshot)
    if event.stages.filter(number__gt=stage.number).exists():
        rules += _who_goes_on(options.get("qualifiers"), options.get("groups", 1))
    return rules


def _games_of_a_match(event: Tournament, stage: Stage, games: int) -> str:
    if event.teams:
        rule = ngettext(
            "Each board plays {count} game, taking turns to move first.",
            "Each board plays {count} games, taking turns to move first.",
            games,
        )
    elif stage.rules.eliminates:
        rule = ngettext(
            "A match is {count} game, taking turns to move first. It stops once it is decided.",
            "A match is {count} games, taking turns to move first. It stops once it is decided.",
            games,
        )
    else:
        rule = ngettext(
            "A match is {count} game, taking turns to move first.",
            "A match is {count} games, taking turns to move first.",
            games,
        )
    return rule.format(count=games)


def _who_goes_on(qualifiers: int | None, groups: int) -> list[str]:
    absent = _("Whoever forfeits every match does not go on.")
    if not qualifiers:
        return [absent]
    if groups > 1:
        best = ngettext(
            "The best {count} goes on to the next stage, taken by their place in the groups.",
            "The best {count} go on to the next stage, taken by their places in the groups.",
            qualifiers,
        )
        ties = _(
            "Of those who are level on every tie-break, the higher seed goes on. "
            "Between groups, points per match decide, and then the order of the groups."
        )
    else:
        best = ngettext(
            "The best {count} goes on to the next stage.",
            "The best {count} go on to the next stage.",
            qualifiers,
        )
        ties = _("Of those who are level on every tie-break, the higher seed goes on.")
    return [best.format(count=qualifiers), ties, absent]


def _next_field(event: Tournament, stage: Stage) -> int | None:
    """The size of the field in the next round; None if there is none."""
    if event.status in Tournament.OVER or stage.status == Stage.Status.FINISHED:
        return None
    if stage.status == Stage.Status.WAITING:
        return planned_field(event, stage)
    if stage.rounds_paired == stage.rounds:
        return None
    return len(stage.seeds) - len(left_out(stage, stage.rounds_paired + 1))
