import math
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.harness import ROOT
from tests.harness.servers import wait_until
from web.child import ChildFailed, ChildTimeout, run_in_child, stop_children


def run(func, *args, timeout=60, lane="test"):
    return run_in_child(func, *args, timeout=timeout, lane=lane)


def test_a_child_is_kept_for_its_lane_until_it_is_stopped():
    first = run(os.getpid)
    assert run(os.getpid) == first != os.getpid()
    assert run(os.getpid, lane="other") != first
    stop_children(idle_seconds=3600)
    assert run(os.getpid) == first
    stop_children()
    assert run(os.getpid) != first


def test_a_child_is_niced_and_has_no_django():
    assert run(os.nice, 0) >= min(19, os.nice(0) + 10)
    assert not run(eval, "'django' in __import__('sys').modules")


def test_a_kept_child_gives_way_when_a_call_asks_for_that():
    child = run(os.getpid, lane="yielding")
    assert run_in_child(os.getpid, timeout=60, lane="yielding", niceness=12) == child
    assert run(os.nice, 0, lane="yielding") == min(19, os.nice(0) + 12)


def test_errors_and_stray_output_leave_the_child_usable():
    child = run(os.getpid)
    with pytest.raises(ValueError, match="math domain error"):
        run(math.sqrt, -1)
    assert run(os.write, 1, b"noise") == 5
    assert run(os.getpid) == child


def test_a_child_that_overruns_or_dies_is_replaced():
    child = run(os.getpid)
    with pytest.raises(ChildTimeout):
        run(time.sleep, 60, timeout=0.1)
    with pytest.raises(ProcessLookupError):
        os.kill(child, 0)
    with pytest.raises(ChildFailed):
        run(os._exit, 1)
    assert run(abs, -2) == 2


# The backtracking match holds the GIL for hours, as native code may.
PARENT = """
import os, re
from web.child import run_in_child
try:
    print(run_in_child(os.getpid, timeout=60, lane="a"), flush=True)
    run_in_child(re.match, "(a+)+b", "a" * 60, timeout=60, lane="a")
except KeyboardInterrupt:
    pass
"""


def state_of(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2]
    except OSError:
        return "Z"


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_busy_child_dies_silently_with_its_parent(ending):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    script = "import signal; signal.signal(2, signal.default_int_handler)" + PARENT
    with subprocess.Popen(
        [sys.executable, "-c", script], cwd=ROOT, process_group=0, **pipes
    ) as parent:
        child = int(parent.stdout.readline())
        time.sleep(0.2)
        os.killpg(parent.pid, ending)
        wait_until(lambda: state_of(child) == "Z", "the child's end")
        assert parent.stderr.read() == b""
