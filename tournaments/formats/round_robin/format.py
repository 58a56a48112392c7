from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import zip_longest
from math import comb

from games.rules.words import gettext as _
from games.rules.words import gettext_noop, ngettext
from tournaments.formats import groups, size
from tournaments.formats.base import Format
from tournaments.formats.options import GAMES_PER_MATCH, QUALIFIERS, TIEBREAK_ORDER, Option
from tournaments.formats.round_robin import berger
from tournaments.formats.snapshot import Pairing, Snapshot


class RoundRobin(Format):
    # Translators: A tournament format.
    key, english_label = "round_robin", gettext_noop("Round robin")
    options = (
        Option("cycles", int, "Times each pair meets", 1),
        Option("groups", int, "Groups", 1),
        GAMES_PER_MATCH,
        QUALIFIERS,
        replace(TIEBREAK_ORDER, default=["direct_encounter", "wins", "sonneborn_berger"]),
    )
    all_play_all = takes_tables = takes_teams = True

    def count_rounds(self, stage: Snapshot) -> int:
        sizes = {len(members) for members in self.groups(stage)}
        if stage.seats == 2:
            rounds = max(players - 1 + players % 2 if players > 1 else 0 for players in sizes)
        elif comb(max(sizes), stage.seats) > size.MAX_GAMES:
            return 0  # Such a field is refused, and packing its tables would take too long.
        else:
            rounds = max(len(berger.one_cycle(players, stage.seats)) for players in sizes)
        return rounds * int(stage.options["cycles"])

    def count_matches(self, stage: Snapshot) -> int:
        tables = sum(comb(len(members), stage.seats) for members in self.groups(stage))
        return tables * int(stage.options["cycles"])

    def way_to_fewer_games(self, players: int, seats: int) -> str:
        return _("Split the round robin into more groups.")

    def pairings(self, stage: Snapshot) -> Iterator[Pairing]:
        plan = _plan(
            len(stage.seeds), stage.options["groups"], stage.seats, stage.options["cycles"]
        )
        for round, tables in enumerate(plan[stage.rounds_paired :], stage.rounds_paired + 1):
            for number, (group, table) in enumerate(tables, 1):
                yield Pairing(round, number, [stage.seeds[index] for index in table], int(group))

    def annulled(self, stage: Snapshot) -> set[int]:
        """Those who left having played under half of their matches."""
        if not stage.left:
            return set()
        theirs = (m for m in stage.matches if not stage.left.isdisjoint(m.lineup) and m.played)
        played = Counter(one for match in theirs for one in match.lineup)
        return {
            one
            for group in self.groups(stage)
            for one in stage.left.intersection(group)
            if 2 * played[one] < comb(len(group) - 1, stage.seats - 1) * stage.options["cycles"]
        }

    def describe(self, stage: Snapshot) -> list[str]:
        cycles, group_count = stage.options["cycles"], stage.options["groups"]
        said = [_who_meets(stage.seats, cycles).format(seats=stage.seats, count=cycles)]
        if group_count > 1:
            apart = ngettext(
                "The field plays in {count} separate group.",
                "The field plays in {count} separate groups.",
                group_count,
            )
            return [apart.format(count=group_count), *said]
        return said

    def warnings(self, stage: Snapshot, *, waiting: bool, online: bool) -> list[str]:
        games = stage.options["games_per_match"] * stage.options["cycles"]
        if not (waiting and stage.seats > 2 and games % stage.seats):
            return []
        return [
            f"With {stage.seats} games a match, each player would take every seat at "
            "each table; now the seats only even out over the whole event."
        ]


def _who_meets(seats: int, cycles: int) -> str:
    if seats == 2:
        few = {1: _("Everyone meets everyone once."), 2: _("Everyone meets everyone twice.")}
        return few.get(cycles) or ngettext(
            "Everyone meets everyone {count} time.",
            "Everyone meets everyone {count} times.",
            cycles,
        )
    few = {
        # Translators: A table is a set of {seats} players, from 3 to 8, who play one game.
        1: _("Every possible table of {seats} meets once."),
        2: _("Every possible table of {seats} meets twice."),
    }
    return few.get(cycles) or ngettext(
        "Every possible table of {seats} meets {count} time.",
        "Every possible table of {seats} meets {count} times.",
        cycles,
    )


@lru_cache(maxsize=4)
def _plan(
    players: int, group_count: int, seats: int, cycles: int
) -> list[list[tuple[int, berger.Table]]]:
    """Each round's tables with their group, as indexes into the stage's seeds."""
    by_group = [
        [
            [(group, tuple(members[seed - 1] for seed in table)) for table in tables]
            for tables in berger.schedule(len(members), seats, cycles)
        ]
        for group, members in enumerate(groups.split(range(players), group_count), group_count > 1)
    ]
    return [
        [table for tables in parts for table in tables or ()] for parts in zip_longest(*by_group)
    ]


FORMATS = [RoundRobin()]
