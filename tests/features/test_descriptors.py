import numpy as np
from Bio.SeqUtils.ProtParam import ProteinAnalysis
from Bio.SeqUtils.ProtParamData import kd
from hypothesis import given, settings
from hypothesis import strategies as st

from protlens.features.descriptors import describe, hydropathy

SINGLE_PASS = "MSDEKQRNPTGSHEDKQNSTYEDRK" * 2 + "LLIVALVIGLLFAIVLLIV" + "RKRSEDQNPTGSHEDKQNSTYEDRK"


def test_hydropathy_equals_biopythons_and_finds_the_segment():
    profile, segments = hydropathy(SINGLE_PASS)
    np.testing.assert_allclose(profile[9:-9], ProteinAnalysis(SINGLE_PASS).protein_scale(kd, 19))
    assert segments == [(51, 69)]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text("ACDEFGHIKLMNPQRSTVWYXUBZ", max_size=150))
def test_any_chain_gets_finite_descriptors_whatever_its_batch(sequence):
    alone, together = describe([sequence]), describe([SINGLE_PASS, sequence])
    for name, block in alone.items():
        assert np.isfinite(block).all()
        np.testing.assert_array_equal(block[0], together[name][1])
