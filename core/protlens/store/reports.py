"""The pages' own queries on the views. A result is kept until the database changes."""

import re
from dataclasses import dataclass

import pandas as pd

from protlens.compute.remembering import remembered
from protlens.errors import InputError
from protlens.settings import DEFAULT_METHOD, RESOURCES
from protlens.store import database
from protlens.store.memory import paged

_MEMORY = 150 << 20  # bytes of results kept in a process


@dataclass(frozen=True)
class Run:
    """What names a cross-validation of a study. As text: 'fusion, random folds'."""

    method: str = DEFAULT_METHOD
    folds: str = "random"
    seed: int = 0

    def __str__(self) -> str:
        return f"{self.method}, {self.folds} folds" + (f", seed {self.seed}" if self.seed else "")

    @classmethod
    def parse(cls, text: str) -> Run:
        """The run that is written so, as in a link. The method is not checked."""
        written = r"(.+?)(?:, (random|family|time) folds)?(?:, seed ([0-9]{1,10}))?"
        if not (parts := re.fullmatch(written, text.strip())):
            raise InputError(f"A run is written as in '{cls()}'.")
        return cls(parts[1], parts[2] or cls.folds, int(parts[3] or cls.seed))


@dataclass(frozen=True)
class Example:
    """A query of sql/examples, and the question that it answers."""

    question: str
    sql: str


def _query(sql: str, *parameters: object) -> pd.DataFrame:
    """Never pass what a visitor typed: the parameters stay in the cache."""
    return _kept(database.stamp(), sql, parameters).copy(deep=False)


@remembered(_MEMORY, size=lambda rows: 1000 + rows.memory_usage(deep=True).sum())
def _kept(stamp: object, sql: str, parameters: tuple[object, ...]) -> pd.DataFrame:
    return paged(database.query(sql, parameters))


def examples() -> list[Example]:
    """The files of sql/examples. A file's first line is a comment with its question."""
    files = sorted((RESOURCES / "sql" / "examples").glob("*.sql"))
    texts = [file.read_text(encoding="utf-8") for file in files]
    return [Example(text.splitlines()[0].removeprefix("-- "), text) for text in texts]


def schema() -> pd.DataFrame:
    """``view, about, column, type, meaning`` of the documented views."""
    return _query(
        """
        SELECT v.view_name AS view, v.comment AS about, c.column_name AS column,
            c.data_type AS type, c.comment AS meaning
        FROM duckdb_views() v JOIN duckdb_columns() c ON c.table_oid = v.view_oid
        WHERE v.schema_name = 'main' AND NOT v.internal
        ORDER BY v.view_name, c.column_index
        """
    )


def scores(study: str) -> pd.DataFrame:
    """``method, folds, seed, metric, value, low, high, outdated``: every stored run's scores."""
    return _query(
        """
        SELECT method, folds, seed, metric, value, low, high, outdated FROM metrics
        WHERE study = $1 AND label IS NULL ORDER BY folds DESC, method, seed
        """,
        study,
    )


def runs(study: str, outdated: bool = False) -> list[Run]:
    """The stored runs that are current, and with ``outdated`` the others too."""
    stored = scores(study)
    stored = stored[outdated | ~stored["outdated"]][["method", "folds", "seed"]].drop_duplicates()
    return [Run(method, folds, int(seed)) for method, folds, seed in stored.to_numpy()]


def proteins(study: str) -> pd.DataFrame:
    """A row a protein, with its labels and the amount of each kind of evidence."""
    return _query(
        """
        WITH given AS (
            SELECT accession, string_agg(label, '; ' ORDER BY label) AS labels
            FROM data.named_labels WHERE study = $1 GROUP BY ALL
        ), held AS (
            SELECT accession, count(*) AS domains FROM domains WHERE study = $1 GROUP BY ALL
        ), degree AS (
            SELECT node, count(*) AS partners
            FROM (
                SELECT unnest([source, target]) AS node
                FROM ppi_edges WHERE study = $1 AND channel = 'combined'
            ) GROUP BY ALL
        )
        SELECT accession, gene, name, labels, length, coalesce(domains, 0) AS domains,
            coalesce(partners, 0) AS partners, split IS NOT NULL AS trained_on
        FROM proteins
        LEFT JOIN given USING (accession)
        LEFT JOIN held USING (accession)
        LEFT JOIN degree USING (node)
        WHERE study = $1 ORDER BY lower(gene), accession
        """,
        study,
    )


