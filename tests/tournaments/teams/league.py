"""A team event driven through the API. Team A has the players a1, a2, ..., and is seeded first."""

from tests.tournaments.events import Event, ok
from tournaments.models import Team

_FROM_THE_OTHER_SIDE = str.maketrans("10+-", "01-+")
_RESULTS = {"1": "1-0", "0": "0-1", "=": "draw", "+": "1-0 forfeit", "-": "0-1 forfeit"}


class League(Event):
    def __init__(self, api, settle, organiser, sizes, stages, **options):
        """`sizes` has each team's number of players."""
        super().__init__(api, settle, organiser, 0, stages, **options)
        # Ids of teams and of entries must differ, or a mix-up of the two would go unseen.
        if not Team.objects.exists():
            for number in range(40):
                Team.objects.create(tournament_id=self.id, name=str(number))
            Team.objects.all().delete()
        self.ids = {}
        for seed, size in enumerate(sizes, 1):
            self.enter("ABCDEFGH"[seed - 1], size, seed=seed)

    def enter(self, name, size, **more):
        players = [self.player(f"{name.lower()}{n}").name for n in range(1, size + 1)]
        self.ids[name] = self.do("teams", name=name, players=players, **more)["id"]

    def team_url(self, name, route=""):
        return f"{self.url}teams/{self.ids[name]}/{route}"

    def about(self, name, route, **body):
        return self.post(f"teams/{self.ids[name]}/{route}", **body)

    def tie(self, names):
        """The latest team match of these teams."""
        return [m for m in self.rows("team-matches") if set(m["teams"]) == set(names)][-1]

    def boards(self, names):
        wanted = self.tie(names)["id"]
        boards = (match for match in self.matches() if match["team_match"] == wanted)
        return sorted(boards, key=lambda match: match["board"])

    def seating(self, names):
        return [" ".join(board["players"]) for board in self.boards(names)]

    def score(self, names, marks, **more):
        """A mark for each board, as the team named first sees it. A dot leaves the board alone."""
        for board, mark in zip(self.boards(names), marks, strict=True):
            if mark != ".":
                own = board["teams"][0] == names[0]
                text = _RESULTS[mark if own else mark.translate(_FROM_THE_OTHER_SIDE)]
                ok(self.put(board, text, **more))

    def table(self, *fields, **query):
        """By team, in the table's order."""
        fields = fields or ("rank", "game_points", "match_points")
        rows = self.rows("team-standings", **query)
        return [(row["team"], *(row[field] for field in fields)) for row in rows]

    def line_up(self, name, players, round=1, by=None):
        client = self.as_(by or f"{name.lower()}1")
        body = {"round": round, "players": players.split()}
        response = client.put(self.team_url(name, "line-up/"), body)
        self.settle()
        return response

    def play_out(self):
        """On every board, the player of the earlier team wins."""
        while ready := self.matches(status="ready"):
            for board in ready:
                ok(self.put(board, "1-0" if board["teams"][0] < board["teams"][1] else "0-1"))
