"""The topologies that ship are those that the networks give."""

import numpy as np
import pandas as pd
import pytest

from protlens.sources import bundled
from protlens.topology import held_out, networks, shipped
from protlens.topology.predictor import TopologyPredictor
from protlens.topology.segments import ESM, FAST
from training import folds

HUMAN = bundled.read("human_proteins").sample(30, random_state=0)
SEQUENCES = [*HUMAN["sequence"], *bundled.read("mouse_proteins")["sequence"][:2000:200]]


def test_the_fast_ones_and_the_chances():
    read, computed = shipped.topologies(SEQUENCES, FAST), TopologyPredictor(FAST).predict(SEQUENCES)
    assert [(t.letters, t.signal, t.gpi_site) for t in read] == [
        (t.letters, t.signal, t.gpi_site) for t in computed
    ]
    members = held_out.members_for(HUMAN["accession"].tolist(), SEQUENCES[:30])[:, None].tolist()
    for whose, chosen in ((shipped.HELD_OUT, members), (shipped.ENSEMBLE, [networks.MEMBERS] * 30)):
        expected = held_out.chances(SEQUENCES[:30], chosen)
        assert shipped.chances(SEQUENCES[:30], whose)[0] == pytest.approx(expected, abs=0.01)


def test_those_from_the_language_model(language_model):
    short = sorted(SEQUENCES, key=len)[:12]
    read, computed = shipped.topologies(short, ESM), TopologyPredictor(ESM).predict(short)
    assert [one.type for one in read] == [one.type for one in computed]
    assert np.allclose(*([t.confidence for t in some] for some in (read, computed)), atol=0.1)


def test_every_bundled_sequence_has_one_and_no_other_does():
    for species in ("human", "mouse"):
        assert shipped.chances(
            bundled.read(f"{species}_proteins")["sequence"].tolist(), shipped.ENSEMBLE
        )[1].all()
    assert shipped.topologies([SEQUENCES[0] + "A", ""], FAST) == [None, None]


def test_the_benchmarks_folds_are_those_that_the_weights_were_trained_on(shared):
    trained = pd.read_parquet(networks.FOLDER / "folds.parquet")
    recorded = folds.recorded(shared / "training").set_index("accession")["fold"]
    assert recorded[trained["accession"]].tolist() == trained["fold"].tolist()
