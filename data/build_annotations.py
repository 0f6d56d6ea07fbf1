"""Writes the ontology's terms, the human GO annotations and both species' locations.

    python -m data.build_annotations FOLDER

FOLDER holds the source tables of README.md. docs/function.md states the rules.
"""

import sys
from pathlib import Path

import pandas as pd
from data.build import read, write

from protlens.formats import obo
from protlens.ontology.graph import Ontology, matrix
from protlens.sources import bundled
from protlens.studies.human_location import COMPARTMENTS, SECRETED

YEARS = (2020, 2022, 2026)
EXPERIMENTAL = ["EXP", "IDA", "IPI", "IMP", "IGI", "IEP"]
CAFA_CODES = [*EXPERIMENTAL, "TAS", "IC"]
EXOSOMES = ["GO:0070062", "GO:1903561", "GO:0072562"]  # vesicles that carry cytosol out
PROTEIN_BINDING = "GO:0005515"  # which nearly every protein has


def human_annotations(year: int) -> pd.DataFrame:
    """``accession, aspect, term, code`` of the genes that have one protein."""
    rows = read(f"human_go_{year}").rename(columns={"accessions": "accession", "evidence": "code"})
    rows = rows[rows["accession"].isin(bundled.read("human_proteins")["accession"])]
    return rows[["accession", "aspect", "term", "code"]].drop_duplicates()


def compartments(ontology: Ontology, annotations: pd.DataFrame) -> pd.DataFrame:
    """``accession, label`` for each annotation that lies within a compartment."""
    annotations = annotations[~annotations["term"].isin(EXOSOMES)]
    rows, accessions = annotations["accession"].factorize()
    shape = len(accessions), len(ontology)
    held = ontology.propagated(matrix(rows, ontology.numbers(annotations["term"]), shape))
    return pd.concat(
        pd.DataFrame({"accession": accessions[held[:, ontology.numbers(terms)].sum(1) > 0]}).assign(
            label=label
        )
        for label, (_, terms) in COMPARTMENTS.items()
    )


def synonyms(species: str) -> set[str]:
    """The names, in upper case, that some gene has besides its symbol."""
    pairs = [read(f"{species}_aliases").set_axis(["symbol", "other"], axis=1)]
    sources = {"human": ("hgnc", "aliases", "previous_symbols"), "mouse": ("mgi", "synonyms")}
    table, *columns = sources[species]
    genes = read(table)
    pairs += [genes.assign(other=genes[c].str.split(";")).explode("other") for c in columns]
    both = pd.concat(pairs)[["symbol", "other"]].apply(lambda names: names.str.upper())
    return set(both["other"][both["other"] != both["symbol"]])


def locations(species: str, ontology: Ontology, annotations: pd.DataFrame) -> pd.DataFrame:
    """``accession, label, source``: UniProt's compartments, or else those of GO's experiments."""
    labels = {name: label for label, (names, _) in COMPARTMENTS.items() for name in names}
    stated = read(f"{species}_locations").rename(columns={"gene_or_synonym": "gene"})
    stated = stated.assign(label=stated["location"].map(labels)).dropna(subset="label")
    ids = bundled.read(f"{species}_ids").query("kind == 'accession'")
    ids = ids[ids["accession"].isin(bundled.read(f"{species}_proteins")["accession"])]
    # The products of one gene need not be in one place.
    stated = stated.merge(ids[["gene", "accession"]].drop_duplicates("gene", keep=False))
    # A symbol that is also another gene's synonym carries that gene's locations too.
    doubtful = stated["gene"].str.upper().isin(synonyms(species))
    confirming = annotations[annotations["code"].isin([*EXPERIMENTAL, "IEA", "ISS", ""])]
    confirmed = stated[doubtful].merge(compartments(ontology, confirming))
    uniprot = pd.concat([stated[~doubtful], confirmed]).assign(source="UniProt")
    shown = compartments(ontology, annotations[annotations["code"].isin(EXPERIMENTAL)])
    shown = shown[~shown["accession"].isin(uniprot["accession"])].assign(source="GO")
    # GO has haemoglobin in the plasma too, where it is only because red cells burst.
    cytosolic = shown["accession"].isin(shown["accession"][shown["label"] == "cytoplasm"])
    shown = shown[~(cytosolic & (shown["label"] == SECRETED))]
    rows = pd.concat([uniprot, shown])[["accession", "label", "source"]].drop_duplicates()
    return rows.sort_values(["accession", "label"])


def main() -> None:
    file = obo.read(Path(sys.argv[1], "go-basic_2026.obo.gz"))
    write("go_terms", file.terms)
    ontology, years = Ontology(file.terms, file.relations), {}
    for year in YEARS:
        years[year] = human_annotations(year).assign(year=year)
    rows = pd.concat(years.values()).query("code in @CAFA_CODES and term != @PROTEIN_BINDING")
    write("human_annotations", rows.sort_values(list(rows)))
    write("human_locations", locations("human", ontology, years[max(YEARS)]))
    mouse = read("mouse_go").rename(columns={"go": "term"}).assign(code="")
    write("mouse_locations", locations("mouse", ontology, mouse))


if __name__ == "__main__":
    main()
