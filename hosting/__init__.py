"""Hosted bots: programs that people upload, and that the site builds and runs in a sandbox."""

import web.client_source  # noqa: F401
