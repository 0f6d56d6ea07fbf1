"""What the class predictor says of edited, bacterial, foreign and shuffled sequences.

    python -m benchmarks.constructs [edits] [bacterial] [unfamiliar]

PROTLENS_MIRROR is as for benchmarks.topology. Each sequence's topology comes from the one member
that never saw its family.
"""

import re
import sys
from collections.abc import Iterator
from unittest.mock import patch

import numpy as np
import pandas as pd

import protlens
from benchmarks.development import reference
from benchmarks.timing import Table
from benchmarks.topology import training_data, unseen_by
from protlens import catalog, settings
from protlens.evaluation.scored import scored
from protlens.features.hydrophobicity import AMINO_ACIDS
from protlens.formats import queries
from protlens.topology import held_out, networks, shipped
from protlens.topology.arrangements import ARRANGEMENTS
from training import folds

STUDY, EACH = "human-membrane", 100
ONE, GPI, SOLUBLE = "single-pass type I", "GPI-anchor", "soluble"


def _none(sequences: list[str], whose: str) -> tuple[np.ndarray, np.ndarray]:
    return np.zeros((len(sequences), len(ARRANGEMENTS)), "f4"), np.zeros(len(sequences), bool)


def _answers(study: str, sequences: list[str], members: list[int]) -> pd.DataFrame:
    rows = []
    for number, some in pd.Series(sequences).groupby(np.array(members)):
        # Or a wild type's topology would be the shipped one, from all the members.
        with patch.object(networks, "MEMBERS", [number]), patch.object(shipped, "chances", _none):
            rows.append(protlens.predict(study, some))
    return pd.concat(rows).sort_index()


def _annotated() -> pd.DataFrame:
    """Scored proteins, with where UniProt puts their signal peptide, helix and GPI site."""
    study = catalog.open_study(STUDY)
    rows = study.table("labels").merge(study.table("sequences"))
    rows = rows[rows["accession"].isin(study.benchmark[scored(study)])]
    rows = rows.merge(folds.read(training_data(), "human_features"), on=["accession", "sequence"])
    rows["member"] = held_out.members_for(rows["accession"].tolist(), rows["sequence"].tolist())
    for name in ("signal", "transmem", "gpi"):
        spans = (re.findall(r"(?:^|;)(\d+)-(\d+)\|", cell) for cell in rows[name])
        rows[name] = [[(int(start) - 1, int(end)) for start, end in found] for found in spans]
    return rows.sample(frac=1, random_state=0)


def _constructs(proteins: pd.DataFrame) -> Iterator[tuple[str, str, str, int]]:
    """The sort of edit, the sequence, a pattern for the right label, and the member to use."""
    rng, has = np.random.default_rng(0), proteins[["signal", "transmem", "gpi"]].map(len)

    def some(label: str, **counts: int) -> list:
        fits = (proteins["label"] == label) & (has[list(counts)] == list(counts.values())).all(
            axis=1
        )
        return list(proteins[fits].head(EACH).itertuples())

    receptors, anchored = some(ONE, signal=1, transmem=1), some(GPI, signal=1, gpi=1)
    for p in receptors:
        [(_, cut)], [(start, end)], chain = p.signal, p.transmem, p.sequence
        yield "Type I, cut before its helix", chain[:start], SOLUBLE, p.member
        yield "Type I, helix deleted", chain[:start] + chain[end:], SOLUBLE, p.member
        yield "Type I, signal peptide deleted", "M" + chain[cut:], f"(?!{ONE}$).+", p.member
    for p in anchored:
        yield "GPI signal deleted", p.sequence[: p.gpi[0][1]], SOLUBLE, p.member
        yield (
            "GPI protein, signal peptide deleted",
            "M" + p.sequence[p.signal[0][1] :],
            f"(?!{GPI}$).+",
            p.member,
        )
    for p in some("single-pass type II", signal=0, transmem=1):
        [(start, end)] = p.transmem
        yield "Type II, helix deleted", p.sequence[:start] + p.sequence[end:], SOLUBLE, p.member
    for p in some(SOLUBLE, signal=1, transmem=0):
        # The part that is added is of the same fold, so the member has seen neither.
        for sort, donors, label in (("a helix", receptors, ONE), ("a GPI signal", anchored, GPI)):
            if donors := [one for one in donors if one.member == p.member]:
                donor = donors[rng.integers(len(donors))]
                added = donor.sequence[(donor.transmem or donor.gpi)[0][0] - 10 :][:90]
                yield f"Secreted, given {sort}", p.sequence + added, label, p.member
    for p in some("single-pass other", signal=0, transmem=1):
        if len(p.sequence) - p.transmem[0][1] < 30 < p.transmem[0][0] and (
            donors := [r for r in receptors if r.member == p.member]
        ):
            donor = donors[rng.integers(len(donors))]
            chain = donor.sequence[: donor.signal[0][1] + 3] + p.sequence[1:] + "KRRQDSE"
            yield "Tail-anchored, given a signal peptide", chain, ONE, p.member
    for p in proteins.head(6 * EACH).itertuples():
        chain, label = p.sequence, re.escape(p.label)
        if not p.gpi and p.label != GPI:
            yield "Harmless: His tag at the C terminus", chain + "HHHHHH", label, p.member
        if not p.signal:
            yield "Harmless: FLAG tag at the N terminus", "MDYKDDDDK" + chain[1:], label, p.member
        free = np.arange(len(chain)) > 0
        for start, end in [*p.signal, *p.transmem, *((site, None) for site, _ in p.gpi)]:
            free[start:end] = False
        place = rng.choice(np.flatnonzero(free))
        new = rng.choice(list(AMINO_ACIDS.replace(chain[place], "")))
        yield (
            "Harmless: one substitution",
            chain[:place] + new + chain[place + 1 :],
            label,
            p.member,
        )


