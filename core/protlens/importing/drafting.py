"""A study from a user's files, in memory, with its report. Nothing here saves anything."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import get_args

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from protlens import bundled, progress
from protlens.errors import InputError
from protlens.formats import ids, limits, readers
from protlens.formats.contents import prevailing
from protlens.formats.readers import Role
from protlens.formats.source import Source, name_of, quoted
from protlens.importing import edges, labelling, matching, report
from protlens.importing.directory import Directory
from protlens.importing.matching import File
from protlens.importing.report import Report
from protlens.membership import among
from protlens.study import COMBINED, TABLES, Info, Study, conform, split_benchmark

Tables = dict[str, pd.DataFrame]


@dataclass(frozen=True)
class Options:
    derive: str | None = None  # 'membrane' or 'function'; by default, what the label file allows
    evidence_codes: str = "all"
    sheet: str | None = None
    label_columns: Sequence[str] = ()
    label_separator: str | None = None
    min_examples: int = 0  # labels with fewer proteins are dropped
    min_score: float = 0  # edges that weigh less are dropped; from 0 to 1, or STRING's 0 to 1000
    title: str = ""
    organism: str = ""
    taxon: int | None = None
    releases: Mapping[str, str] = field(default_factory=dict)


def draft(name: str, sources: Mapping[Role, Sequence[Source]], options: Options) -> Report:
    """Read and join the files. The study is the report's ``study``."""
    with progress.step("Reading", 0, 0.7):
        labelled, files, scheme = _read(sources, options)
    progress.report("Matching ids", 0.7)
    directory, proteins = matching.resolve(files)
    tables = _evidence(files)
    notes: list[str] = []
    for file in files:
        if file.contents.links is not None:
            progress.report("Building the network", 0.8)
            tables |= _network(file, options.min_score)
    tables |= _labels(labelled, scheme, tables, options.min_examples, notes)
    proteins |= set(tables["benchmark"]["accession"].tolist())
    if len(proteins) > limits.PROTEINS:
        raise InputError(f"The files have more than the limit of {limits.PROTEINS:,} proteins.")
    progress.report("Writing the report", 0.9)
    tables |= _names(files, directory, proteins)
    del directory  # hundreds of megabytes, with STRING's aliases
    for table, rows in tables.items():
        if "accession" in rows:
            kept = rows[among(rows["accession"], tables["proteins"]["accession"])]
            tables[table] = _in_order(kept, [c for c in TABLES[table] if c != "vector"])
    study = Study.from_tables(name, _info(name, files, scheme, tables, options), **tables)
    return _report(study, files, labelled, notes)


def _in_order(rows: pd.DataFrame, columns: Sequence[str]) -> pd.DataFrame:
    """Sorted, so that the order of a file's rows changes no digest and invalidates nothing."""
    keys = pa.table({column: pa.array(rows[column], pa.large_string()) for column in columns})
    return rows.iloc[pc.sort_indices(keys, [(name, "ascending") for name in columns]).to_numpy()]


def _read(
    sources: Mapping[Role, Sequence[Source]], options: Options
) -> tuple[File, list[File], labelling.Scheme]:
    for role in ("labels", "network", "vectors"):
        if len(sources.get(role, ())) > 1:
            raise InputError(f"A study takes one {role} file.")
    if not sources.get("labels"):
        raise InputError("A study needs labels. Give --labels, or --archive for an exported study.")
    if not 0 <= options.min_score <= 1000:
        raise InputError("The least score must be from 0 to 1, or on STRING's scale up to 1000.")
    layout = readers.Layout(
        options.sheet, options.label_columns, options.label_separator, options.derive == "function"
    )
    files = []
    # Labels first, as they are the likeliest to be refused, and the network last, as the largest.
    roles = sorted(get_args(Role), key=lambda role: role == "network")
    queue = [(role, source) for role in roles for source in sources.get(role, ())]
    for role, source in progress.track(queue, "Reading"):
        progress.report(f"Reading {name_of(source)}")
        files.append(File(role, readers.read(source, role, layout if role == "labels" else None)))
        if role == "labels":
            scheme = labelling.settle(files[0].contents, options.derive, options.evidence_codes)
            if "labels" not in files[0].contents.tables:
                raise InputError(f"No protein in {name_of(source)} gets a label.")
            matching.refuse_dates(files[0])
    # What the user gave as sequences or domains comes before what a label file happens to hold.
    return files[0], [*files[1:], files[0]], scheme


