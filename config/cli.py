"""The `inarow` command: Django's command runner, with a short help and plain errors."""

import gc
import os
import sqlite3
import sys
from importlib import import_module, metadata
from typing import Any

USAGE = """\
usage: inarow COMMAND [OPTIONS]

  serve             run the site (--demo starts a tournament to watch)
  account           create an account and print an API token
  signin            print a one-time sign-in link
  play              play a game in this terminal
  pbrain            run house-strong as a Gomocup engine
  import-games      read game records into the site
  take-back-import  undo an import of games
  find-puzzles      search public games for puzzles now
  verify            replay games, results and ratings, and list any difference
  check             say what this machine lacks for hosted bots
  backup            copy a running site to a file
  restore           load a backup into a stopped site
  worker, beat      the background processes of a scaled-out site

`inarow COMMAND --help` lists a command's options; `inarow help` lists Django's commands too.
INAROW_DATA names the data folder (default ./inarow-data).
"""
WITHOUT_DJANGO = {"play": "games.terminal", "pbrain": "games.pbrain.command"}


def main() -> int:
    name, options = (sys.argv[1] if len(sys.argv) > 1 else "--help"), sys.argv[2:]
    if name in {"-h", "--help"}:
        sys.stdout.write(USAGE)
        return 0
    if name == "--version":
        sys.stdout.write(f"inarow {metadata.version('inarow')}\n")
        return 0
    if name in WITHOUT_DJANGO:
        return int(import_module(WITHOUT_DJANGO[name]).main(options))
    try:
        _run_django_command(name.replace("-", "_"), options)
    except KeyboardInterrupt:
        return 130
    return 0


def _run_django_command(name: str, options: list[str]) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    # Fits are small; a BLAS thread per core would only take cores from moves.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    # Starting makes many objects and frees few, so collecting them often is a tenth of its time.
    gc.set_threshold(50_000)

    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import CommandError, ManagementUtility
    from django.db import DatabaseError

    from config.db.errors import explain, is_damage

    utility = ManagementUtility(["inarow", name, *options])
    try:
        django.setup()
        if name in {"help", "version"}:
            return utility.execute()
        from config.db.opening import site_for

        # A mistyped command or option is refused here, before any site is opened or made.
        command: Any = utility.fetch_command(name)
        command._called_from_command_line = True
        asked = command.create_parser("inarow", name).parse_args(options)
        with site_for(name, dry_run=getattr(asked, "dry_run", False)):
            utility.execute()
    except (ImproperlyConfigured, CommandError) as error:
        sys.exit(f"inarow: {error}")
    except (DatabaseError, sqlite3.DatabaseError) as error:
        damaged = "The database is damaged. Stop the site and `inarow restore` a backup."
        advice = damaged if is_damage(error) else explain(error).detail
        sys.exit(f"inarow: {advice} ({str(error).strip()})")
