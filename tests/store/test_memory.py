import mmap
import tempfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from protlens.homology.search import Index, study_index
from protlens.store import memory

VALUES = np.arange(300_000).reshape(500, 600)


@pytest.fixture(autouse=True)
def public(monkeypatch):
    monkeypatch.setenv("PROTLENS_PUBLIC", "1")
    monkeypatch.setattr(memory, "_WORTH_A_FILE", 1)


@pytest.mark.parametrize("array", [VALUES, VALUES.T, VALUES[::2, ::3], VALUES % 3 == 0])
def test_an_array_is_the_same_and_in_a_file(array):
    mapped = memory.paged(array)
    assert isinstance(mapped.base, mmap.mmap)
    np.testing.assert_array_equal(mapped, array, strict=True)


def test_a_table_is_the_same_and_its_text_takes_no_memory():
    text = pd.array(["α" * 1000, None, ""] * 1000, "str")
    frame = pd.DataFrame({"text": text, "number": 1.5, "kind": pd.Categorical(["a"] * 3000)})
    frame = frame.set_axis(np.arange(3000)[::-1])
    before = pa.total_allocated_bytes()
    mapped = memory.paged(frame)
    pd.testing.assert_frame_equal(mapped, frame)
    assert pa.total_allocated_bytes() - before < 100_000
    assert pa.array(mapped["text"]).buffers()[2].address != pa.array(text).buffers()[2].address
    for other in (frame[:0], frame[["number"]], frame.set_axis(range(3), axis=1)):
        pd.testing.assert_frame_equal(memory.paged(other), other)


def test_a_mapped_index_finds_the_same(study):
    sequences = study.table("sequences")["sequence"].tolist()
    found = (index.search(sequences[:20]) for index in (study_index(study), Index(sequences)))
    pd.testing.assert_frame_equal(*found)


def test_nothing_is_mapped_for_the_owner_or_without_a_folder(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    assert memory.paged(VALUES) is VALUES
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("PROTLENS_PUBLIC", "0")
    assert memory.paged(VALUES) is VALUES
