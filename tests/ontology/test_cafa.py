import io

import numpy as np
import pandas as pd
import pytest
from cafaeval.evaluation import cafa_eval
from scipy.sparse import csr_array

from protlens.formats import obo
from protlens.methods.terms import links, tallies
from protlens.ontology import cafa
from protlens.ontology.graph import Ontology, only
from tests.synthetic import NAMESPACES, small_obo

FILE = obo.read(io.BytesIO(small_obo().encode()))
ONTOLOGY = Ontology(FILE.terms, FILE.relations)


@pytest.mark.parametrize("seed", range(3))
def test_the_scores_are_cafaevals(tmp_path, seed):
    random, shape = np.random.default_rng(seed), (40, len(ONTOLOGY))
    truth = ONTOLOGY.propagated(csr_array(random.random(shape) < 0.15))
    given = csr_array((random.random(shape) + truth.toarray()) / 2 * (random.random(shape) < 0.2))
    raised = tallies.raised(links.arrays(given), links.arrays(ONTOLOGY.ancestors)[:2])
    scores = csr_array(raised[::-1], shape, dtype=float)
    scores.data = scores.data.round(2)  # so that many lie on a threshold
    information = cafa.accretion(ONTOLOGY, truth)
    (tmp_path / "go.obo").write_text(small_obo())
    (tmp_path / "scores").mkdir()
    for name, values in (("truth", truth.tocoo()), ("scores/ours", scores.tocoo())):
        rows = pd.DataFrame({0: values.row, 1: ONTOLOGY.ids[values.col], 2: values.data})
        rows.to_csv(tmp_path / name, sep="\t", header=False, index=False)
    pd.Series(information, ONTOLOGY.ids).to_csv(tmp_path / "ia", sep="\t", header=False)
    files = (str(tmp_path / name) for name in ("go.obo", "scores", "truth", "ia"))
    theirs = cafa_eval(*files, no_orphans=True)[0].loc["ours"]
    for number, namespace in enumerate(NAMESPACES):
        own, columns = ONTOLOGY.annotated(truth)[:, number], ONTOLOGY.aspect == number
        both = only(truth[own], columns), only(scores[own], columns)
        ours, rows = (
            cafa.summary(cafa.curves(*both, information, np.ones((1, own.sum())))),
            theirs.loc[namespace],
        )
        area = (rows["pr"] * -np.diff(rows["rc"], append=0)).sum()
        assert ours.iloc[0].tolist() == pytest.approx([rows["f"].max(), rows["s_w"].min(), area])


def test_a_term_with_two_parents_is_counted_among_the_proteins_that_have_both():
    direct = np.zeros((7, len(ONTOLOGY)), bool)
    direct[0, 7] = direct[1:3, 3] = direct[1:5, 4] = direct[5:, 5] = True
    information = cafa.accretion(ONTOLOGY, ONTOLOGY.propagated(csr_array(direct)))
    assert information[[0, 1, 7]] == pytest.approx([0, np.log2(8 / 6), np.log2(4 / 2)])
