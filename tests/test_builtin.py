import socket
from pathlib import Path

import pandas as pd
import pytest

from protlens import catalog
from protlens.errors import DownloadError, InputError
from protlens.sources import impt
from protlens.store import studies


def test_mouse_labels_equal_the_expected_ones(bundled_home):
    study = catalog.open_study("mouse-function")
    file = Path(__file__).parent / "data" / "mouse_funcat_expected.tsv.gz"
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
    with pytest.raises(InputError, match="mouse-function, human-membrane, impt, small"):
        catalog.open_study("mouse")
