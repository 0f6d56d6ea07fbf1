"""The mouse paper's main IFS curve at every point, beside the quick search's picks.

It takes hours, and resumes from what PROTLENS_HOME holds.
"""

from benchmarks.timing import Table
from protlens import catalog
from protlens.papers import mouse


def main() -> None:
    study = catalog.open_study(mouse.STUDY)
    steps = (next(mouse.steps(study, full)) for full in (False, True))
    quick, full = (step.artifact(study, *step.arguments) for step in steps)
    table = Table(
        f"RAkEL on a forest, at each of {len(full['curve']):,} numbers of features",
        *("Metric", "Pick", "Search", "Features", "Cross-validation", "Test"),
    )
    for row in range(len(full["picks"])):
        for search, parts in (("Quick", quick), ("Full", full)):
            metric, pick, count, validation, test, _ = parts["picks"].iloc[row]
            table.row(metric, pick, search, count, validation, test)


if __name__ == "__main__":
    main()
