"""A study's tables from the files' own, once their ids are matched."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from protlens.compute.membership import among
from protlens.errors import InputError
from protlens.formats import limits
from protlens.formats.source import quoted
from protlens.importing import edges, labelling
from protlens.importing.directory import Directory
from protlens.importing.matching import File
from protlens.sources import bundled
from protlens.study import COMBINED, TABLES, conform, split_benchmark

Tables = dict[str, pd.DataFrame]


def evidence(files: Sequence[File]) -> Tables:
    """Whichever the files give of ``sequences``, ``vectors``, ``domains`` and ``terms``.

    With domains comes ``glossary``, their names.
    """
    tables = {}
    for table in ("sequences", "vectors", "domains", "terms"):
        parts = [
            rows.assign(file=number)
            for number, file in enumerate(files)
            if (rows := file.rows(table)) is not None
        ]
        if table == "vectors":  # two files' vectors have different dimensions
            parts = parts[:1]
        if parts:
            rows = pd.concat(parts, ignore_index=True)
            single = table in ("sequences", "vectors")
            tables[table] = (
                _first_of_each(rows, TABLES[table][1], files)
                if single
                else rows[list(TABLES[table])].drop_duplicates()
            )
    if "domains" in tables:
        known = [
            rows for file in files if (rows := file.contents.tables.get("glossary")) is not None
        ]
        known.append(bundled.read("interpro_entries").rename(columns={"interpro": "id"}))
        names = pd.concat(known)[["id", "name"]].query("name != '' and name != '-'")
        used = among(names["id"], tables["domains"]["domain"].unique())
        tables["glossary"] = names[used].drop_duplicates("id").sort_values("id")
    return tables


def _first_of_each(rows: pd.DataFrame, column: str, files: Sequence[File]) -> pd.DataFrame:
    """One sequence or vector for each protein, an exact id's before that of an alias."""
    rows = rows.iloc[np.lexsort([rows["id"] != rows["accession"], rows["file"]])]
    again = rows["accession"].duplicated()
    first, repeats = rows[~again], rows[again]
    kept = first.set_index("accession")[column].reindex(repeats["accession"])
    equal = list(map(np.array_equal, kept.tolist(), repeats[column].tolist(), strict=True))
    for (number, same), found in repeats.assign(same=equal).groupby(["file", "same"]):
        reason = f"a repeated id with {'the same' if same else 'another'} {column}"
        files[number].contents.reject(found, f"{reason}; the first is kept")
    return first


def network(file: File, least: float) -> Tables:
    """``edges`` that weigh at least ``least`` (0 to 1, or to 1000), and the proteins' ``nodes``."""
    links, file.contents.links = file.contents.links, None
    assert links is not None
    names, places = edges.place(file.contents.tables["nodes"]["id"].tolist(), file.matches)
    table = edges.table(links, names, least / 1000 if least > 1 else least, COMBINED)
    if table.empty:
        raise InputError(f"{file.contents.file} has no edge between two nodes that weighs enough.")
    used = np.zeros(len(table["source"].cat.categories), bool)
    for end in ("source", "target"):
        used[table[end].array.codes] = True
    nodes = pd.DataFrame(places.items(), columns=["accession", "node"], dtype="str")
    return {
        "edges": table,
        "nodes": nodes[among(nodes["node"], table["source"].cat.categories[used])],
    }


