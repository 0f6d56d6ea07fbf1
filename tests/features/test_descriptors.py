import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protlens.features import cleavage, descriptors
from protlens.features.descriptors import describe
from protlens.features.hydrophobicity import AMINO_ACIDS, encode

LOOP, HELIX = "SDQNPTGSHQNSTYEGSQNP" * 3, "LLIVALVIGLLFAIVLLIV"
ALBUMIN = "MKWVTFISLLFLFSSAYSRGVFRRDAHKSEVAHRFKDLGEENFKALVLIAFAQYLQQ"  # cut after residue 18


def one(sequence, block):
    return describe([sequence])[block][0]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text("ACDEFGHIKLMNPQRSTVWYXUBZ", max_size=150))
def test_any_chain_gets_finite_descriptors_whatever_its_batch(sequence):
    alone, together = describe([sequence]), describe([LOOP + HELIX, sequence])
    for name, block in alone.items():
        assert np.isfinite(block).all()
        np.testing.assert_array_equal(block[0], together[name][1])


def test_a_cleavage_site_scores_as_in_the_manual_of_emboss_sigcleave():
    [score] = cleavage.log_odds(encode("LLVLLLLCETVQANP"), 0, cleavage.SPAN)
    assert score == pytest.approx(13.739, abs=1e-3)


@pytest.mark.parametrize(("sequence", "mature"), [(ALBUMIN, 18), ("M" + LOOP, 0)])
def test_the_mature_chain_starts_after_any_signal_peptide(sequence, mature):
    assert descriptors._signal(encode(sequence))[1] == mature


def test_a_signal_peptide_is_no_segment_of_the_mature_chain():
    mature, whole = one(ALBUMIN[:18] + LOOP, "segments")[[0, descriptors._RANKS]]
    assert whole > mature + 0.3


def test_the_charge_bias_says_which_side_of_the_helix_is_basic():
    inside_after, inside_before = (
        one(LOOP + flanked + LOOP, "helix")[6] for flanked in (HELIX + "RKRK", "RKRK" + HELIX)
    )
    assert inside_after > 3
    assert inside_before < -3


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text("GGGSEP", min_size=6, max_size=6), st.text("CCCVDS", min_size=5, max_size=5))
def test_lipid_anchors_are_the_matches_of_their_patterns(start, end):
    sequence = "M" + start + LOOP + end
    patterns = ["^.G", "^.G[^EDRKHPFYW]..[STAGCN][^P]", "C...$", "C[^DENQ][LIVM].$"]
    patterns += ["(C.C|CC.{0,3})$"]
    expected = [bool(re.search(pattern, sequence)) for pattern in patterns]
    assert one(sequence, "lipidation")[:5].tolist() == expected


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text(AMINO_ACIDS + "NSX", min_size=20, max_size=200))
def test_composition_and_pairs_equal_plain_counts(sequence):
    size, groups = len(sequence), descriptors._GROUPS
    sequons = len(re.findall("(?=N[^P][ST][^P])", sequence))
    shares = np.array([sequons, *map(sequence.count, AMINO_ACIDS)]) / size
    richest = [
        max(sum(map(sequence[i : i + width].count, group)) for i in range(size)) / width
        for group in groups
        for width in (17, 33, 65, 129)
    ]
    expected = [np.log(size), *np.sqrt(shares), *richest]
    np.testing.assert_allclose(one(sequence, "composition"), expected, rtol=1e-5)
    pairs = [
        len(re.findall(f"(?=[{first}].{{{gap}}}[{second}])", sequence))
        for gap in range(4)
        for first in groups
        for second in groups
    ]
    np.testing.assert_allclose(one(sequence, "pairs") ** 2 * size, pairs, atol=1e-3)
