"""A duel's progress, derived from its matches."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import F, TextField
from django.db.models.functions import Cast

from games.models import Seat
from ratings.sprt import Comparison, Sprt, compare
from tournaments.formats.duel import OpeningPair, Tally, tally
from tournaments.models import Entry, Leg, Match, Stage, Tournament


@dataclass(frozen=True)
class Side:
    entry: Entry
    versions: list[str]


@dataclass(frozen=True)
class Progress:
    tournament: Tournament
    sides: list[Side]
    """The candidate, then the baseline; fewer before both have entered."""
    test: Sprt
    max_pairs: int
    tally: Tally
    comparison: Comparison | None

    @property
    def verdict(self) -> str | None:
        if self.tournament.status not in Tournament.OVER:
            return None
        return self.tally.verdict or "stopped"


def duellists(t: Tournament, stage: Stage) -> list[Entry]:
    """The candidate first: the better seed if seeds were given, else the first to enter."""
    entries = t.entries.select_related("player").order_by(F("seed").asc(nulls_last=True), "pk")
    return list((entries.filter(pk__in=stage.seeds) if stage.seeds else entries)[:2])


def sprt_of(stage: Stage) -> Sprt:
    return Sprt(*(stage.options[key] for key in ("elo0", "elo1", "alpha", "beta")))


def tally_of(t: Tournament, stage: Stage) -> Tally:
    """The candidate leads every lineup, so results are from its side already."""
    finished = stage.matches.filter(status=Match.Status.FINISHED).order_by("round")
    rows = list(finished.values_list("round", "results"))
    moves: dict[int, list[str]] = defaultdict(list)
    if len(rows) > len(t.openings):  # Only then has an opening come round again.
        legs = Leg.objects.filter(match__stage=stage, void=False).order_by("number")
        for number, text in legs.values_list("match__round", Cast("game__moves", TextField())):
            moves[number].append(text)
    pairs = (
        OpeningPair(number, tuple(results), _played_out(moves.get(number, [])))
        for number, results in rows
    )
    return tally(pairs, sprt_of(stage), stage.options["max_pairs"], len(t.openings))


def _played_out(games: list[str]) -> tuple[str, ...] | None:
    """A result entered by hand has no moves, and so repeats nothing."""
    return tuple(games) if games and "[]" not in games else None


def progress_of(t: Tournament) -> Progress | None:
    stage = t.stage(1)
    if stage.format != Stage.Format.DUEL:
        return None
    seats = Seat.objects.filter(game__event=t.pk).exclude(version="").order_by("version")
    versions = list(seats.values_list("player", "version").distinct())
    sides = [
        Side(entry, [version for player, version in versions if player == entry.player_id])
        for entry in duellists(t, stage)
    ]
    counted = tally_of(t, stage)
    options = stage.options
    return Progress(
        t, sides, sprt_of(stage), options["max_pairs"], counted, compare(counted.counts)
    )
