from django.apps import AppConfig
from django.db.models.signals import post_migrate


class RatingsConfig(AppConfig):
    name = "ratings"

    def ready(self) -> None:
        from games.queries import exports
        from games.services import events, reassigning
        from ratings.queries.ledger import ratings_in
        from ratings.services import results, upgrade

        events.subscribe("ratings", lambda pk: results.reconcile([pk]), together=results.reconcile)
        events.games_imported.connect(results.reconcile)
        reassigning.games_reassigned.connect(results.reconcile)
        exports.rating_finders.append(ratings_in)
        post_migrate.connect(upgrade.catch_up, sender=self)
