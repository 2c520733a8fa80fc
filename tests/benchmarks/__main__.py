"""`make bench`: every benchmark that needs no outside data, one at a time. It takes about 45 minutes on two cores."""

import subprocess
import sys

for name in ("builds", "reads", "imports", "console", "comparison_torch"):
    print(f"\n{name}", flush=True)
    subprocess.run([sys.executable, "-m", f"tests.benchmarks.{name}"], check=True)