def edits() -> None:
    made = pd.DataFrame(_constructs(_annotated()), columns=["sort", "chain", "label", "member"])
    found = _answers(STUDY, made["chain"].tolist(), made["member"].tolist())
    made["right"] = list(map(bool, map(re.fullmatch, made["label"], found["labels"], strict=True)))
    made["high"] = found["confidence"] == "high"
    table = Table("Constructs", "Edit", "Made", "Right", "Called high", "Right when high")
    harmful = made[~made["sort"].str.startswith("Harmless")].assign(sort="All that change the type")
    for sort, rows in pd.concat([made, harmful]).groupby("sort", sort=False):
        high = rows["right"][rows["high"]]
        table.row(sort, len(rows), rows["right"].mean(), len(high), high.mean())


def _unseen(study: str, sequences: pd.Series) -> pd.DataFrame:
    members = pd.Series(unseen_by(sequences.tolist()), sequences.index).str[0].dropna()
    return _answers(
        study, sequences[members.index].tolist(), members.astype(int).tolist()
    ).set_axis(members.index)


def bacterial() -> None:
    barrels = reference("deeptmhmm.tsv.gz").query("type == 'BETA'")["sequence"]
    lipoproteins = folds.read(training_data(), "signalp5").query("type == 'LIPO'")[["accession"]]
    lipoproteins = lipoproteins.merge(reference("ecoli_proteins.tsv.gz"))["sequence"]
    table = Table("Bacterial proteins", "Proteins", "Calls")
    for name, sequences in (("β-barrels", barrels), ("E. coli lipoproteins", lipoproteins)):
        table.row(name, _unseen(STUDY, sequences)["labels"].value_counts().to_dict())


def unfamiliar() -> None:
    folder, rng = settings.mirror() / "yeast", np.random.default_rng(0)
    records = queries.read(folder / "4932.protein.sequences.v12.0.fa.gz")
    yeast = pd.Series({record.id.removeprefix("4932."): record.sequence for record in records})
    truth = pd.read_csv(folder / "funcat.csv").groupby("orf")["category"].apply(set)
    yeast = yeast[yeast.index.isin(truth.index)].sample(1000, random_state=0)
    human = _annotated()["sequence"].head(1000)
    sets = {
        "yeast": yeast,
        "E. coli": reference("ecoli_proteins.tsv.gz")["sequence"].sample(1000, random_state=0),
        "shuffled": human.map(lambda chain: "M" + "".join(rng.permutation(list(chain[1:])))),
    }
    table = Table("Confidence", "Study", "Sequences", "Level", "Share", "Stated", "Accuracy")
    for study in (STUDY, "mouse-function"):
        for name, sequences in sets.items():
            found = _unseen(study, sequences).assign(accuracy=np.nan)
            if (study, name) == ("mouse-function", "yeast"):
                pairs = zip(
                    found["labels"].str.split(";").map(set), truth[found.index], strict=True
                )
                found["accuracy"] = [len(a & b) / len(a | b) for a, b in pairs]
            for level, rows in found.groupby("confidence"):
                means = rows[["reliability", "accuracy"]].mean()
                table.row(study, name, level, len(rows) / len(found), *means)


if __name__ == "__main__":
    for section in (edits, bacterial, unfamiliar):
        if section.__name__ in sys.argv or len(sys.argv) == 1:
            section()
