import duckdb
import pytest

from protlens.errors import InputError
from protlens.store import database, reports, snapshot


def test_a_snapshot_has_the_views_and_their_comments(study, tmp_path):
    file = tmp_path / "it's a copy.duckdb"
    snapshot.write(file)
    with duckdb.connect(file, read_only=True) as copy:
        for view in reports.schema()["view"].unique():
            assert copy.sql(f"FROM {view}").shape == database.query(f"FROM {view}").shape
        commented = "FROM duckdb_columns() WHERE schema_name = 'main' AND comment IS NOT NULL"
        assert len(copy.sql(commented)) == len(reports.schema())


def test_a_snapshot_overwrites_nothing_unasked(study, tmp_path):
    (file := tmp_path / "notes").write_text("mine")
    with pytest.raises(InputError, match="--replace"):
        snapshot.write(file)
    with pytest.raises(InputError, match="database itself"):
        snapshot.write(database.path(), replace=True)
    with pytest.raises(InputError, match="Cannot write"):
        snapshot.write(tmp_path / "absent" / "copy.duckdb")
    assert file.read_text() == "mine"
    snapshot.write(file, replace=True)
    assert file.stat().st_size > 10_000