def domains(study: str) -> pd.DataFrame:
    """``domain, name, proteins, typical_label, share``, the commonest domain first.

    The typical label is the one whose share among the domain's proteins most exceeds its share
    among all. The commonest would be the same for nearly every domain.
    """
    return _query(
        """
        WITH held AS (FROM domains WHERE study = $1),
        given AS (FROM data.named_labels WHERE study = $1),
        usual AS (
            SELECT label, count(*) / (SELECT count(DISTINCT accession) FROM given) AS overall
            FROM given GROUP BY label
        ), sizes AS (
            SELECT domain, name, count(*) AS proteins,
                count(*) FILTER (accession IN (SELECT accession FROM given)) AS labelled
            FROM held GROUP BY domain, name
        ), best AS (
            SELECT domain, label AS typical_label, count(*) / labelled AS share
            FROM held JOIN given USING (accession)
            JOIN sizes USING (domain) JOIN usual USING (label)
            GROUP BY domain, label, labelled, overall
            QUALIFY row_number() OVER (PARTITION BY domain ORDER BY overall - share, label) = 1
        )
        SELECT domain, name, proteins, typical_label, share
        FROM sizes LEFT JOIN best USING (domain) ORDER BY proteins DESC, domain
        """,
        study,
    )


def discoveries(study: str, method: str, floor: float) -> pd.DataFrame:
    """Every label at least this probable that the annotation lacks, the most probable first.

    ``known_labels`` is missing for a protein with no annotation at all. Confidence and reliability
    are a call's, so a label that was not ``called`` has neither.
    """
    return _query(
        """
        WITH given AS (
            SELECT accession, string_agg(label, '; ' ORDER BY label) AS known_labels
            FROM data.named_labels WHERE study = $1 GROUP BY ALL
        )
        SELECT accession, gene, label, probability, predicted AS called, known_labels,
            if(predicted, confidence, NULL) AS confidence,
            if(predicted, reliability, NULL) AS reliability, evidence
        FROM predictions JOIN proteins USING (study, accession) LEFT JOIN given USING (accession)
        WHERE study = $1 AND method = $2 AND probability >= $3 AND NOT annotated
        ORDER BY probability DESC, accession, label
        """,
        study,
        method,
        floor,
    )


def mistakes(study: str, first: Run, second: Run) -> pd.DataFrame:
    """The proteins whose labels either run gets wrong, with both answers. Folds are ``first``'s."""
    return _query(
        """
        WITH answers AS (
            SELECT accession, method,
                coalesce(string_agg(label, '; ' ORDER BY label) FILTER (annotated), '') AS known,
                coalesce(string_agg(label, '; ' ORDER BY label) FILTER (predicted), '') AS given,
                bool_and(predicted = annotated) AS correct
            FROM fold_predictions
            WHERE study = $1 AND method IN ($2, $3) AND folds = $4 AND seed = $5
            GROUP BY ALL
        )
        SELECT accession, gene, a.known AS known_labels, a.given AS first, b.given AS second,
            a.correct AS first_right, b.correct AS second_right
        FROM answers a JOIN answers b USING (accession) JOIN proteins p USING (accession)
        WHERE p.study = $1 AND a.method = $2 AND b.method = $3 AND NOT (a.correct AND b.correct)
        ORDER BY lower(gene), accession
        """,
        study,
        first.method,
        second.method,
        first.folds,
        first.seed,
    )
