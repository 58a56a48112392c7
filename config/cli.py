"""The `inarow` command: Django's command runner, with a short help and plain errors."""

import os
import sys
from importlib import import_module, metadata

USAGE = """\
usage: inarow COMMAND [OPTIONS]

  serve         run the site (--demo starts a tournament to watch)
  account       create an account and print an API token
  signin        print a one-time sign-in link
  play          play a game in this terminal
  import-games  read game records into the site
  verify        replay games, results and ratings, and list any difference
  backup        copy a running site to a file
  restore       load a backup into a stopped site
  worker, beat  the background processes of a scaled-out site

`inarow COMMAND --help` lists a command's options; `inarow help` lists Django's commands too.
INAROW_DATA names the data folder (default ./inarow-data).
"""

# These read or write the site, so they bring its tables up to date first.
_MAY_CREATE_SITE = {"account", "createsuperuser", "import_games"}
# In the wrong folder these must fail, not report success on a new, empty site.
_NEED_SITE = {"backup", "changepassword", "rebuild_ratings", "signin", "verify"}


def main() -> int:
    name, options = (sys.argv[1] if len(sys.argv) > 1 else "--help"), sys.argv[2:]
    if name in {"-h", "--help"}:
        sys.stdout.write(USAGE)
        return 0
    if name == "--version":
        sys.stdout.write(f"inarow {metadata.version('inarow')}\n")
        return 0
    if name == "play":
        return int(import_module("games.terminal").main(options))
    try:
        _run_django_command(name.replace("-", "_"), options)
    except KeyboardInterrupt:
        return 130
    return 0


def _run_django_command(name: str, options: list[str]) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    # Fits are small; a BLAS thread per core would only take cores from moves.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line
    from django.db import DatabaseError

    from config.db.errors import explain
    from config.db.schema import migrate

    try:
        django.setup()
        if name in _MAY_CREATE_SITE | _NEED_SITE and not {"-h", "--help"} & set(options):
            migrate(create=name in _MAY_CREATE_SITE)
        execute_from_command_line(["inarow", name, *options])
    except ImproperlyConfigured as error:
        sys.exit(f"inarow: {error}")
    except DatabaseError as error:
        sys.exit(f"inarow: {explain(error).detail} ({str(error).strip()})")
