from games.events import deliver_pending
from games.jobs import every

every(1, deliver_pending)
