from django.apps import AppConfig


class StudyConfig(AppConfig):
    name = "study"

    def ready(self) -> None:
        from ratings.services.results import games_reconciled
        from study.services import explorer

        games_reconciled.connect(explorer.note_changes)
