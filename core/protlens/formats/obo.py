"""An ontology in OBO format: its terms, and which descends from which."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from protlens.errors import InputError
from protlens.formats.opening import text_of
from protlens.formats.source import Source, name_of
from protlens.formats.table import BLOCK

Stanza = dict[str, list[str]]  # tag -> its values
ASPECTS = {"molecular_function": "MF", "biological_process": "BP", "cellular_component": "CC"}
# A term has these towards the term that the tag names.
_TOWARDS = ("is_a", "part_of", "replaced_by")
_PROSE = ("name", "def")
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"')


class Obo(NamedTuple):
    """What the file holds."""

    release: str
    relations: pd.DataFrame  # term, relation, target
    terms: pd.DataFrame  # term, name, aspect, definition, of those in use
    obsolete: list[str]


def read(source: Source) -> Obo:
    """The terms, with ``is_a``, ``part_of``, ``replaced_by`` and ``alt_id_of`` between them.

    Only ``go-basic.obo``'s links are safe to follow, so those of ``go.obo`` from one aspect to
    another are left out.
    """
    header, *stanzas = _stanzas(source)
    terms = {one["id"][0]: one for one in stanzas if "id" in one and "[term]" in one}
    usual = header.get("default-namespace", ["terms"])
    links, rows, obsolete = [], [], []
    for term, tags in terms.items():
        links += [(other, "alt_id_of", term) for other in tags.get("alt_id", ())]
        links += [
            (term, relation, target)
            for relation in _TOWARDS
            for target in tags.get(relation, ())
            if relation == "replaced_by"
            or terms.get(target, tags).get("namespace", usual) == tags.get("namespace", usual)
        ]
        if tags.get("is_obsolete") == ["true"]:
            obsolete.append(term)
            continue
        aspect, quoted = tags.get("namespace", usual)[0], _QUOTED.match(tags.get("def", [""])[0])
        name, definition = tags.get("name", [term])[0], quoted[1] if quoted else ""
        rows.append((term, _plain(name), ASPECTS.get(aspect, aspect), _plain(definition)))
    if not links:
        raise InputError(f"{name_of(source)} is no OBO ontology. Give one such as go-basic.obo.")
    release = header.get("data-version", ["of an unstated release"])[0].removeprefix("releases/")
    return Obo(
        release,
        pd.DataFrame(links, columns=["term", "relation", "target"]),
        pd.DataFrame(rows, columns=["term", "name", "aspect", "definition"]),
        obsolete,
    )


def _plain(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text.replace(r"\n", " ")) if "\\" in text else text


def _stanzas(source: Source) -> Iterator[Stanza]:
    """The header, then each stanza. A value is its first word, but for a name or a definition."""
    stanza: Stanza = {}
    with text_of(source, BLOCK) as text:
        for line in (line for block in text.blocks for line in block.text.split("\n")):
            tag, _, value = line.partition(":")
            words = value.split(maxsplit=2)
            if line.startswith("["):
                yield stanza
                stanza = {line.strip().lower(): []}
            elif tag == "relationship" and len(words) > 1:
                stanza.setdefault(words[0], []).append(words[1])
            elif words:
                stanza.setdefault(tag, []).append(value.strip() if tag in _PROSE else words[0])
    yield stanza
