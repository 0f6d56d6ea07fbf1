import duckdb
import pytest

from protlens import spreadsheet
from protlens.figures import quick

ODD = """
SELECT sum(1) AS n, 2.5 AS n, [1, 2] AS list, {'a': 1} AS struct, MAP {'k': 1} AS map,
    'x'::BLOB AS blob, INTERVAL 1 DAY AS span, DATE '2020-01-02' AS day, NULL AS nothing,
    true AS truth, '=1+1' AS text, '=x'::ENUM('=x') AS choice, 1e30::HUGEINT AS huge,
    TIME '01:02' AS clock, uuid() AS id, 'nan'::DOUBLE AS nan, NULL::INTEGER AS gap
"""


@pytest.mark.parametrize("kind", quick.KINDS)
def test_a_result_of_any_types_can_be_charted_and_saved(kind):
    with duckdb.connect() as connection:
        frame = quick.frame(connection.sql(ODD).to_arrow_table())
    assert frame.iloc[0, :3].tolist() == [1, 2.5, "[1, 2]"]
    assert ",'=1+1,'=x," in spreadsheet.to_csv(frame)
    assert quick.suggest(frame)[2] == "Bars"
    for x in frame:
        assert quick.chart(frame, kind, x, "n_").to_json()
    for y in quick.numeric(frame):
        assert quick.chart(frame, kind, "text", y).to_json()