def _evidence(files: Sequence[File]) -> Tables:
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
    equal = list(map(np.array_equal, kept.tolist(), repeats[column].tolist()))
    for (number, same), found in repeats.assign(same=equal).groupby(["file", "same"]):
        reason = f"a repeated id with {'the same' if same else 'another'} {column}"
        files[number].contents.reject(found, f"{reason}; the first is kept")
    return first


def _network(file: File, least: float) -> Tables:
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


def _labels(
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
    rows = rows.loc[among(rows["accession"], known), ["accession", "label"]].drop_duplicates()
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
    if common.sum() > limits.LABELS:
        raise InputError(
            f"{file.contents.file} has {common.sum():,} labels, past the limit of "
            f"{limits.LABELS:,}. Drop the rare ones with --min-examples, or name the right column "
            "with --label-column."
        )
    if not common.all():
        notes.append(f"{(~common).sum():,} labels with under {least:,} proteins are dropped.")
    pairs = pairs[pairs["label"].isin(labels["label"][common])]
    scored = pd.concat([pairs, rows[rows["label"] == ""]])["accession"].unique().tolist()
    if negatives := len(scored) - pairs["accession"].nunique():
        notes.append(
            f"{negatives:,} proteins have 0 for every label, and are scored as having none."
        )
    return {"labels": pairs, "scheme": labels[common], "benchmark": split_benchmark(scored)}


def _names(files: Sequence[File], directory: Directory, accessions: set[str]) -> Tables:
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


def _info(
    name: str, files: Sequence[File], scheme: labelling.Scheme, tables: Tables, options: Options
) -> Info:
    """Nothing here may change with a file's name or date: artifacts depend on it."""
    taxa = [file.contents.taxon for file in files]
    releases = {}
    for file in files:
        found = map(ids.STRING_ID.fullmatch, file.ids()["id"].head(100).tolist())
        taxa.append(prevailing([int(string[1]) if string else 0 for string in found]))
        version = re.search(r"\.v([0-9]+\.[0-9]+)\.", file.contents.file)
        if version and file.contents.format == "STRING links":
            releases["STRING"] = version[1]
    derived = set(scheme.derived_from)
    if "terms" in tables:  # terms that are the labels themselves
        terms = tables["terms"]
        derived |= set(terms["kind"][terms["term"].isin(tables["scheme"]["label"])].unique())
    return Info(
        title=options.title or name,
        organism=options.organism or next(filter(None, (f.contents.organism for f in files)), ""),
        taxon=options.taxon or next(filter(None, taxa), None),
        label_source=scheme.source,
        caveats=scheme.caveats,
        derived_from=sorted(derived),
        releases=releases | dict(options.releases),
    )


def _report(study: Study, files: Sequence[File], labelled: File, notes: list[str]) -> Report:
    proteins = set(study.table("proteins")["accession"].tolist())
    scored = set(study.benchmark.tolist())
    rows, problems, warnings = [], [], []
    for file in [labelled, *files[:-1]]:
        rows.append(matching.account(file, scored if file is labelled else proteins))
        name = file.contents.file
        problems += [
            (name, *problem, file.details.get(problem.id, ""))
            for problem in sorted(file.contents.problems)
        ]
        notes += [f"{name}: {note}" for note in file.contents.notes]
        reached = {a for found in file.matches.values() for a in found.accessions} & scored
        if 10 * len(reached) < len(scored) and file.role != "aliases":
            warnings.append(
                f"{name} reaches only {len(reached):,} of the {len(scored):,} labelled proteins. "
                "If its ids are of another kind, add aliases."
            )
    if 2 * rows[0][4] < rows[0][3]:
        warnings.append(
            "Most labelled ids match no protein. If they are of another kind, add aliases."
        )
    if len(scored) < 2 * report.RARE:
        warnings.append(f"{len(scored)} labelled proteins are too few to train on and score.")
    return Report(
        study,
        pd.DataFrame(rows, columns=report.FILES),
        pd.DataFrame(problems, columns=report.PROBLEMS),
        notes,
        warnings,
    )
