"""A small site with one of everything, and callers who stand differently towards it."""

import re
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from hashlib import sha256
from unittest import mock

from django.contrib.messages import WARNING, get_messages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from rest_framework.test import APIClient

from clubs.services import founding, membership, recording
from games.models import Delivery, Game, Variant
from games.rules import cell_name
from games.services.imports import import_jobs
from games.services.play.start import Participant, start_game
from hosting.models import Submission, Upload
from hosting.sandbox import probe
from hosting.sources.archives import zip_of
from players.models import Club, Player
from players.notifications import addresses
from players.services import accounts, juniors, links, tokens
from ratings.models import Change
from ratings.models.lists import Member, Publication
from study.models.puzzles import Puzzle
from study.services.explorer import index_backlog
from tests.tournaments.grading.classroom import SEARCH
from tournaments.models import Enrolment, Entry, Match, Tournament
from web import time

# `ada` plays in everything and owns `adabot`. `olga` runs the events and made ada's account.
CALLERS = {"v": None, "p": "ada", "o": "otto", "b": "adabot", "O": "olga", "R": "rita"}
# Ordinary accounts with one role each. They fare as otto does, except where the matrix says.
LIKE_OTTO = {
    "h": "hana",  # helps in olga's events
    "c": "cara",  # is the captain of ada's team, and does not play
    "j": "juno",  # a junior in olga's club
}
CALLERS |= LIKE_OTTO
# No request here runs a program, so a machine without the sandbox can try them all.
_SANDBOX = mock.patch.object(probe, "problem", lambda: None)
_WRITE = re.compile(r'\s*(?:INSERT (?:OR \w+ )?INTO|UPDATE|DELETE FROM) "?(?!django_session)\w')


@dataclass
class Answer:
    status: int
    # Body and headers.
    text: str
    refused: bool
    wrote: bool
    body: str = ""
    content_type: str = ""
    # The messages that it shows, or leaves for the next page.
    notes: tuple[str, ...] = ()


class Writes:
    """Counts the statements that changed a row and were not rolled back."""

    def __init__(self):
        self.count, self._at_savepoint = 0, {}

    def __call__(self, execute, sql, params, many, context):
        result = execute(sql, params, many, context)
        if sql.startswith("SAVEPOINT"):
            self._at_savepoint[sql.split()[-1]] = self.count
        elif sql.startswith("ROLLBACK TO"):
            self.count = self._at_savepoint[sql.split()[-1]]
        # Being seen to be present comes of asking, not of being allowed.
        elif _WRITE.match(sql) and 'SET "present_until_ms"' not in sql:
            self.count += sql.startswith("INSERT") or context["cursor"].rowcount > 0
        return result


@contextmanager
def rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


