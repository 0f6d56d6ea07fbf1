"""What is known of a batch of proteins: the input of every predictor."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from protlens.arrays import Floats
from protlens.compute.deferred import deferred
from protlens.compute.membership import among, grouped
from protlens.compute.remembering import remembered
from protlens.compute.sharing import once
from protlens.homology.neighbours import HITS, RELATIVES, Neighbours
from protlens.study import Study

if TYPE_CHECKING:
    from protlens.homology import search
    from protlens.topology import held_out
else:
    search = deferred("protlens.homology.search")
    held_out = deferred("protlens.topology.held_out")


@dataclass(frozen=True)
class Query:
    """A protein to predict for. Whatever is unknown of it is empty."""

    accession: str = ""  # set only if it is one of the study's proteins
    sequence: str = ""
    domains: tuple[str, ...] = ()
    node: str = ""
    taxon: str = ""  # as its record states it


class Evidence:
    """Proteins' evidence, a column a kind. A study's table is read only if its column is."""

    def __init__(self, study: Study, accessions: Iterable[str]) -> None:
        self._study = study
        self.accessions = list(accessions)
        self.stated_taxa = [""] * len(self.accessions)

    @classmethod
    def of_queries(cls, study: Study, queries: Sequence[Query]) -> Evidence:
        """Evidence as the queries give it, whether or not the study has these proteins."""
        evidence = cls(study, [query.accession for query in queries])
        evidence.sequences = [query.sequence for query in queries]
        evidence.domains = [query.domains for query in queries]
        evidence.nodes = [query.node for query in queries]
        evidence.stated_taxa = [query.taxon for query in queries]
        return evidence

    def __len__(self) -> int:
        return len(self.accessions)

    def queries(self) -> list[Query]:
        """Each protein's evidence as a ``Query``, in order."""
        columns = self.accessions, self.sequences, self.domains, self.nodes, self.stated_taxa
        return list(map(Query, *columns, strict=True))

    @cached_property
    def sequences(self) -> list[str]:
        """Each protein's residues; empty if it has no sequence."""
        return self._column("sequences", "sequence")

    @cached_property
    def nodes(self) -> list[str]:
        """Each protein's node in the network; empty if it has none."""
        return self._column("nodes", "node")

    @cached_property
    def taxa(self) -> list[str]:
        """Each protein's taxon id, where the study has several species."""
        own = self._column("taxa", "taxon")
        return [known or stated for known, stated in zip(own, self.stated_taxa, strict=True)]

    @cached_property
    def domains(self) -> list[tuple[str, ...]]:
        """The ids of each protein's domains."""
        return self._lists("domains", "domain")

    @cached_property
    def terms(self) -> list[tuple[str, ...]]:
        """The ids of each protein's GO terms and pathways, even those behind its labels."""
        return self._lists("terms", "term")

    @cached_property
    def hits(self) -> pd.DataFrame:
        """The best ``HITS`` of each protein's ``relatives``."""
        return self.relatives.groupby("query").head(HITS).reset_index(drop=True)

    @cached_property
    def relatives(self) -> pd.DataFrame:
        """The study's other proteins that each sequence resembles, best first.

        The columns are ``query`` (a row here), ``accession`` and the measures of ``Index.search``.
        """
        if not any(self.sequences) or not self._study.has("sequences"):
            types = {"query": int, "accession": str}
            types |= dict.fromkeys(["score", "identity", "coverage", "overlap"], float)
            return pd.DataFrame(columns=list(types)).astype(types)
        asked = self._study.digest_of("sequences"), *self.sequences
        hits = once(asked, lambda: _index(self._study).search(self.sequences, RELATIVES + 1)).copy()
        hits["accession"] = self._study.table("sequences")["accession"].array[hits["target"]]
        others = hits["accession"] != pd.array(self.accessions, "str")[hits["query"]]
        return hits[others].groupby("query").head(RELATIVES).reset_index(drop=True)

    @cached_property
    def arrangements(self) -> Floats:
        """Proteins × ``ARRANGEMENTS``: how likely each is. All zero without a sequence."""
        return held_out.of_proteins(self._study, self.accessions, self.sequences)

    @property
    def donors(self) -> list[str]:
        """Each protein's closest homologue, if it is close enough to lend its evidence."""
        return self._donation[0]

    @property
    def donor_identity(self) -> Floats:
        """0 where there is no donor."""
        return self._donation[1]

    @cached_property
    def _donation(self) -> tuple[list[str], Floats]:
        rows = self.hits.assign(target=range(len(self.hits)))
        best, identity = Neighbours.of(rows, len(self)).donor()
        names = [*self.hits["accession"].tolist(), ""]
        return [names[row] for row in np.where(identity > 0, best, -1)], identity

    def _lists(self, name: str, column: str) -> list[tuple[str, ...]]:
        lists = grouped(self._rows(name), "accession", column)
        return [tuple(lists.get(accession, ())) for accession in self.accessions]

    def _rows(self, name: str) -> pd.DataFrame:
        table = self._study.table(name)
        return table[among(table["accession"], self.accessions)]

    def _column(self, name: str, column: str) -> list[str]:
        values = self._rows(name).set_index("accession")[column]
        return values.reindex(self.accessions, fill_value="").tolist()


@remembered(2, lambda study: study.digest_of("sequences"))
def _index(study: Study) -> search.Index:
    return search.study_index(study)
