"""How many games a stage takes."""

from tournaments.formats import groups, round_robin

MAX_GAMES = 100_000
MAX_ENTRIES = 10_000
MAX_KNOCKOUT_PLAYERS = 2048


def count_matches(
    format: str, players: int, *, seats: int, rounds: int, cycles: int, group_count: int
) -> int:
    """At most this many are played. A ladder or a duel has no set size, and counts none."""
    if format == "round_robin":
        dealt = groups.split(range(players), group_count)
        return sum(round_robin.count_matches(len(group), seats, cycles) for group in dealt)
    if format == "swiss":
        return rounds * (players // 2)
    if format == "single_elimination":
        return max(players - 1, 0)
    if format == "double_elimination":
        return max(2 * players - 1, 0)
    return 0
