"""Entering and correcting results by hand."""

from collections.abc import Collection, Sequence
from dataclasses import asdict
from itertools import zip_longest

from django.utils.translation import gettext as _

from players.models import Player
from tournaments.models import Match, Tournament, Venue
from tournaments.queries.outcomes import set_result
from tournaments.scoring import match_score
from tournaments.scoring.results import InvalidResult, parse
from tournaments.scoring.typed import read_result
from tournaments.services import jobs, notifying, rights
from tournaments.services.advancing import progress, team_fixtures
from tournaments.services.event_log import log
from tournaments.services.locking import locked, reload
from tournaments.services.matchplay import match_games, settling
from tournaments.services.matchplay.helper_limits import HelperLimits
from tournaments.services.matchplay.preview import Changes, Preview, Results, preview
from tournaments.services.rights import System
from web.refusals import Refusal


def preview_results(actor: Player | System, match: Match, results: Sequence[str | None]) -> Preview:
    """Only reads, and takes no lock."""
    rights.require_helper(actor, match.tournament)
    t = Tournament.objects.select_related("variant").get(pk=match.tournament_id)
    match = reload(t, match.pk)
    changes, limits = _changes(match, results), HelperLimits(actor, t)
    limits.require(match)
    found = preview(t, match, changes)
    limits.require_no_loss(found.voided)
    return found


def enter_results(
    actor: Player | System,
    match: Match,
    results: Sequence[str | None],
    *,
    reason: str = "",
    confirm: bool | Collection[int] = False,
) -> None:
    """Set the first games' results. None voids a game; games past the list stay as they are.

    `confirm` is the ids of exactly the matches that this voids, or True for whichever they are.
    """
    rights.require_helper(actor, match.tournament)
    with locked(match.tournament_id) as t:
        match = reload(t, match.pk)
        changes, old = _changes(match, results), list(match.results)
        if not changes:
            return
        limits = HelperLimits(actor, t)
        limits.require(match)
        match_games.hold_running(t)
        # A match that is not over has decided nobody's later match, so nothing can be voided.
        voided = preview(t, match, changes).voided if match.outcome else []
        limits.require_no_loss(voided)
        if voided and confirm is not True and set(confirm or ()) != {lost.id for lost in voided}:
            names = "; ".join(map(str, voided[:20]))
            unlisted = " Those are not the matches that you confirmed." if confirm else ""
            raise Refusal(
                409,
                "needs_confirmation",
                f"This would void {names}.{unlisted} Confirm it to go on.",
                matches=[asdict(affected) for affected in voided],
            )
        lost_matches = [(reload(t, lost.id).title_values, lost.results) for lost in voided]
        for lost in voided:
            if any(lost.results):
                notifying.corrected(t, reload(t, lost.id), lost.results, [])
        for number, result in changes.items():
            match_games.rule(rights.account_of(actor), t, match, number, result, reason)
            set_result(match, number, result)
        settling.settle(t, match)
        team_fixtures.overrule_report(match)
        _log(actor, t, match, old, reason)
        progress.advance(t, match.stage)
        for title, results_lost in lost_matches:
            log(
                t,
                actor,
                "voided",
                reason=reason,
                old=results_lost,
                new=[],
                voided=title,
                corrected=match.title_values,
            )
        if Venue.ONLINE in (t.venue, match.venue):
            jobs.serve_event(t.pk)


def _changes(match: Match, results: Sequence[str | None]) -> Changes:
    if match.is_bye:
        raise Refusal(409, "bye", "A bye has no result to enter.")
    if None in match.lineup:
        raise Refusal(409, "match_not_ready", "This match's players are not known yet.")
    if not results:
        raise Refusal(400, "invalid", "Give a result for each game, or null to void one.")
    try:
        sides = len(match.lineup)
        wanted = [None if text is None else str(read_result(text, sides)) for text in results]
    except InvalidResult as error:
        raise Refusal(400, "invalid_result", str(error)) from None
    length = match_score.score(wanted, match.rules).length
    # A list may run on with games that nobody played, or with those a correction makes needless.
    surplus = zip_longest(wanted[length:], match.results[length:])
    if any(
        new and new != old and not parse(new, len(match.lineup)).forfeit for new, old in surplus
    ):
        games = "1 game" if length == 1 else f"{length} games"
        raise Refusal(400, "too_many_results", f"With these results the match ends after {games}.")
    known = [*match.results, *[None] * length]
    changes = {
        number: text
        for number, text in enumerate(wanted[:length])
        if text != known[number] or number == match.live_number
    }
    # A first result that goes against the relayed moves is a slip. A correction is a ruling.
    live = match.live_number
    if live in changes and (ending := match_games.how_moves_differ(match, live, changes[live])):
        advice = _("Enter that result, or take the last move back first.")
        raise Refusal(409, "result_differs", f"{ending} {advice}")
    return changes


def _log(actor: Player | System, t: Tournament, match: Match, old: Results, reason: str) -> None:
    kind = "corrected" if match.results[: len(old)] != old else "result"
    log(t, actor, kind, reason=reason, match=match, old=old, new=match.results)
    if kind == "corrected" and any(old):
        notifying.corrected(t, match, old, match.results, rights.account_of(actor))
