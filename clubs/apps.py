from django.apps import AppConfig


class ClubsConfig(AppConfig):
    name = "clubs"

    def ready(self) -> None:
        from clubs.queries import clubs, games
        from players import visibility
        from ratings.queries import list_games

        visibility.acquaintances.append(clubs.acquaintances_of)
        list_games.recorded_in = games.for_rating_list