class World:
    """`names` holds what the matrix calls `$name`."""

    def __init__(self, settle, access="open"):
        olga, rita = (accounts.create_player(name, organiser=True) for name in ("olga", "rita"))
        ada = accounts.create_player("ada", created_by=olga)
        for name in ("otto", "bob", "cy", "dee", *LIKE_OTTO.values()):
            accounts.create_player(name)
        accounts.create_player("adabot", kind="bot", owner=ada)
        self.tokens, self.cookies = {}, {}
        for player in Player.objects.exclude(kind="house"):
            self.tokens[player.name] = tokens.issue_token(player)
            if player.kind == "human":
                browser = APIClient()
                browser.force_login(player)
                self.cookies[player.name] = browser.cookies["sessionid"].value
        self.access, self.settle = access, settle
        self.events = self._make_events()
        self.names = self.events | self._make_the_rest(olga, rita, ada) | self._make_rating_lists()
        self.names |= self._make_club(olga, ada)
        self.names |= self._make_merge(olga)
        self.names |= self._make_season()
        self.names |= self._make_teams()
        self.names |= self._make_told(rita)
        self.names |= self._make_latecomers()
        self.names |= self._make_puzzles()
        self.names |= self._make_junior(olga)
        with _SANDBOX:
            self.names |= self._make_hosted(olga, ada) | self._make_class(olga, ada)
        index_backlog()

    def api(self, name, path, method="post", /, **body):
        client = APIClient(HTTP_AUTHORIZATION=f"Bearer {self.tokens[name]}")
        response = getattr(client, method)(f"/api/v1/{path}", body)
        assert response.status_code < 300, (path, response.content)
        return response.json()

    def _event(self, format, entrants, *steps, **options):
        settings = {"name": "Zugzwang Cup", "variant": "tictactoe", "access": self.access}
        settings["rated"] = True
        stages = [{"format": format} | ({"rounds": 3} if format == "swiss" else {})]
        event = self.api("olga", "tournaments/", stages=stages, **settings | options)["id"]
        self.api("olga", f"tournaments/{event}/helpers/", player="hana")
        for seed, name in enumerate(entrants.split(), 1):
            self.api("olga", f"tournaments/{event}/entries/", player=name, seed=seed)
        for step in steps:
            self.api("olga", f"tournaments/{event}/{step}/")
        self.settle()
        return event

    def _match(self, event):
        ada = Entry.objects.get(tournament=event, player__name="ada").pk
        return next(m.pk for m in Match.objects.filter(tournament=event) if ada in m.lineup)

    def _win(self, game):
        seats = [seat.player.name for seat in Game.objects.get(pk=game).seats.all()]
        for seq in range(5):
            self.api(seats[seq % 2], f"games/{game}/moves/", seq=seq, row=seq % 2, col=seq // 2)
        self.settle()

    def _event_game(self):
        event = self._event("single_elimination", "ada bob", "start")
        for name in ("ada", "bob"):
            self.api(name, f"matches/{self._match(event)}/ready/")
        self.settle()
        return event, Game.objects.get(event=event).pk

    def _make_events(self):
        four, duel = "ada bob cy dee", {"candidate": "adabot", "baseline": "house-random"}
        made = {
            "open": self._event("swiss", four, check_in=True),
            "ready": self._event("round_robin", four),
            "swiss": self._event("swiss", four, "start"),
            "paused": self._event("round_robin", four, "start", "pause"),
            "ladder": self._event("ladder", "ada", "start"),
            "arena": self._event("arena", "ada", "start"),
        }
        private = self.access == "private"
        made["duel"] = self.api("ada", "duels/", variant="gomoku", private=private, **duel)["id"]
        made["past"], made["past_game"] = self._event_game()
        self._win(made["past_game"])
        made["live"], made["live_game"] = self._event_game()
        self.api("olga", f"tournaments/{made['swiss']}/absences/", player="ada", round=3)
        made["over_board"] = self._event("single_elimination", "ada bob", "start", venue="board")
        relay = f"matches/{self._match(made['over_board'])}/games/1/moves/"
        made["relayed"] = self.api("olga", relay, "put", text="b2")["id"]
        return made | {"match": self._match(made["swiss"])}

    def _make_teams(self):
        """A Swiss in which the other captain's report of round 1 waits, and one that is open."""
        made = {}
        for key in ("open_teams", "teams"):
            options = {"teams": {"boards": 1, "reserves": 1}, "venue": "board"}
            self.events[key] = made[key] = event = self._event("swiss", "", **options)
            teams = f"tournaments/{event}/teams/"
            north = self.api("olga", teams, name="North", players=["ada", "bob"], captain="cara")
            self.api("olga", teams, name="South", players=["cy"])
            made[key.removesuffix("s")] = north["id"]
        self.api("olga", f"{teams}{north['id']}/absences/", round=3)
        self.api("olga", f"tournaments/{event}/rounds/", round=1, pairs=[["North", "South"]])
        tie = self.api("olga", f"tournaments/{event}/team-matches/", "get")["results"][0]["id"]
        boards = [{"board": 1, "results": ["0-1"]}]
        report = self.api("cy", f"team-matches/{tie}/report/", "put", boards=boards)["report"]
        reserve = Entry.objects.get(tournament=event, player__name="bob").pk
        return made | {"team_match": tie, "report": report["id"], "reserve": reserve}

    def _make_the_rest(self, olga, rita, ada):
        def game(*players, **options):
            return self.api("olga", "games/", variant="tictactoe", players=players, **options)["id"]

        done = game("ada", "bob", rated=True)
        self._win(done)
        played = game("ada", "bob")
        for seq, name in enumerate(("ada", "bob")):
            self.api(name, f"games/{played}/moves/", seq=seq, row=seq, col=0)
        self.api("ada", f"games/{self.events['past_game']}/review/")
        self.api("bob", f"games/{played}/draw/")
        self.api("bob", f"games/{played}/undo/")
        choosing = self.api("olga", "games/", variant="swap2", players=["bob", "ada"])["id"]
        for seq in range(3):
            self.api("bob", f"games/{choosing}/moves/", seq=seq, row=seq, col=0)
        self.api("olga", "variants/", slug="five", width=5, height=5, k=4)
        variant = Variant.objects.named("five")
        upload = [SimpleUploadedFile("a.pos", b"a1")]
        stuck = {"kind": "ended", "subscriber": "ratings", "created_ms": 0, "retry_ms": 2**50}
        return {
            "game": played,
            "choosing": choosing,
            "board": self._match(self.events["over_board"]),
            "fresh": game("ada", "house-random"),
            "done": done,
            "challenge": self.api("ada", "challenges/", variant="caro", opponent="otto")["id"],
            "seek": self.api("ada", "seeks/", variant="renju")["id"],
            "token": self.api("ada", "players/adabot/tokens/", "get")["results"][0]["id"],
            "link": links.signin_link(rita).split("/")[-2],
            "ada": ada.pk,
            "entry": Entry.objects.get(tournament=self.events["swiss"], player=ada).pk,
            "variant": variant.pk,
            "import": import_jobs.submit(olga, variant, upload, rate=False, dry_run=False).pk,
            "delivery": Delivery.objects.create(game_id=self.events["past_game"], **stuck).pk,
            "change": Change.objects.filter(game=self.events["past_game"]).first().pk,
        }

    def _make_latecomers(self):
        self.events["late"] = event = self._event("swiss", "ada bob", "start", venue="board")
        names = {"late": event, "online_match": self._match(self.events["live"])}
        for name in ("cy", "dee"):
            self.api("olga", f"tournaments/{event}/entries/", player=name)
            names[f"late_{name}"] = Entry.objects.get(tournament=event, player__name=name).pk
        return names

    def _make_puzzles(self):
        """One that nobody has tried, with its first move, and one that ada has given up."""
        new, tried = Puzzle.objects.order_by("pk")[:2]
        self.api("ada", f"puzzles/{tried.pk}/give-up/")
        row, col = new.solution[0]
        move = {"right_row": row, "right_col": col, "right": cell_name(row, col, new.variant.rules)}
        return {"puzzle": new.pk, "given_up": tried.pk, **move}

    def _make_rating_lists(self):
        """One that is published and has a draft, and one that is new."""
        new = self.api("olga", "rating-lists/", name="Juniors")["id"]
        kept = self.api("olga", "rating-lists/", name="Club", events=[self.events["past"]])["id"]
        today, publications = time.now().date(), f"rating-lists/{kept}/publications/"
        published, draft = (str(today + timedelta(days)) for days in (1, 2))
        self.api("olga", publications, date=published)
        self.settle()
        self.api("olga", f"{publications}{published}/publish/")
        self.api("olga", publications, date=draft)
        self.settle()
        return {
            "list": kept,
            "new_list": new,
            "published": published,
            "draft": draft,
            "draft_id": Publication.objects.get(date=draft).pk,
            "member": Member.objects.get(player__name="bob").pk,
        }

    def _make_club(self, olga, ada):
        """olga is its secretary, dee is staff, and ada and bob are members. cy asks to join."""
        club = founding.create_club(olga, "Riverside")
        membership.add_member(olga, club, ada)
        bob, cy, dee = (Player.objects.get(name=name) for name in ("bob", "cy", "dee"))
        for player in (bob, cy, dee):
            membership.join(player, club)
        membership.add_member(olga, club, bob)
        membership.add_member(olga, club, dee, "staff")
        return {
            "club": club.slug,
            "application": cy.applications.get().pk,
            "recorded": recording.record_game(olga, club, ada, bob, "1-0").pk,
            "reported": recording.record_game(bob, club, ada, bob, "draw").pk,
        }

    def _make_merge(self, olga):
        """A request that waits for otto, and the fingerprints of two previews."""
        accounts.create_player("twin", created_by=olga)
        seen = {
            keep: self.api("olga", "merges/", keep=keep, duplicate="twin", dry_run=True)
            for keep in ("bob", "otto")
        }
        asking, agreeing = (preview["fingerprint"] for preview in seen.values())
        merge = self.api("olga", "merges/", keep="otto", duplicate="twin", confirm=agreeing)
        return {"merge": merge["id"], "asking": asking, "agreeing": agreeing}

    def _make_season(self):
        """A series, and a weekly repeat of `open` with one week skipped."""
        repeat = f"tournaments/{self.events['open']}/repeat/"
        self.api("olga", repeat, "put", every="week", first_day="2099-01-01", time="19:00")
        self.api("olga", f"{repeat}skips/", day="2099-01-15")
        events = [self.events[name] for name in ("past", "swiss", "open")]
        return {"series": self.api("olga", "series/", name="Winter", tournaments=events)["id"]}

    def _make_told(self, rita):
        def announce(to):
            return self.api("olga", f"{to}/announcements/", text="Zugzwang practice")["id"]

        return {
            "announced": announce(f"tournaments/{self.names['swiss']}"),
            "club_announced": announce(f"clubs/{self.names['club']}"),
            "unsubscribe": addresses.unsubscribe_url(rita).split("/")[-2],
            "calendar": addresses.calendar_url(rita).split("/")[-1].removesuffix(".ics"),
        }

    def _make_junior(self, olga):
        club, juno = Club.objects.get(slug=self.names["club"]), Player.objects.filter(name="juno")
        juno.update(created_by=olga, email="home@example.org", email_vouched=True)
        membership.add_member(olga, club, juno.get())
        juniors.set_junior(olga, juno.get(), True)
        event = self.events["for_members"] = self._event("swiss", "")
        Tournament.objects.filter(pk=event).update(club=club)
        return {"for_members": event}

    def _make_hosted(self, olga, ada):
        """A game in which ada's bot is hosted, and waits for dee's first move."""
        accounts.create_player("olgabot", kind="bot", owner=olga)
        bot, upload = ada.bots.get(), Upload(sha256(b"").hexdigest(), 0, b"")
        upload.save()
        sent = {"player": bot, "number": 1, "version": "v1", "upload": upload, "uploaded_by": ada}
        sent |= {"filename": "bot.py", "status": "ready", "event": self.events["open"]}
        seats = [Player.objects.named("dee"), Participant(bot, hosted=True, version="v1")]
        return {
            "submission": Submission.objects.create(**sent).pk,
            "hosted_game": start_game(Variant.objects.named("tictactoe"), seats).id,
        }

    def _make_class(self, olga, ada):
        """A hosted event in which ada and bob have handed in the same program."""
        self.events["class"] = event = self._event("gauntlet", "", hosting={})
        source = SEARCH.encode()
        upload = Upload.objects.create(
            sha256=sha256(source).hexdigest(), size=len(source), content=source
        )
        sent = {"number": 1, "version": "v1", "upload": upload, "uploaded_by": olga}
        sent |= {"filename": "bot.py", "status": "ready", "event": event, "marked_late": False}
        names = {"class": event}
        for name, owner in (("pupil", ada), ("copier", Player.objects.get(name="bob"))):
            bot = accounts.create_player(name, kind="bot", owner=owner)
            self.api("olga", f"tournaments/{event}/entries/", player=name)
            names[f"{name}_file"] = Submission.objects.create(player=bot, **sent).pk
            names[name] = Enrolment.objects.create(entry=bot.entries.get()).pk
        return names

    def headers(self, caller, by_token):
        name = CALLERS[caller]
        if name is None:
            return {}
        if by_token or name not in self.cookies:
            return {"authorization": f"Bearer {self.tokens[name]}"}
        return {"cookie": f"sessionid={self.cookies[name]}"}

    def ask(self, client, caller, method, path, body=None):
        """Make one request, and undo whatever it did."""
        is_api, writes = path.startswith("/api/"), Writes()
        body = dict(body or {})
        name = "bot.py" if "submissions/" in path else "upload.txt"
        for field in {"file", "files"} & body.keys():
            body[field] = SimpleUploadedFile(name, body[field].encode())
        if "zip" in body:
            content = zip_of({"pupil.py": body.pop("zip").encode()})
            body["file"] = SimpleUploadedFile("class.zip", content)
        options = {"headers": self.headers(caller, by_token=is_api)}
        if method != "GET":
            options |= {
                "data": body,
                "format": "json" if is_api and "file" not in body else "multipart",
            }

        client.cookies.clear()
        with _SANDBOX, rolled_back(), connection.execute_wrapper(writes):
            response = getattr(client, method.lower())(path, **options)
            content = response.getvalue()
        notes = list(get_messages(response.wsgi_request))
        refused = (
            400 <= response.status_code < 500
            or response.get("Location", "").startswith(("/signin/", "/admin/login/"))
            or any(note.level >= WARNING for note in notes)
        )
        shown, notes = content.decode(errors="replace"), tuple(map(str, notes))
        text = " ".join([shown, *response.headers.values(), *notes])
        kind = response.get("Content-Type", "")
        return Answer(response.status_code, text, refused, writes.count > 0, shown, kind, notes)
