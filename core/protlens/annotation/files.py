"""The answers as GFF3, or as GAF 2.2."""

from collections.abc import Iterator
from datetime import date

from protlens import __version__
from protlens.annotation.answers import Answers
from protlens.annotation.summary import FACETS
from protlens.compute.membership import grouped
from protlens.methods.base import KNOWN
from protlens.prediction.term_tables import PREDICTED
from protlens.topology.files import GFF3_HEADER, Gff3

_ELECTRONIC = "IEA"
_ASPECTS = {"MF": ("F", "enables"), "BP": ("P", "involved_in"), "CC": ("C", "located_in")}
_UNIDENTIFIED = 32644  # NCBI's taxon
_ATTRIBUTES = ["gene", *(name + how for name in FACETS for how in ("", "_evidence"))]


def gff3(batches: Iterator[Answers]) -> Iterator[str]:
    """Each protein's segments. Its own line has the other answers as attributes."""
    entries, header = Gff3(), GFF3_HEADER
    for answers in batches:
        yield header
        header, terms = "", answers.terms
        known, new = (
            grouped(terms[own], "row", "term")
            for own in (terms["evidence"] != PREDICTED, terms["evidence"] == PREDICTED)
        )
        cells = answers.table[_ATTRIBUTES].to_numpy().tolist()
        for row, (chain, topology) in enumerate(
            zip(answers.chains, answers.topologies, strict=True)
        ):
            if topology:
                yield entries.entry(
                    chain.id,
                    topology,
                    Dbxref=[chain.accession and f"UniProtKB:{chain.accession}"],
                    Ontology_term=known.get(row, []),
                    predicted_terms=new.get(row, []),
                    **{
                        name: cell.split("; ")
                        for name, cell in zip(_ATTRIBUTES, cells[row], strict=True)
                    },
                )


def gaf(batches: Iterator[Answers]) -> Iterator[str]:
    """The most specific terms of each protein, once. A prediction is coded as electronic."""
    today, seen = date.today(), set()
    header = (
        f"!gaf-version: 2.2\n!generated-by: ProtLens\n!date-generated: {today}\n"
        "!Rows assigned by ProtLens are predictions. Those by GOC are the Gene Ontology's,\n"
        "!without their references; those that came with no evidence code are given IEA.\n"
    )
    for answers in batches:
        yield header
        header, fresh = "", []
        for chain in answers.chains:
            fresh.append(chain.accession not in seen)
            seen |= {chain.accession} - {""}
        for row, aspect, term, _, _, evidence in answers.terms.itertuples(index=False):
            chain, (letter, relation) = answers.chains[row], _ASPECTS[aspect]
            name = "_".join(chain.id.replace("|", " ").split())
            taxon = chain.species.taxon if chain.species else answers.records[row].taxon
            for code in evidence.split() * fresh[row]:
                cells = [
                    *(("UniProtKB", chain.accession) if chain.accession else ("ProtLens", name)),
                    chain.identity.gene or chain.accession or name,
                    *(relation, term, f"ProtLens:{__version__}"),
                    _ELECTRONIC if code in (PREDICTED, KNOWN) else code,
                    *("", letter, chain.identity.name, "", "protein"),
                    *(f"taxon:{taxon or _UNIDENTIFIED}", f"{today:%Y%m%d}"),
                    *("ProtLens" if code == PREDICTED else "GOC", "", ""),
                ]
                yield "\t".join(cells) + "\n"
