import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import issparse
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import cross_val_score

from protlens.errors import InputError
from protlens.evidence import Evidence, Query
from protlens.features import network
from protlens.features.domains import domain_embedding
from protlens.features.embedding import Embedding
from protlens.features.representation import NAMES, available, matrix
from protlens.study import Info, Study
from tests.synthetic import small_study, small_tables

SMALL = {"domain_dimensions": 16, "network_dimensions": 16, "term_dimensions": 16}


def with_vectors():
    rng = np.random.default_rng(0)
    vectors = (np.eye(4)[np.arange(240) // 4 % 4] + rng.normal(0, 0.1, (240, 4))).astype("float32")
    accessions = small_tables()["proteins"]["accession"]
    return small_study(vectors=pd.DataFrame({"accession": accessions, "vector": list(vectors)}))


@pytest.mark.parametrize("name", NAMES)
def test_each_representation_carries_the_labels_and_is_zero_for_a_stranger(name):
    study = with_vectors()
    features = matrix(study, Evidence(study, [*study.benchmark, "nobody"]), [name], **SMALL)
    assert issparse(features.values) == (name in ("domain-onehot", "linkage"))
    assert features.values.dtype == np.float32
    assert features.values.shape == (221, len(set(features.columns)))
    [present] = features.present.values()
    assert present[:-1].all() and not present[-1] and abs(features.values[[-1]]).sum() == 0
    labels = np.arange(220) // 4 % 4
    assert cross_val_score(RidgeClassifier(0.1), features.values[:-1], labels, cv=3).mean() > 0.5


def test_a_protein_is_the_mean_of_its_known_domains(study):
    words = Embedding.of(domain_embedding(study, 16))
    queries = [Query(domains=(*words.ids[:2], words.ids[0], "IPR999999")), Query(domains=("new",))]
    features = matrix(study, Evidence.of_queries(study, queries), ["domain-word2vec"], **SMALL)
    np.testing.assert_allclose(features.values[0], words.vectors[:2].mean(axis=0), atol=1e-6)
    assert features.present["domains"].tolist() == [True, False]


def test_the_seed_fixes_domain_vectors_across_processes(study, tmp_path, monkeypatch):
    ours = Embedding.of(domain_embedding(study, 8, 3)).vectors
    monkeypatch.setenv("PROTLENS_HOME", str(tmp_path / "other"))
    script = (
        "from protlens.features.domains import *; from tests.synthetic import small_study;"
        "print(Embedding.of(domain_embedding(small_study(), 8, 3)).vectors.tobytes().hex())"
    )
    theirs = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert theirs.strip() == ours.tobytes().hex()


def test_concatenation_keeps_each_part_and_names_its_source(study):
    evidence, names = Evidence(study, study.benchmark), ["network", "linkage", "domain-onehot"]
    parts = [matrix(study, evidence, [name], **SMALL) for name in names]
    whole = matrix(study, evidence, names, **SMALL)
    expected = np.hstack([parts[0].values, *(part.values.toarray() for part in parts[1:])])
    np.testing.assert_array_equal(whole.values.toarray(), expected)
    assert whole.sources == ["network"] * 256 + ["domains"] * len(parts[2].columns)


def test_linkage_holds_the_edge_weights(study):
    edge = study.table("edges").iloc[0]
    evidence = Evidence.of_queries(study, [Query(node=edge["target"])])
    features = matrix(study, evidence, ["linkage"])
    assert features.values[0, features.columns.index(f"linkage:{edge['source']}")] == edge["weight"]


def test_channels_share_their_nodes():
    rows = [("b", "a", "combined", 0.5), ("c", "b", "combined", 1), ("c", "d", "fusion", 0.25)]
    study = small_study(edges=pd.DataFrame(rows, columns=["source", "target", "channel", "weight"]))
    combined, fusion = network.graph(study), network.graph(study, "fusion")
    assert combined.nodes.tolist() == fusion.nodes.tolist() == list("abcd")
    assert combined.adjacency.toarray()[1].tolist() == [0.5, 0, 1, 0]
    assert fusion.adjacency.sum(axis=1).tolist() == [0, 0, 0.25, 0.25]
    assert network.channels(study) == ["fusion"]
    assert np.isfinite(Embedding.of(network.network_embedding(study, 4)).vectors).all()


def test_terms_that_gave_the_labels_are_never_features():
    from protlens.features.terms import term_embedding

    tables, info = small_tables(), Info("Derived", derived_from=["go"])
    ids = Embedding.of(term_embedding(Study.from_tables("both", info, **tables), 4)).ids
    assert ids.str.startswith("path").all()
    tables["terms"] = tables["terms"].query("kind == 'go'")
    assert "term-word2vec" not in available(Study.from_tables("go", info, **tables))


def test_missing_evidence_and_bad_sizes_get_a_clear_error():
    study = small_study(edges=None, nodes=None)
    evidence = Evidence(study, study.benchmark)
    assert network.graph(study).adjacency.shape == (0, 0)
    with pytest.raises(InputError, match=r"no 'mashup' features.*domain-word2vec"):
        matrix(study, evidence, ["mashup"])
    with pytest.raises(InputError, match="no network"):
        network.network_embedding(study)
    with pytest.raises(InputError, match="dimensions, not 0"):
        matrix(study, evidence, ["domain-word2vec"], domain_dimensions=0)


def test_mixing_the_closed_form_keeps_its_geometry(study):
    stored = Embedding.of(network.network_embedding(study))
    evidence = Evidence.of_queries(study, [Query(node=node) for node in stored.ids])
    leading, values = stored.vectors[:, :16], matrix(study, evidence, ["network"], **SMALL).values
    assert (np.diff(np.linalg.norm(leading, axis=0)) <= 0).all()
    np.testing.assert_allclose(values @ values.T, leading @ leading.T, atol=1e-4)


def test_no_proteins_give_no_rows(study):
    assert matrix(study, Evidence(study, []), ["network", "linkage"]).values.shape == (0, 740)
