"""Run the named benchmarks (`moves`, `live`, ...), or all, each in a process of its own."""

import os
import platform
import subprocess
import sys
from pathlib import Path

known = [
    path.stem.removeprefix("bench_") for path in sorted(Path(__file__).parent.glob("bench_*.py"))
]
if unknown := set(sys.argv[1:]) - set(known):
    sys.exit(f"No benchmark named {', '.join(unknown)}. Choose from: {', '.join(known)}.")

print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
failed = []
for name in sys.argv[1:] or known:
    print(f"\n== {name}", flush=True)
    if subprocess.call([sys.executable, "-m", f"tests.benchmarks.bench_{name}"]):
        failed.append(name)
sys.exit(f"Failed or missed: {', '.join(failed)}" if failed else 0)
