"""A generated study whose labels can be learnt from each kind of evidence."""

import io

import numpy as np
import pandas as pd

from protlens.formats import obo
from protlens.study import COMBINED, Info, Study

RESIDUES = np.array(list("ACDEFGHIKLMNPQRSTVWY"))


def small_tables(proteins=240, labels=4, seed=0):
    """Families of four similar sequences. The last twenty proteins have no labels."""
    rng = np.random.default_rng(seed)
    ids = [f"Q{i:05d}" for i in range(proteins)]
    genes = [f"Gene{i}" for i in range(proteins)]
    family = np.arange(proteins) // 4
    main = family % labels
    taste = rng.dirichlet(np.full(20, 6.0), labels)
    founders = [rng.choice(20, rng.integers(90, 200), p=taste[f % labels]) for f in set(family)]
    sequences, assigned, domains, terms, edges = [], [], [], [], set()
    for i, accession in enumerate(ids):
        chain = founders[family[i]]
        chain = np.where(rng.random(len(chain)) < 0.2, rng.integers(20, size=len(chain)), chain)
        sequences.append("M" + "".join(RESIDUES[chain]))
        own = [main[i], *([(main[i] + 1) % labels] if family[i] % 5 == 0 else [])]
        if i < proteins - 20:
            assigned += [(accession, f"label {k}") for k in own]
        entries = {10 * k + rng.integers(4) for k in own} | {900 + rng.integers(8)}
        domains += [(accession, f"IPR{entry:06d}") for entry in sorted(entries)]
        terms += [(accession, "go", f"GO:{main[i] * 10 + rng.integers(3):07d}")]
        terms += [(accession, "pathway", f"path{main[i] * 10 + rng.integers(3)}")]
        for j in [*rng.choice(np.flatnonzero(main == main[i]), 3), rng.integers(proteins)]:
            if i != j:
                edges.add(tuple(sorted((genes[i], genes[j]))))
    network = pd.DataFrame(sorted(edges), columns=["source", "target"])
    return {
        "proteins": pd.DataFrame({"accession": ids, "gene": genes}),
        "sequences": pd.DataFrame({"accession": ids, "sequence": sequences}),
        "scheme": pd.DataFrame({"label": [f"label {k}" for k in range(labels)]}),
        "labels": pd.DataFrame(assigned, columns=["accession", "label"]),
        "domains": pd.DataFrame(domains, columns=["accession", "domain"]),
        "terms": pd.DataFrame(terms, columns=["accession", "kind", "term"]),
        "nodes": pd.DataFrame({"accession": ids, "node": genes}),
        "edges": network.assign(channel=COMBINED, weight=rng.uniform(0.4, 1, len(network))),
    }


def small_study(name="small", **changes):
    """The study, with the given tables in place of its own."""
    info = Info("A generated study", "Mus musculus", 10090, "Generated for tests.")
    return Study.from_tables(name, info, **(small_tables() | changes))


NAMESPACES = ["molecular_function", "biological_process", "cellular_component"]


def go_id(aspect, place):
    """Place 0 is the root, 1 and 2 its children, and 3 to 6 theirs; 7 has two parents."""
    return f"GO:90{aspect}{place:04d}"


def small_obo():
    stanzas = ["format-version: 1.2\ndata-version: releases/2030-01-01\n"]
    for aspect, namespace in enumerate(NAMESPACES):
        for place, parents in enumerate([[], [0], [0], [1], [1], [2], [2], [3, 4]]):
            lines = [f"[Term]\nid: {go_id(aspect, place)}\nname: term {aspect} {place}"]
            lines += [f'namespace: {namespace}\ndef: "The \\"{place}\\"th." [x:y]']
            lines += [f"is_a: {go_id(aspect, parent)} ! a comment" for parent in parents[:1]]
            lines += [f"relationship: part_of {go_id(aspect, parent)}" for parent in parents[1:]]
            stanzas.append("\n".join([*lines, f"alt_id: {go_id(aspect, 100 + place)}\n"]))
    stanzas.append(f"[Term]\nid: GO:9099998\nis_obsolete: true\nreplaced_by: {go_id(0, 3)}\n")
    stanzas.append("[Term]\nid: GO:9099999\nis_obsolete: true\n")
    return "\n".join(stanzas)


def term_labels():
    """The small study's labels as terms. Each protein lacks one aspect in four."""
    rows = []
    for accession, label in small_tables()["labels"].to_numpy():
        number, kind = int(accession[1:]), int(label[-1])
        rows += [(accession, go_id(a, 3 + (kind + a) % 4)) for a in range(3) if number % 4 != a]
    return pd.DataFrame(rows, columns=["accession", "label"])


def split_in_time(labels):
    """Every fifth protein got its terms of function late."""
    late = labels["accession"].str[1:].astype(int) % 5 == 0
    return late & labels["label"].str.startswith("GO:900")


def term_study(name="terms", **changes):
    """The small study, with a small ontology's terms as its labels."""
    file = obo.read(io.BytesIO(small_obo().encode()))
    labels = changes.get("labels", term_labels())
    tables = {
        "ontology": file.terms,
        "relations": file.relations,
        "scheme": pd.DataFrame({"label": sorted(labels["label"].unique())}),
        "labels": labels,
        "codes": labels.assign(code="IDA"),
        "earlier": labels[~split_in_time(labels)],
    }
    return small_study(name, **(tables | changes))
