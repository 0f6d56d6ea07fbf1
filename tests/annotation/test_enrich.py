import io

import numpy as np
import pandas as pd
import pytest
from goatools.go_enrichment import GOEnrichmentStudy
from goatools.obo_parser import GODag
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.sparse import csr_array

import protlens
from protlens.annotation import enrichment, network
from protlens.formats import obo
from protlens.identifiers.species import HUMAN
from protlens.ontology.graph import Ontology
from tests.synthetic import small_obo

INTERFERON = "STAT1 STAT2 IRF9 ISG15 MX1 MX2 OAS1 OAS2 OAS3 IFIT1 IFIT2 IFIT3 RSAD2 BST2".split()  # noqa: SIM905


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.integers(1, 3000), st.floats(0, 1), st.integers(0, 99))
def test_the_tail_and_the_correction_are_scipys(total, share, seed):
    random, drawn = np.random.default_rng(seed), int(share * total)
    members = random.integers(1, total + 1, 20)
    hits = random.integers(np.maximum(drawn + members - total, 0), np.minimum(members, drawn) + 1)
    p = enrichment.upper_tail(hits, members, drawn, total)
    assert p == pytest.approx(
        stats.hypergeom.sf(hits - 1, total, members, drawn), rel=1e-8, abs=1e-290
    )
    assert enrichment.benjamini_hochberg(p) == pytest.approx(stats.false_discovery_control(p))


def test_the_results_are_goatools(tmp_path):
    (tmp_path / "go.obo").write_text(small_obo())
    file = obo.read(io.BytesIO(small_obo().encode()))
    ontology, random = Ontology(file.terms, file.relations), np.random.default_rng(0)
    direct = random.random((300, len(ontology))) < 0.05
    direct[:20, 7] = True
    known, genes = ontology.propagated(csr_array(direct)), [f"g{n}" for n in range(300)]
    sets = enrichment.GeneSets(pd.Index(genes), file.terms.assign(source="GO"), known, ontology)
    ours = enrichment.enriched(sets, genes[:30] * 2, genes[30:200], every=True).set_index("term")
    held = {g: set(ontology.ids[row]) for g, row in zip(genes[:200], known.toarray(), strict=False)}
    theirs = GOEnrichmentStudy(
        genes[:200],
        held,
        GODag(str(tmp_path / "go.obo"), prt=None),
        False,
        methods=["fdr_bh"],
        alternative="greater",
        log=None,
    ).run_study(genes[:30], prt=None)
    expected = {r.GO: (r.p_uncorrected, r.p_fdr_bh) for r in theirs if r.study_count}
    assert set(ours.index) == set(expected) and ours["p"].is_monotonic_increasing
    for term, both in expected.items():
        assert ours.loc[term, ["p", "fdr"]].tolist() == pytest.approx(both)


def test_a_list_shows_what_it_shares_with_each_gene_counted_once():
    rows = protlens.enrich([*INTERFERON, "stat1", "P42224", "no such"])
    assert rows["name"][0] == "Interferon alpha/beta signaling" and rows["list_size"][0] == 14
    assert {"GO BP", "Reactome", "domain"} <= set(rows["source"]) and (rows["fdr"] <= 0.05).all()
    assert "the proteome" in rows.attrs["background"] and rows["similar_terms"].any()
    every = protlens.enrich(INTERFERON, all=True)
    assert (every["fdr"] <= 0.05).sum() > 1.5 * len(rows)
    assert protlens.enrich([gene.capitalize() for gene in INTERFERON])["term"][0] == "R-HSA-909733"


def test_the_background_includes_the_list_and_is_stated():
    rows = protlens.enrich(INTERFERON[:7], background=INTERFERON[7:], all=True)
    assert set(rows["background_size"]) == {14} and "your background" in rows.attrs["background"]
    assert rows["fdr"].min() > 0.05
    with pytest.raises(protlens.InputError, match="names no human gene"):
        protlens.enrich(["no such"])


def test_random_lists_give_nothing():
    sets, random = enrichment.known_sets(HUMAN), np.random.default_rng(0)
    lists = (random.choice(sets.genes, size, replace=False) for size in [20, 300] * 10)
    assert sum(not enrichment.enriched(sets, one.tolist(), None).empty for one in lists) <= 1


def test_the_network_is_that_among_the_hits(known_only):
    rows = protlens.annotate(["STAT1", "STAT2", "HBB", "HBA1", "OR51E2"])
    nodes, links = network.among_hits(rows, HUMAN)
    pairs = {frozenset(nodes["gene"].iloc[pair]) for pair in links}
    assert pairs == {frozenset(["STAT1", "STAT2"]), frozenset(["HBB", "HBA1"])}
    assert np.isfinite(nodes[["x", "y"]]).all(axis=None)
