"""``make bench``: every benchmark, or those named. Run it on a machine that is otherwise idle."""

import subprocess
import sys

NAMES = [
    *("sizes", "bundled", "ids", "importing", "homology", "topology", "function", "annotate"),
    *("rakel", "classifiers", "mrmr", "network_embedding", "papers", "stream"),
]

failed = []
for name in sys.argv[1:] or NAMES:
    print(f"\n## {name}", flush=True)
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode:
        failed.append(name)
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
