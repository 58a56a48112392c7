from django.apps import AppConfig


class StudyConfig(AppConfig):
    name = "study"

    def ready(self) -> None:
        from games.services.built_in import built_ins_created
        from games.services.computer.review import review_asked
        from ratings.services.results import games_reconciled
        from study.queries.fair_play import refuse_review_of_a_copy
        from study.services import explorer
        from study.services.puzzles.mining import add_starter_puzzles

        built_ins_created.connect(add_starter_puzzles)
        games_reconciled.connect(explorer.note_changes)
        review_asked.connect(refuse_review_of_a_copy)
