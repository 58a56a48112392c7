import itertools
import os
import subprocess
import sys

import pytest

from tests.harness import ROOT

_numbers = itertools.count()


@pytest.fixture
def new_bot(site):
    return lambda: site.account(f"client-{next(_numbers)}")


@pytest.fixture
def command(site, tmp_path):
    """Start `inarow-bot` in a scratch folder as an account of the shared site."""
    processes = []

    def start(account, *arguments, source=None, **variables):
        if source:
            (tmp_path / "bot.py").write_text(source)
        environment = {
            **os.environ,
            "PYTHONPATH": str(ROOT / "client" / "src"),
            "INAROW_URL": site.url,
            "INAROW_TOKEN": account.token,
            **variables,
        }
        process = subprocess.Popen(
            [sys.executable, "-m", "inarow_bot", *map(str, arguments)],
            cwd=tmp_path,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        processes.append(process)
        return process

    yield start
    for process in processes:
        process.kill()
        process.wait()
        process.stdout.close()
