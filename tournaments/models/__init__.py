from tournaments.models.announcement import Announcement
from tournaments.models.entry import Absence, Entry
from tournaments.models.grading import Enrolment, Grading
from tournaments.models.log import LogEntry
from tournaments.models.match import Booking, Match, MatchGame
from tournaments.models.past_categories import PastCategories
from tournaments.models.repeat import Occurrence, Repeat
from tournaments.models.roster import RosterRow
from tournaments.models.series import Series
from tournaments.models.stage import Round, Stage
from tournaments.models.team import Report, Selection, Team, TeamAbsence, TeamMatch
from tournaments.models.tournament import Tournament, Venue

__all__ = [
    "Absence",
    "Announcement",
    "Booking",
    "Enrolment",
    "Entry",
    "Grading",
    "LogEntry",
    "Match",
    "MatchGame",
    "Occurrence",
    "PastCategories",
    "Repeat",
    "Report",
    "RosterRow",
    "Round",
    "Selection",
    "Series",
    "Stage",
    "Team",
    "TeamAbsence",
    "TeamMatch",
    "Tournament",
    "Venue",
]
