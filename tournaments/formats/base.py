"""What a tournament format answers. The defaults are those of a league with a fixed schedule."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from games.rules.words import commas, numeral
from games.rules.words import gettext as _
from tournaments.formats import groups, size
from tournaments.formats.options import GAMES_PER_MATCH, Option
from tournaments.formats.snapshot import PairedRound, Pairing, QueuedPlayer, Snapshot
from tournaments.scoring.match_score import game_points
from tournaments.scoring.ranking import ranked
from tournaments.scoring.results import BYE
from tournaments.scoring.scoresheet import Bye, Meeting, Points, Scoresheet
from tournaments.scoring.tally import MatchRecord, Standing, leave_unwon_title_vacant, tally
from tournaments.scoring.tiebreaks import ordering
from tournaments.scoring.tiebreaks.catalogue import TIEBREAKS
from tournaments.scoring.tiebreaks.tables import explain_tables, table_figures
from tournaments.scoring.tiebreaks.terms import Scores


def count(number: int, one: str, many: str = "") -> str:
    """For what only organisers read, which is not translated."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"


class Format:
    key: str
    english_label: str
    options: tuple[Option, ...] = (GAMES_PER_MATCH,)
    """Every format takes `games_per_match`."""

    # How matches come about. With none of these, `pairings` is stored once, at the start.
    follows_results = False
    """Pairing reads the results, and `pairings` is asked again after every match."""
    pairs_by_round = False
    """`pair_round` or the organiser pairs each round after the last, and players can sit out."""
    open_ended = False
    """There is no last round: `supplier` adds matches until the event is ended."""
    has_queue = False
    """Players come and go without penalty, and `pair_queue` pairs those who are free."""
    is_timed = False
    """The event ends `minutes` after its start. Games that end later are played out, uncounted."""
    single_games = False
    """A match is one game. If that is voided, it is not played again."""

    eliminates = False
    """Every match needs a winner. The stage is drawn as a bracket and must be the last."""
    all_play_all = False
    """The crosstable has a column for each opponent, and not for each round."""
    is_comparison = False
    """The event compares two players, who may belong to one person, and has no podium."""
    takes_late_entries = False
    takes_tables = False
    """Whether a game may seat more than two."""
    takes_teams = False
    """Whether its competitors may be teams, whose matches are played on several boards."""
    gives_byes = False
    ranks_by_rating = False
    needs_openings = False
    grace_seconds: int | None = None
    """The default for a new event, if it is not the usual one."""
    fixed_points: Points | None = None
    """What a win and a draw score, if the organiser has no say in it."""

    panel = ""
    """A template for the top of the event's page."""
    standing_detail = ""
    """A template for what stands under the name in a row of the standings."""
    # Code that needs Django is named by its dotted path, so that the format itself imports none.
    panel_context = ""
    supplier = "tournaments.services.scheduling.queue.supply"
    banner = ""
    """`(request, event, watching)` draws a strip for every page of the event and of its games."""
    sheet_reader = ""
    """`(stage)` gives `Snapshot.sheets`, for a format that would not read every match each time."""
    after_forfeit = ""
    """`(match, entries)` is told who has forfeited a running game. The event's lock is held."""
    trf_report = ""
    api_routes = ""
    page_routes = ""

    @cached_property
    def defaults(self) -> dict[str, Any]:
        return {option.name: option.default for option in self.options}

    @property
    def label(self) -> str:
        return _(self.english_label)

    @property
    def has_fixed_schedule(self) -> bool:
        return not (self.follows_results or self.pairs_by_round or self.open_ended)

    @property
    def takes_an_end(self) -> bool:
        """Whether the organiser may set `ends_at`."""
        return self.open_ended and not self.is_timed

    @property
    def has_references(self) -> bool:
        return "references" in self.defaults

    def check_options(self, options: Mapping[str, Any]) -> None:
        for option in self.options:
            option.check(options[option.name])

    def check_field(self, stage: Snapshot, *, starting: bool) -> None:
        """Raise `Refusal` for a number of competitors that the format cannot take."""

    def fewest_players(self, stage: Snapshot) -> int:
        return stage.seats * len(self.groups(stage))

    def way_to_fewer_games(self, players: int, seats: int) -> str:
        """How this format could help an organiser whose event has too many games."""
        return ""

    def warnings(self, stage: Snapshot, *, waiting: bool, online: bool) -> list[str]:
        return []

    def count_rounds(self, stage: Snapshot) -> int:
        return max((each.step or each.round for each in self.pairings(stage)), default=0)

    def count_matches(self, stage: Snapshot) -> int:
        """At most this many are played. An open-ended stage counts none."""
        return sum(1 for _ in self.pairings(stage))

    def pairings(self, stage: Snapshot) -> Iterable[Pairing]:
        """The matches that exist now, in playing order.

        A fixed schedule may leave out the first `rounds_paired` rounds, which are stored already.
        """
        return ()

    def next_part(self, stage: Snapshot) -> tuple[list[Pairing], int]:
        """The next whole rounds of a fixed schedule, and how many rounds are then paired."""
        part: list[Pairing] = []
        for each in self.pairings(stage):
            if len(part) >= size.MATCHES_AT_ONCE and each.round > part[-1].round:
                return part, each.round - 1
            if each.round > stage.rounds_paired:
                part.append(each)
        return part, stage.rounds or 0

    def pair_round(
        self, stage: Snapshot, absent: Collection[int], run: Callable[..., Any]
    ) -> PairedRound:
        """The next round. `run(function, *args, timeout=)` runs slow work in a child process."""
        raise NotImplementedError

    def pair_queue(
        self, stage: Snapshot, queue: Sequence[QueuedPlayer], others_busy: bool
    ) -> list[tuple[QueuedPlayer, QueuedPlayer]]:
        raise NotImplementedError

    def is_over(self, stage: Snapshot) -> bool:
        """Asked when every stored match has finished. `stage.matches` is left empty."""
        return stage.rounds_paired == stage.rounds

    def bracket_slots(self, stage: Snapshot) -> Counter[tuple[str, int]]:
        """How many matches to leave room for in each round of each bracket."""
        return Counter((each.bracket, each.round) for each in self.pairings(stage))

    def groups(self, stage: Snapshot) -> list[list[int]]:
        return groups.split(stage.seeds, stage.options.get("groups", 1))

    def annulled(self, stage: Snapshot) -> set[int]:
        """The competitors whose matches count for nobody."""
        return set()

    def byes(self, stage: Snapshot) -> list[Bye]:
        """The rounds without an opponent that go into the standings."""
        return []

    def standings(self, stage: Snapshot) -> list[Standing]:
        """Group by group, best first. The disqualified come last, without a rank."""
        annulled, dealt = self.annulled(stage), self.groups(stage)
        rows = self.tally(stage)
        for one in stage.without_work & rows.keys():
            rows[one].points = rows[one].game_points = 0
        order = self.order(stage, rows)
        table = []
        for number, members in enumerate(dealt, 1 if len(dealt) > 1 else 0):
            keys = {c: (c in stage.disqualified, c in annulled, order[c]) for c in members}
            group = []
            for rank, one in ranked(members, keys.__getitem__):
                row = rows[one]
                row.rank = None if one in stage.disqualified else rank
                row.group, row.annulled = number, one in annulled
                group.append(row)
            leave_unwon_title_vacant(group)
            table += group
        return table

    def tally(self, stage: Snapshot) -> dict[int, Standing]:
        """Each competitor's figures, without a rank."""
        competitors = [*stage.seeds, *stage.references]
        return tally(competitors, self._counted(stage), stage.points, self.byes(stage))

    def order(self, stage: Snapshot, rows: Mapping[int, Standing]) -> Mapping[int, Any]:
        """A sort key for each competitor, lowest for the best.

        It may fill in the rows' `tiebreaks` and `can_win`.
        """
        names = stage.options.get("tiebreaks", [])
        if stage.seats > 2:
            for row in rows.values():
                row.tiebreaks = table_figures(row, names)
        else:
            for sheet in self.scoresheets(stage):
                scores = Scores(sheet, self.pairs_by_round)
                for one, figures in ordering.figures_of(scores, names).items():
                    rows[one].tiebreaks = figures
        return {one: ordering.sort_key(row.points, row.tiebreaks) for one, row in rows.items()}

    def explain(self, stage: Snapshot, competitor: int) -> list[ordering.Explanation]:
        """One competitor's tie-breaks, term by term."""
        names = stage.options["tiebreaks"]
        if stage.seats > 2:
            return explain_tables(self._counted(stage), names, competitor)
        for sheet in self.scoresheets(stage):
            if competitor in sheet.players:
                return ordering.explain(Scores(sheet, self.pairs_by_round), names, competitor)
        return []

    def scoresheets(self, stage: Snapshot) -> list[Scoresheet]:
        """One for each group, since only group mates can be level with each other."""
        dealt = self.groups(stage)
        group_of = {one: number for number, members in enumerate(dealt) for one in members}
        meetings, byes = defaultdict(list), defaultdict(list)
        for match in self._counted(stage):
            if match.outcome != BYE:
                (one, other), games = match.lineup, game_points(match.results, 2)
                meeting = Meeting(match.round, one, other, match.outcome, games)
                meetings[group_of[one]].append(meeting)
        for bye in self.byes(stage):
            byes[group_of[bye.player]].append(bye)
        return [
            Scoresheet(members, meetings[number], byes[number], stage.points, stage.rounds or 0)
            for number, members in enumerate(dealt)
        ]

    def _counted(self, stage: Snapshot) -> list[MatchRecord]:
        annulled = self.annulled(stage)
        return [m for m in stage.matches if m.outcome and annulled.isdisjoint(m.lineup)]

    def describe(self, stage: Snapshot) -> list[str]:
        """Who meets whom, in sentences for the event's page."""
        return []

    def describe_rounds(
        self, stage: Snapshot, methods: Mapping[int, str], next_field: int | None
    ) -> list[str]:
        """With `pairs_by_round`: how each round was paired, and how a next one would be."""
        return []

    def describe_scoring(self, stage: Snapshot) -> list[str]:
        if self.open_ended:
            return []
        if self.gives_byes:
            scores = _("A match won scores {win}, a draw {draw}, a bye {bye}.")
        else:
            scores = _("A match won scores {win}, a draw {draw}.")
        worth = stage.points
        order = commas(TIEBREAKS[name].label for name in stage.options.get("tiebreaks", []))
        ties = _("Tie-breaks, in order: {order}.") if order else _("Level players share a rank.")
        return [
            scores.format(win=numeral(worth.win), draw=numeral(worth.draw), bye=numeral(worth.bye)),
            ties.format(order=order),
        ]

    def round_note(self, method: str, values: Mapping[str, Any]) -> str:
        """What players should know about a round that `pair_round` paired."""
        return ""
