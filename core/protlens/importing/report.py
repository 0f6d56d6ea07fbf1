"""What an import found: what matched, what did not and why, and labels too rare to learn."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from protlens.compute.membership import among
from protlens.importing import matching
from protlens.importing.matching import File
from protlens.methods import folds
from protlens.ontology.graph import known_terms, ontology_of
from protlens.study import COMBINED, Study

RARE = folds.COUNT  # with fewer proteins than folds, a label is missing from some of them
FILES = ["file", "gives", "format", "ids", "matched", "matched_by"]
PROBLEMS = ["file", "line", "id", "reason", "detail"]
_EXAMPLES = 5


@dataclass
class Report:
    """A study that may not be saved yet, with a row for each file and each problem."""

    study: Study
    files: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=FILES))
    problems: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=PROBLEMS))
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def summary(self) -> str:
        """One sentence that counts the proteins, the labelled ones and the labels."""
        study = self.study
        return (
            f"{len(study.table('proteins')):,} proteins, of which {len(study.benchmark):,} are "
            f"labelled, with {len(study.label_names):,} labels."
        )

    def labels(self) -> pd.DataFrame:
        """``label, proteins, rare``, in the scheme's order. Of an ontology, its aspects."""
        if self.study.has_ontology:
            ontology = ontology_of(self.study)
            counts = ontology.annotated(known_terms(self.study, self.study.benchmark)).sum(0)
            return pd.DataFrame(
                {"label": ontology.aspects, "proteins": counts, "rare": counts < RARE}
            )
        counts = self.study.table("labels")["label"].value_counts()
        counts = counts.reindex(self.study.label_names, fill_value=0).to_numpy()
        return pd.DataFrame(
            {"label": self.study.label_names, "proteins": counts, "rare": counts < RARE}
        )

    def evidence(self) -> pd.DataFrame:
        """How many proteins, and how many labelled ones, have each kind of evidence."""
        rows = []
        for name in filter(self.study.has, ("sequences", "domains", "nodes", "terms", "vectors")):
            have = self.study.table(name)["accession"].drop_duplicates()
            if name == "nodes":
                channel = self.study.table("edges")["channel"]
                name = f"network ({(channel == COMBINED).sum():,} edges)"
            rows.append((name, len(have), int(among(have, self.study.benchmark).sum())))
        return pd.DataFrame(rows, columns=["evidence", "proteins", "labelled"])

    def reasons(self) -> pd.DataFrame:
        """``file, reason, ids, examples``: the problems, counted."""
        rows = []
        for (file, reason), found in self.problems.groupby(["file", "reason"], sort=False):
            examples = ", ".join(
                f"{row.id[:40]} (line {row.line}{row.detail and '; '}{row.detail})".lstrip()
                for row in found.head(_EXAMPLES).itertuples()
            )
            rows.append((file, reason, len(found), examples + ", ..." * (len(found) > _EXAMPLES)))
        return pd.DataFrame(rows, columns=["file", "reason", "ids", "examples"])

    def text(self) -> str:
        """The whole report, as ``protlens import`` prints it."""
        labels = self.labels()
        sections = {
            "Files": [
                f"{row.file} ({row.format}): {row.matched:,} of {row.ids:,} ids matched"
                + (row.matched_by and f": {row.matched_by}")
                for row in self.files.itertuples()
            ],
            "Evidence": [
                f"{row.evidence}: {row.proteins:,} proteins, {row.labelled:,} of them labelled"
                for row in self.evidence().itertuples()
            ],
            "Labels": _counted(labels[~labels["rare"]]),
            f"Labels too rare to learn (under {RARE} proteins)": _counted(labels[labels["rare"]]),
            "Not matched or not used": [
                f"{row.file}, {row.ids:,}: {row.reason}\n    {row.examples}"
                for row in self.reasons().itertuples()
            ],
            "Notes": self.notes,
            "Warnings": self.warnings,
        }
        parts = ["\n  ".join([title, *lines]) for title, lines in sections.items() if lines]
        text = "\n\n".join([self.summary(), *parts])
        return "".join(c if c.isprintable() or c == "\n" else "?" for c in text)


def of_files(study: Study, labelled: File, others: Sequence[File], notes: list[str]) -> Report:
    """The report on a study made from the file of labels and the others, once matched."""
    proteins = set(study.table("proteins")["accession"].tolist())
    scored = set(study.benchmark.tolist())
    rows, problems, warnings = [], [], []
    for file in [labelled, *others]:
        rows.append(matching.account(file, scored if file is labelled else proteins))
        name = file.contents.file
        problems += [
            (name, *problem, file.details.get(problem.id, ""))
            for problem in sorted(file.contents.problems)
        ]
        notes += [f"{name}: {note}" for note in file.contents.notes]
        reached = {a for found in file.matches.values() for a in found.accessions} & scored
        if 10 * len(reached) < len(scored) and file.role != "aliases":
            warnings.append(
                f"{name} reaches only {len(reached):,} of the {len(scored):,} labelled proteins. "
                "If its ids are of another kind, add aliases."
            )
    if 2 * rows[0][4] < rows[0][3]:
        warnings.append(
            "Most labelled ids match no protein. If they are of another kind, add aliases."
        )
    if len(scored) < 2 * RARE:
        warnings.append(f"{len(scored)} labelled proteins are too few to train on and score.")
    return Report(
        study,
        pd.DataFrame(rows, columns=FILES),
        pd.DataFrame(problems, columns=PROBLEMS),
        notes,
        warnings,
    )


def _counted(labels: pd.DataFrame, most: int = 40) -> list[str]:
    lines = [f"{row.label}: {row.proteins:,}" for row in labels.head(most).itertuples()]
    return lines + [f"and {len(labels) - most:,} more"] * (len(labels) > most)
