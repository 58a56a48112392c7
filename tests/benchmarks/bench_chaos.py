"""The chaos test at length: python -m tests.benchmarks.bench_chaos [KILLS [embedded|scaled]]."""

import sys
import tempfile
import time

from tests.system import chaos


def main(kills="100", *modes):
    for mode in modes or ("embedded", "scaled"):
        began = time.perf_counter()
        with tempfile.TemporaryDirectory() as folder:
            moves = chaos.run(folder, mode == "scaled", int(kills), cycles=50, seed=2)
        print(
            f"{mode}: {kills} kills in {time.perf_counter() - began:.0f} s; all {moves:,}"
            " acknowledged moves kept, every game played out and rated once, verify clean"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
