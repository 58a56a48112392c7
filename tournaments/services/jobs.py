"""Asking for the tasks, which import the services and so are named here rather than imported."""

from web.jobs import enqueue, enqueue_in


def serve_players(player_ids: list[int]) -> None:
    enqueue("tournaments.tasks.scheduling.serve_players", player_ids)


def serve_event(tournament_id: str) -> None:
    enqueue("tournaments.tasks.scheduling.serve_event", tournament_id)


def serve_event_in(seconds: float, tournament_id: str) -> None:
    enqueue_in(seconds, "tournaments.tasks.scheduling.serve_event", tournament_id)


def pair_stage(stage_id: int) -> None:
    enqueue("tournaments.tasks.scheduling.pair_stage", stage_id)
