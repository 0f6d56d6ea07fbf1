import numpy as np
import pytest

from protlens.evaluation import runs
from protlens.formats.queries import read_text
from protlens.prediction.explanation import explain
from protlens.prediction.predictor import Predictor, prepare
from protlens.prediction.proteome import proteome
from protlens.store import database, studies
from protlens.store.artifacts import stored_only
from tests.synthetic import small_study, small_tables

SEQUENCES = small_tables()["sequences"]["sequence"]


@pytest.fixture
def study(bundled_home):
    """Trained once for the module, in a home of its own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PROTLENS_HOME", str(bundled_home.with_name("predictor-home")))
        with database.exclusive("setup"):
            if not studies.load("small"):
                studies.save(small_study())
        prepare(studies.load("small"))
        yield studies.load("small")


def ask(study, text):
    with stored_only():
        return list(Predictor(study).predict(read_text(text)))


def test_a_training_protein_gets_its_out_of_fold_call_however_it_is_given(study):
    expected = runs.calls(study, "fusion").probability[1]
    for text in ("Q00001", "gene1", f">mine\n{SEQUENCES[1].lower()}*", "Q00001 IPR000031"):
        [answer] = ask(study, text)
        assert answer.out_of_fold and answer.known == ["label 0", "label 1"]
        np.testing.assert_array_equal(answer.probability, expected)


def test_a_new_sequence_borrows_from_a_homologue_and_says_so(study):
    [answer] = ask(study, f">x OS=Danio rerio OX=7955\n{SEQUENCES[8][2:]}")
    assert (answer.labels, answer.donor, answer.known) == (["label 2"], "Q00008", [])
    assert "another species (Danio rerio)" in answer.notes[0]
    assert "Gene8 (Q00008), 100% identical" in answer.notes[1]
    [why] = explain(study, Predictor(study).method, [answer])
    assert why.homologues["accession"][0] == "Q00008"
    assert why.contributions.index.tolist() == [
        "sequence",
        "topology",
        "sorting",
        "homologues",
        "borrowed",
    ]
    assert why.contributions["label 2"].sum() > 0
    assert why.domains["borrowed"].all() and len(why.neighbours)


def test_a_fragment_says_so_and_states_no_confidence(study):
    whole = SEQUENCES[8]
    third = whole[: len(whole) // 3]
    piece, most, longer = ask(
        study, f">a\n{third}\n>b\n{whole[10:]}\n>c\n{whole}{SEQUENCES[41] * 3}"
    )
    assert piece.labels and (piece.confidence, piece.reliability) == ("unmeasured", None)
    assert piece.notes[0].startswith(
        "Looks like a fragment or short isoform: 33% of Gene8 (Q00008)"
    )
    assert "fragment" not in " ".join(most.notes + longer.notes) and most.reliability


def test_unseen_domains_are_reported_and_change_nothing(study):
    [[sparse], [full]] = ask(study, "IPR000011"), ask(study, "IPR000011 IPR777777 IPR777778")
    assert sparse.labels == ["label 1"]
    np.testing.assert_array_equal(sparse.probability, full.probability)
    assert "never saw are ignored: IPR777777, IPR777778" in full.notes[0]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Nonesuch", "No such id"),
        ("IPR777777", "never saw"),
        (">x\n" + "ACGT" * 20, "nucleotide"),
        (">x\nMKVL", "Too short"),
        (">x\n" + "LE" * 30, "few amino acids"),
        (">x\nthe quick brown fox jumps over a lazy dog", "words, not a protein"),
        (">x\nthis is a sentence that a visitor might paste in its place", "words, not a protein"),
        (">x\nthisisasentencethatavisitormightpasteinplaceofaprotein", "Not a protein"),
        (">genes\nEGFR BRAF KRAS MYC PTEN CTNNB1 APC SMAD4", "words, not a protein"),
    ],
)
def test_without_usable_evidence_there_is_a_reason_and_no_label(study, text, reason):
    [answer] = ask(study, text)
    assert (answer.labels, answer.probability, answer.confidence) == ([], None, "none")
    assert reason in " ".join(answer.notes)


def test_the_proteome_is_in_sql_and_out_of_fold_where_it_was_trained_on(study):
    proteome(study)
    rows = database.query("FROM predictions ORDER BY accession, label")
    assert len(rows) == 240 * 4 and rows["out_of_fold"].sum() == 220 * 4
    expected = runs.calls(study, "fusion").probability.ravel()
    np.testing.assert_array_equal(rows["probability"][: 220 * 4], expected)


def test_a_papers_method_answers_a_bare_sequence_through_a_homologue(study):
    predictor = Predictor(study, "rakel-forest:trees=10,features=domain-onehot")
    [answer] = predictor.predict(read_text(f">x\n{SEQUENCES[8][2:]}"))
    assert (answer.evidence, answer.confidence) == ("borrowed", "unmeasured")
    assert "label 2" in answer.labels
