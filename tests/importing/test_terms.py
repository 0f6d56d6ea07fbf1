"""Importing a study whose labels are an ontology's terms."""

import pytest

import protlens
from protlens.importing import archive
from protlens.store import studies
from tests.synthetic import go_id, small_obo, small_tables, term_labels

LABELS = term_labels()
LISTS = LABELS.groupby("accession")["label"].agg(list)


def gaf(rows):
    return "!gaf-version: 2.2\n" + "".join(
        f"DB\t{one}\tG{one}\tenables\t{term}\tREF:1\tIDA\t\tF\t\t\tprotein\ttaxon:1\t20200101\tDB\n"
        for one, term in rows
    )


def name_of(term):
    return f"Term {term[5]} {int(term[6:])}"


LAYOUTS = {
    "gaf": gaf(LABELS.to_numpy()),
    "pairs": LABELS.to_csv(index=False),
    "no header": LABELS.assign(aspect="F").to_csv(sep="\t", index=False, header=False),
    "lists": "A title\n\nprotein;terms\n"
    + "".join(f"{k};{','.join(v)}\n" for k, v in LISTS.items()),
    "a column an aspect": LABELS.pivot_table("label", "accession", LABELS["label"].str[5], ";".join)
    .add_prefix("aspect ")
    .to_csv(),
    "lower case": LABELS.assign(label=LABELS["label"].str.lower()).to_csv(index=False),
    "with names": LABELS.assign(label="a name [" + LABELS["label"] + "]").to_csv(index=False),
    "by name": LABELS.assign(label=LABELS["label"].map(name_of)).to_csv(index=False),
}


@pytest.fixture
def load(tmp_path):
    def imported(text, **options):
        (tmp_path / "go.obo").write_text(small_obo())
        (tmp_path / "labels.txt").write_text(text)
        options = {
            "sequences": small_tables()["sequences"],
            "ontology": tmp_path / "go.obo",
        } | options
        return protlens.import_study("mine", tmp_path / "labels.txt", **options), studies.load(
            "mine"
        )

    return imported


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_terms(load, layout):
    _, study = load(LAYOUTS[layout])
    assert study.has_ontology and not study.has("terms")
    assert study.table("labels").to_numpy().tolist() == sorted(LABELS.to_numpy().tolist())
    assert study.has("codes") == (layout == "gaf")


def test_former_ids_resolve_and_the_rest_are_reported(load):
    odd = [go_id(1, 107), "GO:9099998", "GO:9099999", "GO:9999999", go_id(2, 0)]
    unused, study = load(gaf([*LABELS.to_numpy(), *(("Q00239", term) for term in odd)]))
    own = study.table("labels").query("accession == 'Q00239'")["label"].tolist()
    assert own == [go_id(0, 3), go_id(1, 7)]
    assert [reason.split(" is ")[1][:8] for reason in unused["reason"]] == [
        "obsolete",
        "not in t",
        "a root, ",
    ]
    assert "GO:9099999" in unused.attrs["report"] and "2 alternative" in unused.attrs["report"]


def test_the_taxa_are_kept_and_an_archive_holds_it_all(load, tmp_path):
    rows = small_tables()["sequences"].to_numpy()
    fasta = "".join(f">{one} OX={9606 + at % 2}\n{chain}\n" for at, (one, chain) in enumerate(rows))
    (tmp_path / "p.fasta").write_text(fasta)
    _, study = load(LAYOUTS["gaf"], sequences=tmp_path / "p.fasta")
    assert study.table("taxa")["taxon"].value_counts().tolist() == [120, 120]
    (tmp_path / "a.zip").write_bytes(archive.content(study))
    assert archive.read("copy", tmp_path / "a.zip").digests == study.digests
    called = protlens.predict("mine", tmp_path / "p.fasta")
    assert called["molecular_function"][:220].str.contains("GO:900").all()


def test_rare_terms_cannot_be_dropped(load):
    with pytest.raises(protlens.InputError, match="count towards their ancestors"):
        load(LAYOUTS["pairs"], min_examples=5)
