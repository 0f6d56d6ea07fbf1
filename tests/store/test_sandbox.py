import http.server
import subprocess
import sys
import threading
from dataclasses import replace

import pytest

from protlens.errors import InputError
from protlens.store import database, sandbox


def tsv(query, **limits):
    output, cut = sandbox.tsv(query, replace(sandbox.OWNER, **limits))
    return output.decode(), cut


def test_a_result_comes_back_with_its_types(study):
    result, cut = sandbox.table("SELECT accession, length FROM proteins ORDER BY 1")
    sequences = study.table("sequences")
    assert result["accession"].to_pylist() == sequences["accession"].tolist()
    assert result["length"].to_pylist() == sequences["sequence"].str.len().tolist()
    assert not cut


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("select 'é' as a, null as a, -1.5 as n;  -- done", "a\ta\tn\né\t\t-1.5\n"),
        ("SELECT '=1+1' AS \"=h\", '-' AS s, '-2' AS n", "'=h\ts\tn\n'=1+1\t-\t-2\n"),
        ("SELECT e'a\\tb' AS t, [1, 2] AS l", 't\tl\n"a\tb"\t[1, 2]\n'),
        ("PIVOT (SELECT 'x' AS k) ON k USING count(*)", "x\n1\n"),
        ("SELECT 1 AS n WHERE false", "n\n"),
        (f"SELECT 1 AS n -- {'long' * 50_000}", "n\n1\n"),
    ],
    ids=["names", "formulas", "tabs", "pivot", "no rows", "long"],
)
def test_tsv(query, expected):
    assert tsv(query) == (expected, False)


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM data.labels",
        "WITH gone AS (DELETE FROM data.labels RETURNING *) SELECT count(*) FROM gone",
        "SELECT 1; DROP VIEW labels",
        "EXPLAIN ANALYZE COPY labels TO '{folder}/out.csv'",
        "EXPLAIN ANALYZE COPY labels TO '{database}' (USE_TMP_FILE false)",
        "SET enable_external_access = true",
        "ATTACH '{folder}/out.csv'",
        "FROM read_text('{folder}/notes.txt')",
        "FROM glob('{folder}/*')",
        "SELECT content FROM read_blob('{database}')",
    ],
)
def test_a_query_can_neither_write_nor_read_files(study, tmp_path, query):
    (tmp_path / "notes.txt").write_text("private")
    before = database.path().read_bytes()
    with pytest.raises(InputError, match=r"read-only|cannot use files"):
        tsv(query.format(folder=tmp_path, database=database.path()))
    assert database.path().read_bytes() == before
    assert not (tmp_path / "out.csv").exists()


def test_a_query_cannot_reach_the_network():
    asked = []

    class Server(http.server.ThreadingHTTPServer):
        def verify_request(self, request, client_address):
            asked.append(client_address)
            return False

    with Server(("127.0.0.1", 0), http.server.BaseHTTPRequestHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        for query in (f"FROM read_csv('{url}/a.csv')", f"INSTALL spatial FROM '{url}'"):
            with pytest.raises(InputError):
                tsv(query)
        server.shutdown()
    assert asked == []


def test_the_limit_on_time():
    with pytest.raises(InputError, match=r"stopped after 0\.2 s"):
        tsv("SELECT count(*) FROM range(100000000000000)", seconds=0.2)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT length(repeat('x', 2000000000))",
        "SELECT len(list(range)) FROM range(1000000000)",
        "SELECT repeat('x', 10000) FROM range(10000)",
    ],
)
def test_the_limit_on_memory(query):
    with pytest.raises(InputError, match="more than 300 MB"):
        tsv(query, megabytes=300)


def test_the_limit_on_rows_is_never_silent():
    assert tsv("FROM range(2)", rows=2) == ("range\n0\n1\n", False)
    assert tsv("FROM range(100000000000000)", rows=2) == ("range\n0\n1\n", True)
    result, cut = sandbox.table("FROM range(100000000000000)", sandbox.Limits(rows=2))
    assert (len(result), cut) == (2, True)


@pytest.mark.parametrize(("query", "cause"), [("FROM protein", "proteins"), ("-- ", "empty")])
def test_a_mistake_is_explained(query, cause):
    with pytest.raises(InputError, match=cause):
        tsv(query)


def test_the_command_stores_the_bundled_studies_and_then_needs_no_pandas(bundled_home):
    def command(*arguments, flags=()):
        code = "from protlens.cli import main; main()"
        line = [sys.executable, *flags, "-c", code, "sql", *arguments]
        return subprocess.run(line, capture_output=True, text=True)

    query = "SELECT count(*) AS n FROM proteins WHERE study = 'mouse-function'"
    assert command(query).stdout == "n\n16557\n"
    again = command(f"-- a comment\n{query}", flags=["-X", "importtime"])
    assert again.stdout == "n\n16557\n"
    assert "pandas" not in again.stderr
    cut = command("FROM labels", "--rows", "5")
    assert (cut.returncode, cut.stdout) == (1, "")
    assert "--rows" in cut.stderr
