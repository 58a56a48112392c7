"""house-strong as a Gomocup engine, with no server or database. It must never load Django."""

import web.client_source  # noqa: F401
