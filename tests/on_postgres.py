"""Run pytest, with the given arguments, on a PostgreSQL server that lasts for the run.

Every site that a test starts is then scaled out, with a Redis server of its own.
"""

import os
import subprocess
import sys

import pytest

from tests.harness.servers import PostgreSQL

if __name__ == "__main__":
    try:
        with PostgreSQL(durable=False) as server:
            environment = os.environ | {"INAROW_TEST_POSTGRES": server.url}
            status = subprocess.call(
                [sys.executable, "-m", "pytest", *sys.argv[1:]], env=environment
            )
    except pytest.skip.Exception as absent:
        status = f"This run {absent}."
    sys.exit(status)
