"""Filling in records from UniProt and InterPro, when the user asks for it."""

from dataclasses import replace

from protlens.prediction.matching import Match, Matcher
from protlens.sources import interpro, uniprot


def completed(matches: list[Match], matcher: Matcher) -> list[Match]:
    """Unknown accessions get UniProt's entry, and new sequences InterPro's domains."""
    entries = uniprot.lookup(match.record.id for match in matches if match.unknown)
    found = {
        row: (entries[match.record.id], "Looked up in UniProt.")
        for row, match in enumerate(matches)
        if match.unknown and match.record.id in entries
    }
    bare = [
        row
        for row, match in enumerate(matches)
        if match.query.sequence and not match.query.accession and not match.record.domains
    ]
    sequences = [matches[row].query.sequence for row in bare]
    for row, domains in zip(bare, interpro.domains(sequences), strict=True):
        if domains:
            found[row] = replace(matches[row].record, domains=domains), "Domains from InterPro."
    again = matcher.match([record for record, _ in found.values()])
    matches = list(matches)
    for (row, (_, note)), match in zip(found.items(), again, strict=True):
        matches[row] = replace(match, notes=[note, *match.notes])
    return matches
