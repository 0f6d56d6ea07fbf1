import numpy as np
import pandas as pd
import pytest
from Bio.Align import PairwiseAligner, substitution_matrices
from hypothesis import given, settings
from hypothesis import strategies as st

from protlens.homology import alignment
from protlens.homology.scoring import MARGIN, encode
from protlens.homology.search import Index, study_index
from protlens.sources import bundled
from tests.homology.chains import chain, mutated

ORACLE = PairwiseAligner(
    mode="local",
    substitution_matrix=substitution_matrices.load("BLOSUM62"),
    open_gap_score=-12,
    extend_gap_score=-1,
)


def bits(score):
    return (0.267 * score - np.log(0.041)) / np.log(2)


@pytest.fixture(scope="module")
def targets():
    return [chain(80 + 5 * number, number) for number in range(60)]


def test_hits_agree_with_biopython(targets):
    queries = [mutated(target, 0.35, seed, gaps=3) for seed, target in enumerate(targets)]
    hits = Index(targets).search(queries)
    assert hits["query"].tolist() == hits["target"].tolist() == list(range(60))
    for hit in hits.itertuples():
        best = ORACLE.align(queries[hit.query], targets[hit.target])[0]
        shares = np.ptp(best.coordinates, axis=1) / list(map(len, best.sequences))
        assert hit.score == pytest.approx(bits(best.score), rel=0.01)
        assert hit.identity == pytest.approx(best.counts().identities / best.length, abs=0.03)
        assert [hit.coverage, hit.overlap] == pytest.approx(sorted(shares), abs=0.08)


def test_a_long_insertion_is_bridged(targets):
    query = targets[50][:160] + chain(90, 999) + targets[50][160:]
    [hit] = Index(targets).search([query]).itertuples()
    assert hit.score == pytest.approx(bits(ORACLE.score(query, targets[50])))
    assert (hit.identity, hit.coverage, hit.overlap) == pytest.approx((330 / 420, 1, 1))


def test_hits_come_best_first_whatever_the_batch(targets):
    relatives = [mutated(targets[40], rate, 0) for rate in (0.4, 0.1, 0.3, 0.2)]
    index = Index([*relatives, "", *targets[:30]])
    alone = index.search([targets[40].lower()], top=3)
    assert alone["target"].tolist() == [1, 3, 2]
    together = index.search([*targets * 3, targets[40]], top=3).query("query == 180")
    pd.testing.assert_frame_equal(together.assign(query=0).reset_index(drop=True), alone)


def test_real_proteins_find_their_orthologues_and_shuffled_ones_nothing():
    human = bundled.read("human_proteins")
    mouse = bundled.read("mouse_proteins").drop_duplicates("gene").set_index("gene")["sequence"]
    genes = ["Adrb2", "Cd4", "Tfrc", "Thy1", "Vamp2", "Col1a1", "Lrp1", "Ttn"]
    index = Index(human["sequence"].tolist())
    best = index.search(mouse[genes].tolist(), top=1)
    assert human["gene"][best["target"]].tolist() == [gene.upper() for gene in genes]
    assert (best["coverage"] > [0.95] * 7 + [0.6]).all()  # the titins differ by whole exons
    rng = np.random.default_rng(0)
    shuffled = ["".join(rng.permutation(list(sequence))) for sequence in mouse[::50]]
    assert index.search(shuffled)["query"].nunique() <= 2
    assert index.search(["Q" * 30_000, "X" * 500, "L" * 40, ""]).empty


def test_huge_repeats_find_their_copies():
    repeats = ["Q" * 20_000, "GPP" * 7000]
    hits = Index(repeats * 3).search(repeats, top=2)
    assert (hits["query"] == hits["target"] % 2).all() and set(hits["query"]) == {0, 1}


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.text("ACDWYXUb*é-", max_size=70), max_size=6))
def test_any_text_gives_hits_within_bounds(sequences):
    hits = Index(sequences).search(sequences)
    assert hits["target"].between(0, len(sequences) - 1).all()
    assert hits[["identity", "coverage", "overlap"]].stack().between(0, 1).all()


def test_a_study_is_indexed_by_the_rows_of_its_sequences(study):
    hit = study_index(study).search([study.table("sequences")["sequence"][17]]).iloc[0]
    assert (hit["target"], hit["identity"], hit["coverage"]) == (17, 1, 1)


@pytest.mark.parametrize("seed", range(20))
def test_the_full_alignment_is_biopythons_best(seed):
    random = np.random.default_rng(seed)
    core, other = ("".join(random.choice(list("ACDEFGHIKLMNPQRSTVWY"), n)) for n in (200, 90))
    pair = [other[:9] + core, core[:100] + other[30 : 31 + 2 * seed] + core[100 + seed % 3 : 190]]
    pair = pair[:: (-1) ** seed]
    best = ORACLE.align(*pair)
    optimal = {
        (one.score, one.counts().identities, one.length, *one.coordinates[:, [0, -1]].ravel())
        for one in best
    }
    assert extended(*pair, best[0].indices[:, 20], alignment.WIDE) in optimal


def extended(query, target, anchor, reach):
    ours, theirs = (encode([one]).codes[MARGIN:-MARGIN] for one in (query, target))
    scratch, (here, there) = alignment.scratch(len(query), len(target)), map(int, anchor)
    return alignment.extend(ours, alignment.profile_of(ours), here, theirs, there, reach, scratch)


@pytest.mark.parametrize("length", [1, 15, 16, 17, 33, 300, 13_000])
def test_an_extension_scores_as_biopython_does_at_any_length(length):
    """The longest passes what 16 bits hold, on both sides of its anchor."""
    query = chain(length, length)
    target = mutated(query[: length // 3], 0.03, 0, gaps=length // 100) + query[length // 3 :]
    anchor = length // 2, len(target) - length + length // 2
    assert extended(query, target, anchor, alignment.NARROW)[0] == ORACLE.score(query, target)
