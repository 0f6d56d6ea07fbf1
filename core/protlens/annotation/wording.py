"""The methods behind a report, in a paragraph fit for a paper."""

from collections.abc import Collection

from protlens import __version__
from protlens.annotation.enrichment import FDR
from protlens.evaluation.term_runs import CALLED
from protlens.identifiers.species import HUMAN, Species
from protlens.studies import reference
from protlens.topology.segments import ESM


def methods(species: Species, topology_methods: Collection[str]) -> str:
    """With the version and the releases of the data."""
    releases = reference.RELEASES[species.name]
    human = reference.RELEASES[HUMAN.name]
    known = (
        "the Gene Ontology annotations of 2026 with the evidence codes EXP, IDA, IPI, IMP, IGI, "
        "IEP, TAS and IC, less 'protein binding'; membrane types were rule-derived from UniProt's "
        "topology and location annotations"
        if species is HUMAN
        else f"the Gene Ontology annotations of Swiss-Prot {releases['GO annotations']}, of any "
        "evidence code"
    )
    embeddings = " and ESM-2 (35M) embeddings" * (ESM in topology_methods)
    return (
        f"Proteins were annotated with ProtLens {__version__}. Identifiers were mapped to the "
        f"reviewed {species.name} entries of UniProtKB/Swiss-Prot ({releases['Swiss-Prot']}), and "
        "ambiguous ones were left unassigned. Known locations were taken from UniProt "
        f"({releases['UniProt locations']}), domains from InterPro, and known functions from "
        f"{known}. Terms follow the ontology of {human['Gene Ontology']}. Signal peptides, "
        "membrane segments and GPI anchors were predicted by convolutional networks on the "
        f"sequence{embeddings}, decoded under a grammar of possible topologies. Where nothing was "
        "known, membrane type and location were predicted by stacked ridge regressions, and "
        "further Gene Ontology terms by a network that combines regressions with the votes of "
        "homologues, domains and interaction partners (STRING "
        f"{human['STRING']}); all were trained on human proteins, and terms are given from a "
        f"calibrated probability of {CALLED}. Exposure was derived from topology and location. "
        "Over-representation of known terms, Reactome pathways, domains, locations and membrane "
        "types was tested gene by gene with the one-sided hypergeometric test, at a "
        f"Benjamini-Hochberg false discovery rate of {FDR} over all tests."
    )
