"""A study's labels and proteins, counted and searched."""

import re

import numpy as np
import pandas as pd

from protlens.compute.membership import among
from protlens.compute.remembering import remembered
from protlens.evaluation.general import general_labels
from protlens.evaluation.scored import scored
from protlens.explore.terms import broadly
from protlens.identifiers.resolver import resolver_of, title
from protlens.store import reports
from protlens.study import Study


def label_counts(study: Study) -> pd.DataFrame:
    """``label, code, proteins, scored`` for the whole scheme, the commonest label first."""
    study = broadly(study)
    scheme = study.table("scheme")
    counts = study.table("labels")["label"].value_counts().reindex(scheme["label"], fill_value=0)
    table = scheme.assign(proteins=counts.to_numpy(), scored=study.truth[scored(study)].sum(axis=0))
    return table.sort_values("proteins", ascending=False, kind="stable", ignore_index=True)


def labels_per_protein(study: Study) -> pd.Series:
    """The number of labels of every protein."""
    held = study.table("labels")["accession"].value_counts()
    return held.reindex(study.table("proteins")["accession"], fill_value=0)


def co_occurrence(study: Study) -> pd.DataFrame:
    """Of the proteins with the row's label, the share that have the column's. Used labels only."""
    study = broadly(study)
    matrix = study.label_matrix(study.table("labels")["accession"].unique()).astype(np.float32)
    both = pd.DataFrame(matrix.T @ matrix, study.label_names, study.label_names)
    sizes = pd.Series(np.diag(both), both.index).sort_values(ascending=False, kind="stable")
    used = sizes.index[sizes > 0]
    return both.loc[used, used].div(sizes[used], axis=0)


def telling_labels(study: Study, accessions: pd.Series, count: int) -> list[str]:
    """Up to ``count`` labels to colour these proteins by, the study's commonest first."""
    study = broadly(study)
    labels = study.table("labels")
    overall = labels["label"].value_counts().index
    if len(overall) <= count:
        return overall.tolist()
    here = labels.loc[among(labels["accession"], accessions.dropna()), "label"].value_counts().index
    chosen = here[np.argsort(here.isin(general_labels(study)), kind="stable")][:count]
    return [label for label in overall if label in chosen]


def _containing(rows: pd.DataFrame, columns: list[str], text: str) -> pd.Series:
    # A numeral that is a word of its own is whole: type I is not the start of type II.
    pattern = re.escape(text) + (r"\b" if re.search(r"(?i)\s([0-9]+|[ivx]+)$", text) else "")
    cells = rows[columns].astype("str")
    return cells.apply(lambda one: one.str.contains(pattern, case=False)).any(axis=1)


def search(study: Study, text: str) -> pd.DataFrame:
    """The rows of ``reports.proteins`` that the text names, then those that merely contain it."""
    rows = reports.proteins(study.name)
    if not (text := text.strip()):
        return rows
    held = _containing(rows, ["accession", "gene", "name", "labels"], text)
    return pd.concat([named(study, text), rows[held]]).drop_duplicates("accession")


def named(study: Study, text: str) -> pd.DataFrame:
    """The rows of ``reports.proteins`` that an id may stand for."""
    rows = reports.proteins(study.name)
    return rows[rows["accession"].isin(resolver_of(study).resolve(text))]


def titles(study: Study, accessions: list[str]) -> dict[str, str]:
    """Those of these proteins that the study has, each by its gene, accession and name."""
    rows = study.table("proteins").fillna("").query("accession in @accessions")
    return {row[0]: title(*row) for row in rows.itertuples(index=False)}


def search_domains(study: Study, text: str) -> pd.DataFrame:
    """The row of ``reports.domains`` with this id, or else those that contain the text."""
    rows = reports.domains(study.name)
    own = rows[rows["domain"].str.upper() == text.upper()]
    return own if len(own) else rows[_containing(rows, ["domain", "name"], text)]


def showcase(study: Study, count: int = 8) -> pd.DataFrame:
    """Proteins worth a first look: for each of the commonest labels, its best connected one."""
    return _showcase(study, count).copy(deep=False)


@remembered(8, lambda study, count: (*study.digests.values(), count))
def _showcase(study: Study, count: int) -> pd.DataFrame:
    rows = reports.proteins(study.name).sort_values(
        ["trained_on", "partners", "domains"], ascending=False, kind="stable"
    )
    ranked = rows[["accession"]].merge(broadly(study).table("labels"))
    chosen: list[str] = []
    for label in label_counts(study)["label"].head(count):
        holders = ranked.loc[ranked["label"] == label, "accession"]
        chosen += holders[~holders.isin(chosen)].head(1).tolist()
    return rows[rows["accession"].isin(chosen)]
