"""Reading text as if it were a file."""

import io

from protlens.formats import readers


def file(content, name="file.txt"):
    stream = io.BytesIO(content if isinstance(content, bytes) else content.encode())
    stream.name = name
    return stream


def read(role, content, name="file.txt", **layout):
    return readers.read(file(content, name), role, readers.Layout(**layout))


def pairs(contents, table, *columns):
    rows = contents.tables[table]
    return set(zip(*(rows[column].tolist() for column in ("id", *columns)), strict=True))


def links(contents, channel="combined"):
    names, found = contents.tables["nodes"]["id"].tolist(), contents.links
    rows = zip(found.source, found.target, found.weights[channel].tolist(), strict=True)
    return [(names[source], names[target], round(weight, 3)) for source, target, weight in rows]
