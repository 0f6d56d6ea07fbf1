"""A topology in DeepTMHMM's three lines, or as GFF3."""

from collections import Counter
from collections.abc import Sequence
from urllib.parse import quote

from protlens.topology.segments import Topology

GFF3_HEADER = "##gff-version 3\n"
# The Sequence Ontology's names.
_FEATURES = {
    "signal": "signal_peptide",
    "inside": "cytoplasmic_polypeptide_region",
    "outside": "non_cytoplasmic_polypeptide_region",
    "periplasm": "non_cytoplasmic_polypeptide_region",
    "helix": "transmembrane_helix",
    "strand": "transmembrane_polypeptide_region",
}
_ANCHOR = "post_translationally_modified_region"


def three_lines(name: str, sequence: str, topology: Topology) -> str:
    """The header, the residues and their letters."""
    return f">{' '.join(name.split())} | {topology.type}\n{sequence}\n{topology.letters}\n"


class Gff3:
    """The entries of one file. A name that comes again is numbered, as each must be distinct."""

    def __init__(self) -> None:
        self._taken: Counter[str] = Counter()

    def entry(self, name: str, topology: Topology, **more: Sequence[str]) -> str:
        """A line for the protein, with ``more`` attributes, each segment and any GPI anchor."""
        base = seqid = _escaped(name)
        while self._taken[seqid]:
            self._taken[base] += 1
            seqid = f"{base}.{self._taken[base]}"
        self._taken[seqid] += 1
        length, child = len(topology.letters), f"Parent={seqid};Note="
        about = f"ID={seqid};Name={_escaped(name)};type={topology.type};method={topology.method}"
        about += "".join(f";{k}={','.join(map(_escaped, v))}" for k, v in more.items() if any(v))
        rows = [("polypeptide", 1, length, f"{topology.confidence:.3f}", about)]
        for kind, start, end in topology.segments:
            note = f"{topology.signal} signal" if kind == "signal" else kind
            rows.append((_FEATURES[kind], start, end, ".", child + note))
        if site := topology.gpi_site:
            rows.append((_ANCHOR, site, site, ".", child + "GPI anchor"))
        return f"##sequence-region {seqid} 1 {length}\n" + "".join(
            f"{seqid}\tProtLens\t{kind}\t{start}\t{end}\t{score}\t.\t.\t{attributes}\n"
            for kind, start, end, score, attributes in rows
        )


def _escaped(text: str) -> str:
    return quote(text, safe=":^*$@!+?|").replace("~", "%7E")
