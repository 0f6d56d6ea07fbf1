import numpy as np
import pandas as pd
import pytest

from protlens import models
from protlens.compute.sharing import sharing
from protlens.errors import InputError
from protlens.evaluation import runs
from protlens.evidence import Evidence, Query
from protlens.features import esm
from protlens.features.hydrophobicity import AMINO_ACIDS
from protlens.methods import folds
from protlens.methods.fusion import Fusion
from protlens.study import Info, Study
from tests.synthetic import small_study, small_tables


def accuracy(study, method):
    return runs.overall(study, method).loc["accuracy"]


@pytest.fixture
def stand_in(monkeypatch):
    """The name of a stand-in, which counts residues."""

    def counts(sequences, name):
        return np.array([[s.count(a) / len(s) for a in AMINO_ACIDS] for s in sequences], "f4")

    monkeypatch.setattr(esm, "embed", counts)
    monkeypatch.setattr(models.esm, "checksum", lambda name: "0")
    return "counts"


@pytest.mark.parametrize("with_esm", [False, True])
@pytest.mark.parametrize("kind", folds.KINDS)
def test_a_folds_own_labels_cannot_change_its_predictions(study, kind, with_esm, stand_in):
    held = folds.assign(study, kind, 0) == 3
    labels = study.table("labels")
    wrong = labels.assign(
        label=labels["label"].mask(labels["accession"].isin(study.benchmark[held]), "label 0")
    )
    before, after = (
        Fusion(stand_in * with_esm).cross_validate(s, kind, 0)
        for s in (study, small_study(labels=wrong.drop_duplicates()))
    )
    np.testing.assert_array_equal(before.probability[held], after.probability[held])
    np.testing.assert_array_equal(before.predicted[held], after.predicted[held])
    assert not np.allclose(before.probability[~held], after.probability[~held])


def test_shuffled_labels_score_no_better_than_prior():
    labels = small_tables()["labels"]
    ids = labels["accession"].unique()
    swapped = dict(zip(ids, np.random.default_rng(0).permutation(ids), strict=True))
    study = small_study(labels=labels.assign(accession=labels["accession"].map(swapped)))
    gap = runs.compare(study, "fusion", "prior").set_index("metric")
    assert gap.loc["accuracy", "low"] <= 0
    assert gap.loc["macro_average_precision", "difference"] < 0.05


@pytest.mark.parametrize("kept", ["sequences", "domains", "nodes edges", "terms", "vectors"])
def test_any_one_kind_of_evidence_is_enough(kept):
    tables = small_tables()
    ids = tables["proteins"]["accession"]
    noisy = np.eye(4)[np.arange(240) // 4 % 4] + np.random.default_rng(0).normal(0, 0.3, (240, 4))
    tables["vectors"] = pd.DataFrame({"accession": ids, "vector": list(noisy.astype("f4"))})
    names = ["proteins", "scheme", "labels", *kept.split()]
    study = Study.from_tables("one", Info("One"), **{name: tables[name] for name in names})
    assert accuracy(study, "fusion")["low"] > accuracy(study, "prior")["high"]
    calls = Fusion().predict(study, Evidence(study, ids[220:]))
    assert (calls.probability.argmax(1) == np.arange(220, 240) // 4 % 4).mean() >= 0.6


def test_an_answer_does_not_depend_on_its_batch(study):
    queries = [Query("", q.sequence[3:]) for q in Evidence(study, study.benchmark[:3]).queries()]
    queries += [Query(domains=("IPR000011",)), Query()]
    together = Fusion().predict(study, Evidence.of_queries(study, queries))
    assert together.evidence.tolist() == ["sequence + borrowed"] * 3 + ["domains", "none"]
    for query, expected in zip(queries, together.probability, strict=True):
        [alone] = Fusion().predict(study, Evidence.of_queries(study, [query])).probability
        np.testing.assert_allclose(alone, expected, atol=1e-5)


def test_the_language_model_is_more_evidence_wherever_there_is_a_sequence(study, stand_in):
    [known] = Evidence(study, study.benchmark[:1]).queries()
    queries = [Query("", known.sequence[3:]), Query(domains=known.domains)]
    plain, calls = (
        Fusion(name).predict(study, Evidence.of_queries(study, queries)) for name in ("", stand_in)
    )
    assert calls.evidence.tolist() == plain.evidence.tolist()
    assert set(calls.contributions) == {*plain.contributions, "esm", "esm-whole"}
    for source in ("esm", "esm-whole"):
        assert calls.contributions[source].any(1).tolist() == [True, False]
    np.testing.assert_allclose(calls.probability[1], plain.probability[1], atol=1e-6)


def test_homologues_are_a_reason_only_where_there_are_some(study):
    [known] = Evidence(study, study.benchmark[:1]).sequences
    queries = [Query("", known[3:]), Query("", known[::-1])]
    calls = Fusion().predict(study, Evidence.of_queries(study, queries))
    assert calls.contributions["homologues"].any(1).tolist() == [True, False]


def test_one_label_with_unlabelled_negatives():
    labels = small_tables()["labels"].query("label == 'label 0'")
    benchmark = small_study().table("benchmark")
    study = small_study(labels=labels, scheme=labels[["label"]][:1], benchmark=benchmark)
    assert accuracy(study, "fusion")["value"] > 0.9


def test_too_few_proteins_are_refused():
    with pytest.raises(InputError, match="fusion needs 20"):
        runs.run(small_study(labels=small_tables()["labels"][:18]))


def test_a_new_sequence_is_embedded_once_for_both_experts(study, stand_in, monkeypatch):
    own, asked, embed = study.table("sequences")["sequence"][0], [], esm.embed
    Fusion(stand_in).predict(study, Evidence.of_queries(study, [Query()]))
    monkeypatch.setattr(esm, "embed", lambda some, name: asked.extend(some) or embed(some, name))
    with sharing():
        Fusion(stand_in).predict(study, Evidence.of_queries(study, [Query("", own[3:])]))
    assert asked == [own[3:]]
