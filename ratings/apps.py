from django.apps import AppConfig


class RatingsConfig(AppConfig):
    name = "ratings"

    def ready(self) -> None:
        from games import events
        from games.import_signals import games_imported
        from ratings.services import results

        events.subscribe("ratings", results.reconcile_game, together=results.reconcile)
        games_imported.connect(results.reconcile_imported)
