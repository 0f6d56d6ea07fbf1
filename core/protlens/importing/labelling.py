"""A label file's labels: as it gives them, or derived from its locations or its GO terms."""

import unicodedata
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from protlens.compute.membership import among
from protlens.errors import InputError
from protlens.formats import ids, limits, obo
from protlens.formats.contents import Contents, Problem
from protlens.formats.source import Source
from protlens.ontology.graph import Ontology
from protlens.studies import evidence_codes, funcat, membrane

DERIVATIONS = ("membrane", "function")


@dataclass(frozen=True)
class Scheme:
    """An import's labels, and what the study's ``Info`` will say of where they come from."""

    labels: pd.DataFrame  # label and code, in order; empty if the labels that occur are the scheme
    source: str
    caveats: str = ""
    derived_from: tuple[str, ...] = ()
    ontology: dict[str, pd.DataFrame] = field(default_factory=dict)  # its tables, if it has one


def settle(contents: Contents, derive: str | None, codes: str, ontology: Source | None) -> Scheme:
    """Give ``contents`` its ``labels`` table."""
    if derive not in (None, *DERIVATIONS):
        raise InputError(f"Cannot derive '{derive}' labels. Choose {' or '.join(DERIVATIONS)}.")
    chosen = evidence_codes.parse(codes)
    if derive is None and ontology:
        return _terms(contents, codes, chosen, ontology)
    if derive is None and "labels" not in contents.tables:
        derive = "membrane" if "locations" in contents.tables else "function"
    if derive == "function":
        return _function(contents, codes, chosen, ontology)
    if ontology:
        raise InputError("Membrane types are derived without an ontology. Leave out --ontology.")
    if chosen != evidence_codes.GROUPS["all"]:
        raise InputError("Evidence codes apply only to labels derived from GO: --derive function.")
    return _membrane(contents) if derive else _given(contents)


def _given(contents: Contents) -> Scheme:
    rows = contents.tables["labels"]
    # `predict` joins labels with semicolons.
    tidied = {
        label: unicodedata.normalize("NFC", " ".join(label.replace(";", ",").split()))
        for label in [*rows["label"].value_counts().index, *contents.scheme]
    }
    commonest: dict[str, str] = {}
    for label, tidy in tidied.items():
        tidied[label] = commonest.setdefault(unicodedata.normalize("NFKC", tidy).casefold(), tidy)
        if tidied[label] != tidy:
            contents.notes.append(f"The label '{tidy}' is taken to be '{tidied[label]}'.")
    contents.tables["labels"] = rows.assign(label=rows["label"].map(tidied))
    order = list(dict.fromkeys(tidied[label] for label in contents.scheme))
    from_go = any(map(ids.GO.search, commonest))
    return Scheme(
        pd.DataFrame({"label": order}), "Imported as given.", derived_from=("go",) * from_go
    )


def _membrane(contents: Contents) -> Scheme:
    if (rows := contents.tables.get("locations")) is None:
        raise InputError(
            f"{contents.file} has no location text to derive membrane types from. Export it from "
            "UniProt as TSV with the column 'Subcellular location [CC]'."
        )
    contents.tables.pop("labels", None)
    found = []
    for line, name, location, transmembrane in zip(*(rows[c].tolist() for c in rows), strict=True):
        labels, reason = membrane.derive(location, bool(transmembrane))
        found += [(line, name, label) for label in labels]
        if reason:
            contents.problems.append(Problem(line, name, f"no label: {reason}"))
    contents.add("labels", found)
    # GO's cellular components are largely copied from the same location text.
    return Scheme(
        pd.DataFrame({"label": membrane.LABELS}), membrane.SOURCE, membrane.CAVEATS, ("go",)
    )


def _with_codes(contents: Contents, terms: pd.DataFrame, codes: frozenset[str]) -> pd.DataFrame:
    if codes == evidence_codes.GROUPS["all"]:
        return terms
    if (terms["evidence"] == "").all():
        raise InputError(f"{contents.file} has no evidence codes to choose by. A GAF file has.")
    return terms[terms["evidence"].isin(codes)]


