"""The quick search's picks on the mouse paper's main IFS curve, beside a search of every point.

    python -m benchmarks.ifs [STEP]

With a step, every so many points. All take about three hours, and resume from PROTLENS_HOME.
"""

import sys

from benchmarks.timing import Table
from protlens import catalog
from protlens.papers import curves, mouse
from protlens.selection import ifs


def main(step: int = 1) -> None:
    study = catalog.open_study(mouse.STUDY)
    quick = next(mouse.steps(study, full=False))
    source, classifier, tolerance, _ = quick.arguments
    tasks = curves.every_point(study, source, classifier)[step - 1 :: step]
    rows = (parts["ifs_results"].iloc[0] for parts in curves.POINTS.map(study, tasks, "IFS"))
    curve = {row["features"]: row.to_dict() for row in rows}
    table = Table(
        f"RAkEL on a forest, cross-validated at {len(curve)} numbers of features",
        *("Metric", "Pick", "Quick: features", "Score", "Thorough: features", "Score"),
    )
    for metric, pick, count, score, *_ in quick.artifact(study, *quick.arguments)["picks"].values:
        best = ifs.efficient(curve, metric, tolerance * (pick == "efficient"))
        table.row(metric, pick, count, score, best, curve[best][metric])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
