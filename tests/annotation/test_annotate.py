import csv
import io
import re

import openpyxl
import pandas as pd
import pytest
from Bio.UniProt import GOA
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import protlens
from protlens import catalog
from protlens.annotation import differences, exposure
from protlens.annotation.answers import Annotator
from protlens.cli import cli
from protlens.formats.queries import Record
from protlens.identifiers.species import HUMAN
from protlens.sources import bundled
from protlens.store import studies
from protlens.topology.predictor import TopologyPredictor
from protlens.topology.segments import FAST, Topology
from tests.synthetic import small_study, small_tables

pytestmark = pytest.mark.usefixtures("known_only")
ROWS = [
    ["gene", "padj", "note", "note", "exposure"],
    ["IL6", "1e-05", " two  spaces ", "007", "mine"],
    ["CD4", "0.50", "<script>alert(1)</script>", "=1+1", ""],
    ["PKC", "", 'a "quote", and\na break', "", ""],
    ["", "3", "", "", ""],
    ["IL6", "NA", "", "", ""],
]


@pytest.fixture
def table(tmp_path):
    with (tmp_path / "hits.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows(ROWS)
    return tmp_path / "hits.csv"


def written(table, name):
    result = CliRunner().invoke(cli, ["annotate", str(table), "--out", str(table.with_name(name))])
    assert result.exit_code == 0, result.exception
    return table.with_name(name)


def sequence_of(gene):
    return bundled.read("human_proteins").query("gene == @gene")["sequence"].item()


def test_exposure_joins_topology_with_location():
    rows = protlens.annotate(["IL6", "CD4", "CD59", "TP53", "CANX", "CALR", "KRAS"])
    assert rows["exposure"].tolist() == ["secreted", *["cell surface"] * 2, *["intracellular"] * 4]
    assert rows["residues_outside"].tolist() == pytest.approx([183, 371, 77, 0, 0, 0, 0], abs=3)
    assert "cytokine activity (GO:0005125, IDA" in rows["molecular_function"][0]
    assert rows["membrane_type_evidence"][:2].tolist() == ["pending", "known"]


def test_a_predicted_location_gives_its_own_chance():
    anchored = Topology("S" * 20 + "O" * 100 + "M" * 20 + "I" * 10, "Sec")
    assert exposure.of("A" * 150, anchored, "", {"cell membrane": 0.8}) == (
        "cell surface",
        0.8,
        100,
    )
    assert exposure.of("A" * 150, anchored, "", {"cell membrane": 0.25}) == (
        "intracellular",
        0.75,
        0,
    )


def test_the_table_comes_back_whole(table):
    rows = protlens.annotate(table)
    assert [rows.columns[:5].tolist(), *rows.iloc[:, :5].to_numpy().tolist()] == ROWS
    assert rows["protlens_gene"].tolist() == ["IL6", "CD4", "", "", "IL6"]
    assert rows["protlens_exposure"][0] == "secreted" and "Ambiguous" in rows["protlens_note"][2]


def test_a_dataframe_keeps_its_index_and_types():
    mine = pd.DataFrame({"fold": [1.5, None], "n": [1, 2]}, pd.Index(["Trp53", "Cd4"], name="g"))
    rows = protlens.annotate(mine)
    pd.testing.assert_frame_equal(rows[["fold", "n"]], mine)
    assert rows["organism"].tolist() == ["mouse"] * 2 and rows["accession"].iloc[0] == "P02340"
    assert protlens.annotate(mine, organism="human")["accession"].iloc[1] == "P01730"
    assert protlens.annotate([]).columns[1:].tolist() == rows.columns[2:].tolist()


def test_a_workbook_has_text_as_text_and_numbers_as_numbers(table):
    cells = list(openpyxl.load_workbook(written(table, "out.xlsx")).active.iter_rows())
    assert [cell.value for cell in cells[1][:4]] == ["IL6", 1e-05, " two  spaces ", "007"]
    assert (cells[2][3].value, cells[2][3].data_type) == ("=1+1", "s")


def test_the_report_stands_alone_and_escapes_the_users_text(table):
    page = written(table, "out.html").read_text()
    assert "<script" not in page and "&lt;script&gt;alert(1)" in page
    assert not re.search(r"src=|href=|url\(", page)
    for fact in (protlens.__version__, "2025-10", "hypergeometric", "2 human genes", "2 have no"):
        assert fact in page


def test_gaf_and_gff3_parse(table):
    with written(table, "out.gaf").open() as stream:
        rows = list(GOA.gafiterator(stream))
    assert {row["DB_Object_ID"] for row in rows} == {"P05231", "P01730"}
    assert len({(r["DB_Object_ID"], r["GO_ID"], r["Evidence"]) for r in rows}) == len(rows)
    lines = [line.split("\t") for line in written(table, "out.gff3").read_text().splitlines()]
    whole = [cells[8] for cells in lines if cells[2:3] == ["polypeptide"]]
    assert (
        len(whole) == 3
        and "exposure=cell%20surface" in whole[1]
        and "Ontology_term=GO:" in whole[0]
    )


def test_stored_and_new_predictions_and_what_a_construct_changes(bundled_home):
    annotator = Annotator(
        HUMAN,
        {"membrane_type": catalog.open_study("human-membrane")},
        lambda: TopologyPredictor(FAST),
    )
    wild = sequence_of("CD4")
    records = [Record("IL6"), Record("cut", wild[:390]), Record("V", wild[:99] + "W" + wild[100:])]
    answers = annotator.answer([*records, Record("CD4")])
    rows = answers.table
    assert rows["membrane_type"].tolist() == ["soluble", "soluble", *["single-pass type I"] * 2]
    assert rows["membrane_type_evidence"].tolist() == ["predicted", "predicted", "variant", "known"]
    assert answers.wild_types == ["", "P01730", "P01730", ""]
    assert rows["domains_evidence"][2] == "predicted from CD4 (P01730)"
    assert "topology" in differences.changes(rows.iloc[3], rows.iloc[1])["answer"].tolist()


def test_a_protein_that_is_cut_loose_is_secreted_whatever_its_wild_type_is():
    tables, wild = small_tables(), sequence_of("CD4")
    names = dict(
        zip(
            tables["scheme"]["label"],
            ["cell membrane", "secreted", "cytoplasm", "nucleus"],
            strict=True,
        )
    )
    tables["sequences"].loc[0, "sequence"] = wild
    tables |= {name: tables[name].replace({"label": names}) for name in ("scheme", "labels")}
    studies.save(small_study(**tables))
    annotator = Annotator(
        HUMAN, {"location": studies.load("small")}, lambda: TopologyPredictor(FAST)
    )
    rows = annotator.answer([Record("cut", wild[:390]), Record("tag", wild + "HHHHHH")]).table
    assert rows["location"][0] == "secreted" and rows["location"][1].startswith("cell membrane")
    assert rows["exposure"].tolist() == ["secreted", "cell surface"]


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(1, 380), st.sampled_from("WCH"))
def test_a_substitution_is_named_by_its_place(place, letter):
    wild = sequence_of("TP53")
    expected = [f"{wild[place]}{place + 1}{letter}"] * (wild[place] != letter)
    assert differences.edits(wild, wild[:place] + letter + wild[place + 1 :]) == expected


def test_other_edits_are_named():
    wild = sequence_of("TP53")
    assert differences.edits(wild, wild + "HHHHHH") == ["HHHHHH added at the C terminus"]
    assert differences.edits(wild, wild[:50] + wild[60:300] + "HHHHHH") == [
        "E51_P60del",
        "P301_D393delinsHHHHHH",
    ]
    assert differences.edits(wild, wild[:107] + "WWW" + wild[107:]) == ["Y107_G108insWWW"]


def test_standard_output_is_a_table(table):
    result = CliRunner().invoke(cli, ["annotate", str(table)])
    assert len(pd.read_csv(io.StringIO(result.stdout), sep="\t")) == len(ROWS) - 1
