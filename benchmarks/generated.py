"""Made-up studies of any size, for timing only: their scores say nothing about real proteins.

Proteins come in families of similar sequences and domains. A family's labels show in its residues,
in its domains and in the network community that it belongs to.
"""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from protlens.settings import BUNDLED
from protlens.study import COMBINED


def sized(share: float) -> dict[str, int]:
    """Arguments of ``tables``, for a share of the largest study."""
    whole = {"proteins": 70_000, "nodes": 200_000, "edges": 5_000_000}
    return {name: round(count * share) for name, count in whole.items()}


SIZES = {"small": sized(0.01), "usual": sized(0.1), "large": sized(1)}
ROLES = ("labels", "sequences", "domains", "network", "aliases")  # the files that import it

_RESIDUES = np.frombuffer(b"ACDEFGHIKLMNPQRSTVWY", np.uint8)
_FREQUENCIES = np.array(
    [70, 23, 47, 71, 37, 66, 26, 43, 57, 100, 21, 36, 63, 48, 56, 83, 54, 60, 12, 27]
)  # per thousand
_COMMUNITY = 100  # nodes, on average
Integers = NDArray[np.int64]


def network(nodes: int, edges: int, seed: int = 0) -> tuple[pd.DataFrame, Integers]:
    """An ``edges`` table over nodes N0, N1, …, with hubs, and each node's community.

    Edges within a community are commoner and heavier, as in STRING.
    """
    rng = np.random.default_rng(seed)
    edges = min(edges, nodes * (nodes - 1) // 8)
    size = max(_COMMUNITY, 4 * edges // nodes)
    community = np.sort(rng.integers(max(nodes // size, 1), size=nodes))
    running = np.append(0, rng.lognormal(0, 0.9, nodes).cumsum())
    low, high = (running[community.searchsorted(community, side)] for side in ("left", "right"))

    def pick(places: NDArray[np.float64]) -> Integers:
        return running.searchsorted(places, "right").clip(1, nodes) - 1

    pairs = np.empty(0, np.int64)
    while len(pairs) < edges:
        source = pick(np.sort(rng.random(edges)) * running[-1])
        within = rng.uniform(low[source], high[source])
        target = pick(np.where(rng.random(edges) < 0.6, within, rng.random(edges) * running[-1]))
        drawn = np.minimum(source, target) * nodes + np.maximum(source, target)
        pairs = pd.unique(np.append(pairs, rng.permutation(drawn[source != target])))
    source, target = np.divmod(np.sort(pairs[:edges]), nodes)
    strength = rng.beta(np.where(community[source] == community[target], 2, 1), 3)
    # Shuffled, or neighbours would be next to each other in memory, as real ones are not.
    number, names = rng.permutation(nodes), [f"N{node}" for node in range(nodes)]
    table = {
        "source": pd.Categorical.from_codes(number[source], names),
        "target": pd.Categorical.from_codes(number[target], names),
        "channel": pd.Categorical.from_codes(np.zeros(edges, np.int8), [COMBINED]),
        "weight": (0.15 + 0.85 * strength).round(3).astype(np.float32),
    }
    return pd.DataFrame(table), community[number.argsort()]


def _families(count: int, rng: np.random.Generator) -> Integers:
    return np.repeat(np.arange(count), rng.zipf(2.2, count).clip(max=300))[:count]


def _sequences(family: Integers, taste: Integers, rng: np.random.Generator) -> list[str]:
    """Each family's founder has the composition ``taste``. Members are 35 to 90% identical."""
    tastes = np.random.default_rng(0).dirichlet(0.4 * _FREQUENCIES, taste.max() + 1).cumsum(axis=1)
    chains = []
    for number, size in enumerate(np.bincount(family)):
        length = int(np.clip(rng.lognormal(6.05, 0.7), 50, 8000))
        residues = tastes[taste[number], :-1].searchsorted(rng.random((size + 1, length)))
        for own in residues[1:]:
            chain = np.where(rng.random(length) < rng.uniform(0.05, 0.45), own, residues[0])
            chains.append("M" + _RESIDUES[chain[rng.random(length) > 0.01]].tobytes().decode())
    return chains


def sequences(count: int, seed: int = 1) -> list[str]:
    """Protein-like sequences, unrelated to those of a study with another seed."""
    rng = np.random.default_rng(seed)
    return _sequences(_families(count, rng), rng.integers(20, size=count), rng)


def tables(
    proteins: int, nodes: int, edges: int, labels: int = 20, seed: int = 0
) -> dict[str, pd.DataFrame]:
    """The tables of a study in which every protein is labelled. Most have a node and domains."""
    rng = np.random.default_rng(seed)
    ids = np.array([f"G{number:07d}" for number in range(proteins)], object)
    family = _families(proteins, rng)
    frequency = (common := 1 / np.arange(2, labels + 2)) / common.sum()
    first, second = rng.choice(labels, (2, proteins), p=frequency)  # of each family
    links, community = network(nodes, edges, seed)
    role = rng.choice(labels, community.max() + 1, p=frequency)[community]

    # Proteins and nodes, each in order of label, are paired off.
    placed = rng.permutation(proteins)[: min(int(0.85 * proteins), nodes)]
    placed = placed[np.argsort(first[family[placed]], kind="stable")]
    node = rng.permutation(nodes)[: len(placed)]
    node = node[np.argsort(role[node], kind="stable")]

    def some(share: float, values: Integers) -> pd.DataFrame:
        return pd.DataFrame({"accession": ids, "value": values})[rng.random(proteins) < share]

    noise = rng.choice(labels, proteins, p=frequency)
    assigned = pd.concat([some(1, first[family]), some(0.5, second[family]), some(0.15, noise)])
    assigned = assigned.drop_duplicates().sort_values("accession", kind="stable")
    pool = max(proteins // (6 * labels), 2)  # domains typical of a label
    typical = [
        (label * pool + rng.integers(pool, size=proteins))[family] for label in (first, second)
    ]
    promiscuous = labels * pool + rng.zipf(1.5, proteins) % (labels * pool)
    domains = pd.concat([some(0.85, typical[0]), some(0.6, typical[1]), some(0.6, promiscuous)])
    domains = domains.drop_duplicates().sort_values("accession", kind="stable")
    names = np.array([f"label {number + 1}" for number in range(labels)], object)
    return {
        "proteins": pd.DataFrame({"accession": ids}),
        "sequences": pd.DataFrame({"accession": ids, "sequence": _sequences(family, first, rng)}),
        "scheme": pd.DataFrame({"label": names}),
        "labels": assigned.assign(label=names[assigned["value"]]).drop(columns="value"),
        "domains": domains.assign(domain=domains.pop("value").map("IPR{:06d}".format)),
        "nodes": pd.DataFrame({"accession": ids[placed], "node": [f"N{n}" for n in node]}),
        "edges": links,
    }


def write_fasta(path: Path, records: Iterable[tuple[object, str]]) -> Path:
    with path.open("w") as stream:
        stream.writelines(f">{name}\n{sequence}\n" for name, sequence in records)
    return path


def files(folder: Path, proteins: int, nodes: int, edges: int) -> dict[str, Path]:
    """A file for each of ``ROLES``, and inputs to predict for: relatives of its proteins."""
    made = tables(proteins, nodes, edges)
    made["network"] = made["edges"][["source", "target", "weight"]]
    made["aliases"] = made["nodes"].rename(columns={"node": "alias"})
    made["ids"] = made["proteins"]
    paths = {name: folder / name for name in (*ROLES, "ids", "queries", "one")}
    for name in ("labels", "domains", "network", "aliases", "ids"):
        made[name].to_csv(paths[name], sep="\t", index=False)
    write_fasta(paths["sequences"], made["sequences"].itertuples(index=False))
    relatives = list(enumerate(made["sequences"]["sequence"][::7].str[3:]))
    write_fasta(paths["queries"], relatives)
    write_fasta(paths["one"], relatives[:1])
    return paths


def retargeted(query: str, study: str) -> str:
    """An example query, asked of another study."""
    query = re.sub("|".join(BUNDLED), study, query)
    return re.sub("EGFR|Brca1", "N1", query).replace("GPI-anchor", "label 1")
