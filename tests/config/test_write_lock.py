import threading
from contextlib import nullcontext

from config.db.sqlite.lock import WriteLock, ahead_of_others
from tests.harness.servers import wait_until


def order_of_turns(folder, holder, waiters):
    """Names in capitals are moves. They queue in this order behind the holder."""
    lock, served = WriteLock(folder / "lock"), []

    def hurry(name):
        return ahead_of_others() if name.isupper() else nullcontext()

    def write(name):
        with hurry(name):
            lock.acquire()
        served.append(name)
        lock.release()

    with hurry(holder):
        lock.acquire()
    threads = [threading.Thread(target=write, args=[name]) for name in waiters]
    for queued, thread in enumerate(threads, 2):
        thread.start()
        wait_until(lambda queued=queued: len(lock._queue) == queued, pause=0.001)
    lock.release()
    for thread in threads:
        thread.join()
    return "".join(served)


def test_moves_pass_the_writers_that_wait(tmp_path):
    assert order_of_turns(tmp_path, "a", "bcXdY") == "XYbcd"


def test_moves_cannot_starve_the_other_writers(tmp_path):
    assert order_of_turns(tmp_path, "X", "abYc") == "aYbc"
