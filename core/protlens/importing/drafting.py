"""A study from a user's files, in memory, with its report. Nothing here saves anything."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import get_args

from protlens.compute import progress
from protlens.errors import InputError
from protlens.formats import ids, limits, readers
from protlens.formats.contents import Role, prevailing
from protlens.formats.source import Source, name_of
from protlens.importing import joining, labelling, matching, report
from protlens.importing.joining import Tables
from protlens.importing.matching import File
from protlens.importing.report import Report
from protlens.study import Info, Study


@dataclass(frozen=True)
class Options:
    """The settings of an import, besides its files."""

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
    id_column: str | None = None
    ontology: Source | None = None  # an OBO file: its terms are the labels, unless they are derived


def draft(name: str, sources: Mapping[Role, Sequence[Source]], options: Options) -> Report:
    """Read and join the files. The study is the report's ``study``."""
    with progress.step("Reading", 0, 0.7):
        labelled, files, scheme = _read(sources, options)
    progress.report("Matching ids", 0.7)
    taxon, organism = _species(files, options)
    directory, proteins = matching.resolve(files, taxon, organism)
    tables = joining.evidence(files)
    notes: list[str] = []
    for file in files:
        if file.contents.links is not None:
            progress.report("Building the network", 0.8)
            tables |= joining.network(file, options.min_score)
    tables |= joining.labels(labelled, scheme, tables, options.min_examples, notes)
    tables |= joining.taxa(files) if scheme.ontology else {}
    proteins |= set(tables["benchmark"]["accession"].tolist())
    if len(proteins) > limits.PROTEINS:
        raise InputError(f"The files have more than the limit of {limits.PROTEINS:,} proteins.")
    progress.report("Writing the report", 0.9)
    tables |= joining.names(files, directory, proteins)
    del directory  # hundreds of megabytes, with STRING's aliases
    tables = joining.settled(tables)
    info = replace(_info(name, files, scheme, tables, options), taxon=taxon, organism=organism)
    study = Study.from_tables(name, info, **tables)
    return report.of_files(study, labelled, files[:-1], notes)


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
        options.sheet,
        options.id_column,
        options.label_columns,
        options.label_separator,
        options.derive == "function",
        terms := bool(options.ontology and not options.derive),
    )
    if terms and options.min_examples > 1:
        raise InputError(
            "An ontology's rare terms count towards their ancestors, so none is dropped. Leave out "
            "--min-examples."
        )
    files = []
    # Labels first, as they are the likeliest to be refused, and the network last, as the largest.
    roles = sorted(get_args(Role), key=lambda role: role == "network")
    queue = [(role, source) for role in roles for source in sources.get(role, ())]
    for role, source in progress.track(queue, "Reading"):
        progress.report(f"Reading {name_of(source)}")
        files.append(File(role, readers.read(source, role, layout if role == "labels" else None)))
        if role == "labels":
            scheme = labelling.settle(
                files[0].contents, options.derive, options.evidence_codes, options.ontology
            )
            if "labels" not in files[0].contents.tables:
                raise InputError(f"No protein in {name_of(source)} gets a label.")
            matching.refuse_dates(files[0])
    # What the user gave as sequences or domains comes before what another file happens to hold.
    for file in files:
        if sources.get("domains") and file.role != "domains":
            file.contents.tables.pop("domains", None)
    return files[0], [*files[1:], files[0]], scheme


def _species(files: Sequence[File], options: Options) -> tuple[int | None, str]:
    """The taxon and the organism: the user's, or else the first that a file gives."""
    taxa = [options.taxon, *(file.contents.taxon for file in files)]
    for file in files:
        found = map(ids.STRING_ID.fullmatch, file.ids()["id"].head(100).tolist())
        taxa.append(prevailing([int(string[1]) if string else 0 for string in found]))
    organisms = [options.organism, *(file.contents.organism for file in files)]
    return next(filter(None, taxa), None), next(filter(None, organisms), "")


def _info(
    name: str, files: Sequence[File], scheme: labelling.Scheme, tables: Tables, options: Options
) -> Info:
    """Nothing here may change with a file's name or date: artifacts depend on it."""
    releases = {}
    for file in files:
        version = re.search(r"\.v([0-9]+\.[0-9]+)\.", file.contents.file)
        if version and file.contents.format == "STRING links":
            releases["STRING"] = version[1]
    derived = set(scheme.derived_from)
    if "terms" in tables:  # terms that are the labels themselves
        terms = tables["terms"]
        derived |= set(terms["kind"][terms["term"].isin(tables["scheme"]["label"])].unique())
    return Info(
        title=options.title or name,
        label_source=scheme.source,
        caveats=scheme.caveats,
        derived_from=sorted(derived),
        releases=releases | dict(options.releases),
    )
