import socket
from pathlib import Path

import pandas as pd
import pytest

from protlens import catalog
from protlens.errors import DownloadError, InputError
from protlens.evaluation import runs
from protlens.evidence import Evidence
from protlens.sources import impt
from protlens.store import database, edition, studies
from protlens.studies import builtin, proteomes
from protlens.study import Info
from tests.synthetic import small_tables


def test_mouse_labels_equal_the_expected_ones(bundled_home):
    study = catalog.open_study("mouse-function")
    file = Path(__file__).parents[1] / "data" / "mouse_funcat_expected.tsv.gz"
    expected = pd.read_csv(file, sep="\t", dtype=str)
    derived = study.table("labels").merge(study.table("scheme"))
    assert sorted(derived["accession"] + derived["code"]) == sorted(expected.sum(axis=1))
    assert (len(study.label_names), study.truth.any(0).sum()) == (24, 20)
    assert study.table("benchmark")["split"].value_counts().tolist() == [5498, 1374]


def test_impt_is_the_papers_data(bundled_home, shared, monkeypatch):
    monkeypatch.setenv("PROTLENS_MIRROR", str(shared / "reference"))
    study = catalog.open_study("impt")
    assert study.truth.shape == (2729, 6)
    assert pd.Series(study.truth.sum(1)).value_counts().tolist() == [2652, 73, 4]
    assert study.table("domains")["accession"].nunique() == 2722


def test_human_labels_and_evidence_are_carried_to_todays_entries(bundled_home):
    study = catalog.open_study("human-membrane")
    labels = study.table("labels").set_index("accession")["label"]
    assert len(study.table("proteins").dropna(subset="name")) == 20_420 and labels.index.is_unique
    # Amylase was split in three, and the alleles of HLA-A were merged.
    assert labels[["P0DUB6", "P0DTE7", "P0DTE8"]].tolist() == ["soluble"] * 3
    assert "P01892" not in labels and labels["P04439"] == "single-pass type I"
    [amylase] = Evidence(study, ["P0DUB6"]).queries()
    assert amylase.domains and amylase.node == "AMY1A"


def test_impt_keeps_the_sequences_of_2014(shared):
    expected = pd.read_csv(shared / "starter/human_proteins.tsv.gz", sep="\t")
    assert proteomes.human_2014()["sequences"]["sequence"].tolist() == expected["sequence"].tolist()


def test_a_stored_built_in_study_takes_new_data_and_keeps_its_results(monkeypatch):
    tables = small_tables()
    recipe = builtin.Recipe(Info("Built in"), lambda stored: tables)
    monkeypatch.setitem(builtin.RECIPES, "built", recipe)
    runs.run(catalog.open_study("built"), "prior")
    tables["labels"] = tables["labels"][2:]
    monkeypatch.setattr(edition, "current", lambda: "next")
    study = catalog.open_study("built")
    assert len(study.table("labels")) == len(tables["labels"])
    assert database.query("FROM runs")["outdated"].tolist() == [True]
    runs.run(study, "prior")
    assert database.query("FROM runs")["outdated"].tolist() == [False]


def test_offline_impt_says_in_one_line_how_to_get_it(monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setattr(impt, "URL", f"http://127.0.0.1:{closed.getsockname()[1]}/{{name}}")
        with pytest.raises(DownloadError, match=r"^[^\n]*label\.csv[^\n]*PROTLENS_MIRROR[^\n]*$"):
            catalog.open_study("impt")
    assert studies.names() == []


def test_a_mirrored_file_is_checked(tmp_path, monkeypatch):
    (tmp_path / "impt").mkdir()
    (tmp_path / "impt" / "label.csv").write_text("cut short")
    monkeypatch.setenv("PROTLENS_MIRROR", str(tmp_path))
    with pytest.raises(DownloadError, match="checksum"):
        impt.fetch("label.csv")


def test_an_unknown_study_lists_the_known(study):
    with pytest.raises(InputError, match=r"mouse-function, human-membrane, .*, impt, small"):
        catalog.open_study("mouse")
