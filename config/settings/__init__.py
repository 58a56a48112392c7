"""Every setting comes from the environment or the data folder: see docs/operator.md."""

from config.settings.accounts import *  # noqa: F403
from config.settings.api import *  # noqa: F403
from config.settings.hosting import *  # noqa: F403
from config.settings.house import *  # noqa: F403
from config.settings.languages import *  # noqa: F403
from config.settings.limits import *  # noqa: F403
from config.settings.logs import *  # noqa: F403
from config.settings.sign_on import *  # noqa: F403
from config.settings.storage import *  # noqa: F403
from config.settings.web import *  # noqa: F403
