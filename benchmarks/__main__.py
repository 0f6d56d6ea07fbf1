"""``make bench``: every benchmark, or those named. Run it on a machine that is otherwise idle."""

import subprocess
import sys

NAMES = ["commands", "pages", "importing", "rakel", "mrmr", "network_embedding", "scale"]

for name in sys.argv[1:] or NAMES:
    print(f"\n## {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
