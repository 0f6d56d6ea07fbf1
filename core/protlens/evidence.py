"""What is known of a batch of proteins: the input of every predictor."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from protlens.study import Study


@dataclass(frozen=True)
class Query:
    """A protein to predict for. Whatever is unknown of it is empty."""

    accession: str = ""  # set only if it is one of the study's proteins
    sequence: str = ""
    domains: tuple[str, ...] = ()
    node: str = ""


class Evidence:
    """Proteins' evidence, a column a kind. A study's table is read only if its column is."""

    def __init__(self, study: Study, accessions: Sequence[str] | pd.Index) -> None:
        self._study = study
        self.accessions = list(accessions)

    @classmethod
    def of_queries(cls, study: Study, queries: Sequence[Query]) -> "Evidence":
        """Evidence as the queries give it, whether or not the study has these proteins."""
        evidence = cls(study, [query.accession for query in queries])
        evidence.sequences = [query.sequence for query in queries]
        evidence.domains = [query.domains for query in queries]
        evidence.nodes = [query.node for query in queries]
        return evidence

    def __len__(self) -> int:
        return len(self.accessions)

    def queries(self) -> list[Query]:
        return list(map(Query, self.accessions, self.sequences, self.domains, self.nodes))

    @cached_property
    def sequences(self) -> list[str]:
        return self._column("sequences", "sequence")

    @cached_property
    def nodes(self) -> list[str]:
        return self._column("nodes", "node")

    @cached_property
    def domains(self) -> list[tuple[str, ...]]:
        lists: dict[str, list[str]] = {}
        rows = self._rows("domains")
        for accession, domain in zip(
            rows["accession"].tolist(), rows["domain"].tolist(), strict=True
        ):
            lists.setdefault(accession, []).append(domain)
        return [tuple(lists.get(accession, ())) for accession in self.accessions]

    def _rows(self, name: str) -> pd.DataFrame:
        table = self._study.table(name)
        return table[table["accession"].isin(self.accessions)]

    def _column(self, name: str, column: str) -> list[str]:
        values = self._rows(name).set_index("accession")[column]
        return values.reindex(self.accessions, fill_value="").tolist()