def labels(
    file: File, scheme: labelling.Scheme, tables: Tables, least: int, notes: list[str]
) -> Tables:
    """``labels``, ``scheme`` and ``benchmark``, of the proteins that have some evidence."""
    usable = [
        rows[~rows["kind"].isin(scheme.derived_from)] if name == "terms" else rows
        for name, rows in tables.items()
        if "accession" in rows
    ]
    if not any(map(len, usable)):
        raise InputError(
            "Labels alone are not enough. Add --sequences, --domains, --network, --vectors or "
            "--terms that the labels were not derived from."
        )
    known = pd.concat([rows["accession"] for rows in usable]).drop_duplicates()
    rows = file.rows("labels")
    assert rows is not None
    given = rows[among(rows["accession"], known)]
    rows = given[["accession", "label"]].drop_duplicates()
    pairs = rows[rows["label"] != ""]
    if pairs.empty:
        ours, theirs = (", ".join(map(quoted, s.head(3))) for s in (file.ids()["id"], known))
        raise InputError(
            f"No labelled id in {file.contents.file} ({ours}) matches one protein of the other "
            f"files ({theirs}). Add --aliases with a table that links the two kinds of id."
        )
    counts = pairs["label"].value_counts()
    labels = scheme.labels if len(scheme.labels) else pd.DataFrame({"label": sorted(counts.index)})
    common = labels["label"].map(counts).fillna(0) >= least
    if not common.any():
        raise InputError(f"No label has {least:,} proteins; the commonest has {counts.max():,}.")
    if common.sum() > limits.LABELS and not scheme.ontology:
        raise InputError(
            f"{file.contents.file} has {common.sum():,} labels, past the limit of "
            f"{limits.LABELS:,}. Drop the rare ones with --min-examples, or name the right column "
            "with --label-column."
        )
    if not common.all():
        notes.append(f"{(~common).sum():,} labels with under {least:,} proteins are dropped.")
        rare = given["label"].isin(labels["label"][~common])
        file.contents.reject(
            given[~given["line"].isin(given["line"][~rare])].drop_duplicates(["line", "id"]),
            "its labels are dropped as rare",
        )
    pairs = pairs[pairs["label"].isin(labels["label"][common])]
    scored = pd.concat([pairs, rows[rows["label"] == ""]])["accession"].unique().tolist()
    if negatives := len(scored) - pairs["accession"].nunique():
        notes.append(
            f"{negatives:,} proteins have 0 for every label, and are scored as having none."
        )
    found = {"labels": pairs, "scheme": labels[common], "benchmark": split_benchmark(scored)}
    if scheme.ontology:
        codes = given[["accession", "label", "evidence"]].rename(columns={"evidence": "code"})
        found |= scheme.ontology | {"codes": codes[codes["code"] != ""].drop_duplicates()}
    return found


def taxa(files: Sequence[File]) -> Tables:
    """``taxa``, where the files give the proteins several."""
    parts = [rows[["accession", "taxon"]] for f in files if (rows := f.rows("taxa")) is not None]
    rows = pd.concat(parts).drop_duplicates("accession") if parts else None
    return {"taxa": rows} if rows is not None and rows["taxon"].nunique() > 1 else {}


def names(files: Sequence[File], directory: Directory, accessions: set[str]) -> Tables:
    """``proteins``: these accessions with their genes and names; and ``aliases``."""
    proteins = pd.DataFrame({"accession": sorted(accessions)}, dtype="str")
    proteins = proteins.merge(directory.genes(), "left")
    names = [rows for file in files if (rows := file.rows("names")) is not None]
    if names:
        named = pd.concat(names)[["accession", "name"]].query("name != ''")
        proteins = proteins.merge(named.drop_duplicates("accession"), "left")
    return {
        "proteins": conform("proteins", proteins),
        "aliases": directory.aliases(),
    }


def settled(tables: Tables) -> Tables:
    """The study's proteins only, sorted, so that the order of a file's rows changes no digest."""
    result = dict(tables)
    for name, rows in tables.items():
        if "accession" in rows:
            rows = rows[among(rows["accession"], tables["proteins"]["accession"])]
            columns = [column for column in TABLES[name] if column != "vector"]
            keys = pa.table({c: pa.array(rows[c], pa.large_string()) for c in columns})
            order = pc.sort_indices(keys, [(column, "ascending") for column in columns])
            result[name] = rows.iloc[order.to_numpy()]
    return result