def _terms(contents: Contents, choice: str, codes: frozenset[str], source: Source) -> Scheme:
    """The labels are the ontology's terms, given by id or by name, each with its evidence code."""
    file = obo.read(source)
    if len(file.terms) > limits.TERMS:
        raise InputError(f"The ontology has more than the limit of {limits.TERMS:,} terms.")
    ontology, terms = Ontology(file.terms, file.relations), contents.tables.pop("terms", None)
    if (rows := contents.tables.pop("labels", None)) is not None:
        rows = rows.rename(columns={"label": "term"}).assign(evidence="").query("term != ''")
    elif (rows := terms) is None:
        raise InputError(f"{contents.file} has no terms. Give a GAF file, or a table of term ids.")
    every, rows = rows, _with_codes(contents, rows, codes)
    contents.reject(
        every[~among(every["id"], rows["id"])].drop_duplicates("id"),
        "no label: none of its annotations has a chosen evidence code",
    )
    stated = rows["term"].str.extract(r"(\w+:\w+)")[0].fillna(rows["term"])
    names = file.terms["name"].str.lower().drop_duplicates(keep=False)
    named = np.append(names.index, -1)[pd.Index(names).get_indexer(rows["term"].str.lower())]
    numbers = np.maximum(ontology.numbers(stated), named)
    obsolete = among(stated.str.upper(), [term.upper() for term in file.obsolete])
    for lost, why in ((obsolete, "is obsolete"), (~obsolete, "is not in the ontology")):
        if (lost := lost & (numbers < 0)).any():
            listed = sorted(stated[lost].unique())
            contents.reject(rows[lost], f"its term {why}")
            contents.notes.append(
                f"{len(listed):,} terms give no label, as each {why}: {', '.join(listed[:20])}"
                + (", ..." if len(listed) > 20 else ".")
            )
    rows = rows.assign(label=ontology.ids[numbers], root=ontology.roots[numbers])[numbers >= 0]
    former = (numbers >= 0) & (named < 0) & ~among(stated.str.upper(), ontology.ids.str.upper())
    if renamed := stated[former].nunique():
        contents.notes.append(f"{renamed:,} alternative or replaced ids are read as today's terms.")
    contents.reject(rows[rows["root"]], "its term is a root, which says that nothing is known")
    if (rows := rows[~rows["root"]]).empty:
        raise InputError(
            f"No label in {contents.file} is a term of this ontology, with a chosen evidence code. "
            "Give the ontology that they are from, or leave out --ontology."
        )
    contents.tables["labels"] = rows[["line", "id", "label", "evidence"]]
    if not ontology.ancestors.nnz:  # which also refuses a cycle
        raise InputError("No term of the ontology descends from another.")
    caveats = "Electronic annotations are inferred from homologues or domains, which flatters them."
    return Scheme(
        pd.DataFrame({"label": []}),
        f"Terms, imported as given. Ontology: {file.release}. Evidence codes: {choice}.",
        caveats * bool(rows["evidence"].eq("IEA").any()),
        ("go", "pathway"),
        {"ontology": file.terms, "relations": file.relations},
    )


def _function(
    contents: Contents, choice: str, codes: frozenset[str], ontology: Source | None
) -> Scheme:
    terms = contents.tables.get("terms")
    if terms is None or not (terms["kind"] == "go").any():
        raise InputError(
            f"{contents.file} has no GO ids to derive functions from. Give a GAF file, or a "
            "UniProt table with the column 'Gene Ontology IDs'."
        )
    chosen = _with_codes(contents, terms, codes)
    proteins = terms.drop_duplicates("id")
    release, given = obo.read(ontology)[:2] if ontology else (funcat.RELEASE, None)
    if given is not None and not given["term"].str.fullmatch(ids.GO.pattern).any():
        raise InputError("That ontology is not the Gene Ontology. Give its go-basic.obo.")
    relations = funcat.current_relations(given)
    used = chosen.loc[chosen["kind"] == "go", "term"].drop_duplicates()
    if unknown := (~among(used, pd.concat([relations["term"], relations["target"]]))).sum():
        contents.notes.append(
            f"{unknown:,} GO terms give no label, as the ontology ({release}) has no place for "
            "them. If they are newer, give today's go-basic.obo as the ontology."
        )
    labels = funcat.derive(chosen[["id", "term"]].rename(columns={"id": "accession"}), relations)
    contents.tables.pop("labels", None)
    contents.add(
        "labels", labels.rename(columns={"accession": "id"}).merge(proteins[["line", "id"]])
    )
    contents.reject(
        proteins[~among(proteins["id"], labels["accession"])],
        "no label: none of its chosen GO terms falls in a category",
    )
    caveats = "Categories 73, 75 and 77 have no GO counterpart."
    if "IEA" in codes:
        caveats += " Many electronic annotations are inferred from domains, which flatters them."
    source = f"{funcat.SOURCE} Ontology: {release}. Evidence codes: {choice}."
    return Scheme(funcat.scheme(), source, caveats, ("go",))
