"""Every feature through every interface, on generated studies of three sizes.

    python -m benchmarks.sizes [small] [usual] [large] [--keep FOLDER]

The usual size is the mouse paper's, and the large one ten times that.
"""

import argparse
import os
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks import commands, generated, pages
from benchmarks.timing import Measured, Table, ratio
from protlens import catalog

STUDY = "generated"


def measurements(folder: Path, size: dict[str, int]) -> Iterator[tuple[str, str, Measured]]:
    """The interface, the feature and its cost, each step building on those before it."""
    files = _fresh(folder, size)
    yield from (("Commands, the first time", *row) for row in commands.first_times(STUDY, files))
    yield from (("Commands, once stored", *row) for row in commands.warm(STUDY, files))
    yield from (("SQL, by command", *row) for row in commands.queries(STUDY))
    study = catalog.open_study(STUDY)
    yield from (("Pages, in Chromium", *row) for row in pages.timed(study, files))


def _fresh(folder: Path, size: dict[str, int]) -> dict[str, Path]:
    os.environ["PROTLENS_HOME"] = str(folder / "home")
    folder.mkdir(parents=True)
    return generated.files(folder, **size)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", default=list(generated.SIZES))
    parser.add_argument("--keep", type=Path, help="a new folder for the files and the homes")
    options = parser.parse_args()
    found: dict[str, dict[str, list[Measured]]] = defaultdict(lambda: defaultdict(list))
    with tempfile.TemporaryDirectory() as scratch:
        # Once unmeasured, so that nothing timed compiles.
        list(commands.first_times(STUDY, _fresh(Path(scratch, "warm"), generated.sized(0.003))))
        for name in options.sizes:
            folder = Path(options.keep or scratch, name)
            for interface, feature, cost in measurements(folder, generated.SIZES[name]):
                print(f"{name}, {feature}: {cost.time}", file=sys.stderr)
                found[interface][feature].append(cost)
    for interface, features in found.items():
        table = Table(interface, "Feature", *options.sizes, "Last ratio", "Memory of the last")
        for feature, costs in features.items():
            growth = ratio(costs[-1], costs[-2]) if len(costs) > 1 else ""
            memory = costs[-1].memory if costs[-1].peak else ""
            table.row(feature, *(cost.time for cost in costs), growth, memory)


if __name__ == "__main__":
    main()
