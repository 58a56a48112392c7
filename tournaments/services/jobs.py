"""Asking for the tasks, which import the services and so are named here rather than imported."""

from celery import signature

from games.jobs import nudge


def _ask(name: str, queue: str, *args: object) -> None:
    nudge(signature(f"tournaments.tasks.scheduling.{name}", queue=queue), *args)


def serve_players(player_ids: list[int]) -> None:
    _ask("serve_players", "events", player_ids)


def serve_event(tournament_id: str) -> None:
    _ask("serve_event", "events", tournament_id)


def pair_stage(stage_id: int) -> None:
    _ask("pair_stage", "slow", stage_id)
