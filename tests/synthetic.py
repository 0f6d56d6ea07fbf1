"""A generated study whose labels can be learnt from each kind of evidence."""

import numpy as np
import pandas as pd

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
