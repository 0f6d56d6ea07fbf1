"""Predicting and scoring an ontology's terms."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import Ridge

import protlens
from protlens.evaluation import term_runs
from protlens.methods import folds
from protlens.methods.terms import links
from protlens.models import ridge
from protlens.ontology.graph import ontology_of
from protlens.store import database, studies
from tests.synthetic import go_id, split_in_time, term_labels, term_study


def test_the_left_out_score_is_that_of_a_fit_without_the_protein():
    random = np.random.default_rng(0)
    features, labels = random.normal(size=(30, 6)).astype("f4"), random.random((30, 3)) < 0.4
    weights, leverage = ridge.fit_many(features, csr_array(labels), 2.0)
    ours = (features[0] @ weights - leverage[0] * labels[0]) / (1 - leverage[0])
    theirs = Ridge(2.0, fit_intercept=False).fit(features[1:], labels[1:]).predict(features[:1])
    assert ours == pytest.approx(theirs[0], abs=1e-4)


def test_the_nearest_are_the_greatest_products_but_for_its_own():
    random = np.random.default_rng(0)
    rows = random.random((200, 30)) * (random.random((200, 30)) < 0.2)
    found = links.nearest(csr_array(rows), csr_array(rows), np.arange(200)).toarray()
    products = rows @ rows.T * ~np.eye(200, dtype=bool)
    best = -np.sort(-products)[:, :48]
    assert -np.sort(-found)[:, :48] == pytest.approx(best, abs=1e-5)
    assert (found > 0).sum(1).max() == 48


def test_the_time_split_scores_new_aspects_alone_and_never_sees_their_terms():
    labels = term_labels()
    late = split_in_time(labels)
    moved = labels.assign(label=labels["label"].mask(late, go_id(0, 7))).drop_duplicates()
    both = [term_study(labels=one, earlier=labels[~late]) for one in (labels, moved)]
    for study in both:
        studies.save(study, replace=True)
    (scores, scored), (again, _) = (term_runs.held_out(s, "fusion", "time", 0) for s in both)
    assert set(both[0].benchmark[scored[:, 0]]) == set(labels["accession"][late])
    assert not scored[:, 1:].any() and scores.nnz and (scores != again).nnz == 0
    child, parent = ontology_of(both[0]).parents.nonzero()
    inner, dense = ~ontology_of(both[0]).roots[parent], scores.toarray()
    assert (dense[:, child[inner]] <= dense[:, parent[inner]]).all()


@pytest.mark.parametrize("method", ["homologues", "prior"])
def test_a_fold_is_scored_without_its_own_terms(method):
    studies.save(first := term_study())
    held = first.benchmark[folds.assign(first, "random", 0) == 0]
    labels = term_labels()
    moved = labels["label"].mask(labels["accession"].isin(held), go_id(1, 7))
    studies.save(
        second := term_study("second", labels=labels.assign(label=moved).drop_duplicates())
    )
    one, other = (term_runs.held_out(s, method, "random", 0)[0] for s in (first, second))
    rows = first.benchmark.get_indexer(held)
    assert one[rows].nnz and (one[rows] != other[rows]).nnz == 0


def test_evaluate_gives_each_aspect_beside_the_baselines(built_home):
    scores = protlens.evaluate("terms").set_index("metric")
    assert scores.attrs["folds"] == "time"
    fmax = scores.loc["fmax_mf"]
    assert fmax["low"] <= fmax["value"] <= fmax["high"]
    assert fmax["value"] > fmax["term_frequencies"] + 0.15 and fmax["homologues"] > 0.7
    assert {"smin_mf", "aupr_mf", "micro_f1", "macro_f1"} <= set(scores.index)
    assert len(protlens.evaluate("terms", by="label"))
    with pytest.raises(protlens.InputError, match="cannot predict an ontology's terms"):
        protlens.evaluate("terms", method="paper")


def test_known_terms_come_first_and_an_unknown_aspect_is_predicted(built_home):
    # Q00004 is of the second kind, and has no term of function.
    row, lost = protlens.predict("terms", ["Q00004", "nothing"]).to_dict("records")
    assert row["biological_process"].startswith(f"term 1 5 ({go_id(1, 5)}, IDA)")
    assert row["molecular_function"].startswith(f"term 0 4 ({go_id(0, 4)}, predicted 0.")
    assert go_id(0, 1) not in row["labels"] and row["evidence"] == "known + predicted"
    assert (lost["labels"], lost["confidence"]) == ("", "none") and lost["note"]
    rows = protlens.predict("terms", ["Q00004"], format="terms").set_index("term")
    assert rows["reason"][go_id(0, 4)].startswith("homologue Gene")
    assert "partner Gene" in rows["reason"][go_id(0, 4)]
    assert protlens.predict("terms", []).columns.tolist() == list(row)


def test_cafas_format_has_every_score_and_a_new_sequence_gets_its_familys(built_home):
    sequence = studies.load("terms").table("sequences")["sequence"][5][:-3] + "WWW"
    rows = protlens.predict("terms", {"new": sequence}, format="cafa").set_index("term")["score"]
    assert rows.between(0.01, 1).all() and rows[go_id(0, 1)] >= rows[go_id(0, 4)] > 0.5
    known = protlens.predict("terms", ["Q00004"], format="cafa").set_index("term")["score"]
    assert known[go_id(1, 5)] == known[go_id(1, 2)] == 1
    with pytest.raises(protlens.InputError, match="with an ontology"):
        protlens.predict("small", ["Q00004"], format="cafa")


def test_the_views_agree_on_what_is_annotated(built_home):
    rows = database.query(
        """
        SELECT annotated, EXISTS (
            FROM labels l JOIN ontology_ancestors a ON a.study = l.study AND a.term = l.label
            WHERE l.study = 'terms' AND l.accession = p.accession AND a.ancestor = p.label
        ) AS derived FROM predictions p WHERE study = 'terms'
        """
    )
    pd.testing.assert_series_equal(rows["annotated"], rows["derived"], check_names=False)
    assert 0 < rows["annotated"].mean() < 1
