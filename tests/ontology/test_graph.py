import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from protlens.errors import InputError
from protlens.formats import obo
from protlens.methods.terms import links, tallies
from protlens.ontology.graph import Ontology
from tests.synthetic import go_id, small_obo

PAIRS = st.sets(st.tuples(st.integers(0, 11), st.integers(0, 11)).filter(lambda p: p[0] > p[1]))


def made_of(pairs):
    terms = pd.DataFrame({"term": [f"T:{n}" for n in range(12)], "name": "", "aspect": "MF"})
    rows = [(f"T:{child}", "is_a", f"T:{parent}") for child, parent in pairs]
    return Ontology(terms, pd.DataFrame(rows, columns=["term", "relation", "target"], dtype="str"))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(PAIRS, st.integers(0, 99))
def test_ancestors_and_raised_scores_are_those_of_the_graph(pairs, seed):
    ontology, graph = made_of(pairs), nx.DiGraph(list(pairs))
    graph.add_nodes_from(range(12))
    above = np.zeros((12, 12), bool)
    for term in graph:
        above[term, [t for t in {term, *nx.descendants(graph, term)} if graph.out_degree(t)]] = True
    assert (ontology.ancestors.toarray() == above).all()
    scores = np.random.default_rng(seed).random((3, 12), np.float32).round(1) ** 4
    raised = tallies.raised(links.arrays(csr_array(scores)), links.arrays(ontology.ancestors)[:2])
    assert (csr_array(raised[::-1], (3, 12)).toarray() == (scores[..., None] * above).max(1)).all()
    held = ontology.propagated(csr_array(scores > 0.3))
    assert (ontology.propagated(ontology.most_specific(held)) != held).nnz == 0


def test_an_unknown_id_is_no_term_where_none_was_ever_renamed():
    assert made_of([(1, 0)]).numbers(["T:1", "other"]).tolist() == [1, -1]


def test_a_cycle_is_refused():
    with pytest.raises(InputError, match="descends from itself"):
        _ = made_of([(1, 0), (2, 1), (1, 2)]).ancestors


def test_former_ids_resolve_in_any_case_and_others_do_not():
    file = obo.read(io.BytesIO(small_obo().encode()))
    ontology = Ontology(file.terms, file.relations)
    found = ontology.numbers([go_id(0, 3).lower(), go_id(0, 103), "GO:9099998", "GO:9099999", "x"])
    assert found.tolist() == [3, 3, 3, -1, -1]
    assert ontology.aspects == ["MF", "BP", "CC"]
    assert file.terms["definition"][2] == 'The "2"th.'
