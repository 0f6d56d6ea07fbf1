"""The dashboard's pages, one a file. What they share is in ``pages.ui``."""

import importlib.util
import os
import sys
from pathlib import Path

# A host that installs only requirements.txt has the package as a folder of the checkout.
# Jobs and queries run in child processes, which need to find it too.
if importlib.util.find_spec("protlens") is None:
    _core = str(Path(__file__).resolve().parents[1] / "core")
    sys.path.insert(0, _core)
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [_core, os.environ.get("PYTHONPATH")]))
