from games.tasks.house import IDLE_CHILD_SECONDS
from study.services.analysis.searching import forget_lapsed_searches, make_next_search
from web import child
from web.jobs import enqueue, periodic


@periodic(2, runs_on="analysis")
def search_a_position() -> None:
    if make_next_search():
        enqueue(search_a_position.name)


@periodic(60, runs_on="analysis")
def tidy_searches() -> None:
    forget_lapsed_searches()
    child.stop_children(idle_seconds=IDLE_CHILD_SECONDS)
