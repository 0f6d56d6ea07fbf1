"""Python's objects as the records and files that the readers take."""

import csv
import io
import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from protlens.errors import InputError
from protlens.formats import fasta, queries
from protlens.formats.queries import Reading, Record
from protlens.formats.source import Source
from protlens.identifiers.species import Species
from protlens.prediction import chains

_FILE_NAME = re.compile(r".*(?:[/\\].*)?\.(?:[a-z]{2,5}|3line)", re.IGNORECASE)


def path_of(given: Any) -> Path | None:
    """The file that is meant, if one is. A text means one if it is one, or has a file's suffix."""
    if isinstance(given, os.PathLike):
        return Path(given).expanduser()
    if not isinstance(given, str) or "\n" in given or len(given) > 1000:
        return None
    expanded = os.path.expanduser(given)  # noqa: PTH111, as Path raises on an unknown user
    named = _FILE_NAME.fullmatch(given) and not given.startswith(">")
    return Path(expanded) if named or os.path.isfile(expanded) else None  # noqa: PTH113


def records(given: Any, reading: Reading) -> Iterator[Record]:
    """A record for each protein in a file, a text, a DataFrame, a mapping or a list."""
    if path := path_of(given):
        return queries.read(path, reading)
    if isinstance(given, str):
        return queries.read_text(given, reading)
    if isinstance(given, io.TextIOBase):
        return queries.read_text(given.read(), reading)
    if isinstance(given, io.BufferedIOBase):
        return queries.read(given, reading)  # type: ignore[arg-type]
    if isinstance(given, pd.DataFrame):
        if given.empty:
            return iter(())
        # The last column keeps a row of missing values from being taken for a blank line.
        rows = _with_index(given).assign(**{" ": "."})
        return queries.read_table(_table(rows, "the DataFrame"), reading)
    if isinstance(given, Mapping):
        return (queries.of_sequence(str(name), _letters(one)) for name, one in given.items())
    if _is_record(given) or _is_sequence(given):
        given = [given]
    if not isinstance(given, Iterable) or isinstance(given, bytes):
        raise InputError(
            f"Proteins cannot be given as {type(given).__name__}. Give a path, a list of ids or "
            "sequences, a mapping of names to sequences, Biopython records or a DataFrame."
        )
    names = queries.unnamed()
    return (_of_item(item, number, names) for number, item in enumerate(given, 1))


def count(given: Any, reading: Reading) -> int:
    """How many records there are; 0 if they can be read only once, as from a pipe."""
    if file := path_of(given):
        return sum(1 for _ in records(file, reading)) if file.is_file() else 0
    return len(given) if isinstance(given, Sized) and not isinstance(given, str) else 0


def indexed_like(given: Any, rows: pd.DataFrame) -> pd.DataFrame:
    """A row for each of the given proteins, under their own index if they have one."""
    if isinstance(given, pd.DataFrame | pd.Series) and len(given) == len(rows):
        return rows.set_axis(given.index)
    return rows


def choice(option: str, given: str, choices: Collection[str]) -> str:
    """One of an option's values, in any letter case."""
    if (name := given.strip().lower()) not in choices:
        raise InputError(f"{option} takes {' or '.join(choices)}, and not '{given}'.")
    return name


def species(organism: str | None, first: Sequence[Record]) -> Species:
    """The one that is named, or else the one that the first records' ids show."""
    if organism is None:
        return chains.organism_of(first)
    return chains.ORGANISMS[choice("--organism", organism, chains.ORGANISMS)]


def _of_item(item: Any, number: int, names: Iterator[str]) -> Record:
    if _is_record(item):
        taxon, organism = fasta.species_in(_header(item))
        record = queries.of_sequence(item.id, _letters(item))
        return replace(
            record, taxon=taxon, organism=organism or item.annotations.get("organism", "")
        )
    if _is_sequence(item):
        return queries.of_sequence(next(names), str(item))
    if not pd.api.types.is_scalar(item):
        raise InputError(f"Item {number} is a {type(item).__name__}, not an id or a sequence.")
    return queries.of_text("" if pd.isna(item) else str(item).strip(), number, names)


def sources(given: Any, role: str) -> list[Source]:
    """The files for one role of an import. An object becomes a file in memory."""
    name = f"the {role}"
    if given is None:
        return []
    if isinstance(given, str | os.PathLike):
        return [Path(given).expanduser()]
    if isinstance(given, pd.DataFrame):
        return [_table(_with_index(given), name)]
    if isinstance(given, pd.Series | Mapping):
        if role == "sequences":
            return [_fasta(((str(key), one) for key, one in given.items()), name)]
        return [_table(_pairs(dict(given.items()), role), name)]
    items = list(given) if isinstance(given, Iterable) else [given]
    if all(isinstance(item, str | os.PathLike) for item in items):
        return [Path(item).expanduser() for item in items]
    if all(map(_is_record, items)):
        return [_fasta(((_header(item), item) for item in items), name)]
    raise InputError(f"Give {name} as paths, a DataFrame, a mapping or Biopython records.")


def _pairs(given: dict[Any, Any], role: str) -> pd.DataFrame:
    if role == "vectors":
        return pd.DataFrame.from_dict(given, orient="index").rename_axis("id").reset_index()
    columns = {"network": ["source", "target"], "aliases": ["id", "alias"]}
    rows = pd.DataFrame(given.items(), columns=columns.get(role, ["id", role.removesuffix("s")]))
    return rows.explode(rows.columns[1])


def _with_index(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with its index as a first column, unless that only numbers the rows."""
    if frame.index.names == [None] and frame.index.dtype.kind in "iu":
        return frame
    return frame.reset_index(
        names=[name or "" for name in frame.index.names], allow_duplicates=True
    )


def _table(frame: pd.DataFrame, name: str) -> io.BytesIO:
    def cell(value: Any) -> Any:
        if isinstance(value, list | tuple | set | frozenset):
            return ";".join(map(str, value))
        return _letters(value) if _is_record(value) else value

    if (frame.dtypes == "object").any():
        frame = frame.map(cell)
    return _file(frame.to_csv(sep="\t", index=False, quoting=csv.QUOTE_ALL), name)


def _fasta(named: Iterable[tuple[str, Any]], name: str) -> io.BytesIO:
    return _file("".join(f">{' '.join(h.split())}\n{_letters(one)}\n" for h, one in named), name)


def _file(text: str, name: str) -> io.BytesIO:
    stream = io.BytesIO(text.encode(errors="replace"))
    stream.name = name
    return stream


# Biopython is not a dependency, so its objects are known by their attributes.
def _is_record(item: Any) -> bool:
    return hasattr(item, "seq") and hasattr(item, "annotations")


def _is_sequence(item: Any) -> bool:
    return hasattr(item, "reverse_complement") and not hasattr(item, "seq")


def _letters(item: Any) -> str:
    item = item.seq if _is_record(item) else item
    return str(item) if isinstance(item, str) or _is_sequence(item) else ""


def _header(record: Any) -> str:
    described = str(record.description)
    return described if described.startswith(record.id) else f"{record.id} {described}"
