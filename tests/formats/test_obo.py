import pandas as pd
import pytest

from protlens.errors import InputError
from protlens.formats import obo
from protlens.sources import bundled
from protlens.studies import funcat
from tests.formats.reading import file

OBO = """format-version: 1.2
data-version: releases/2031-01-01

[Term]
id: GO:7000001
namespace: biological_process
alt_id: GO:7000009
def: "Like is_a: GO:0000001, but new." []
is_a: GO:0006412 ! translation
relationship: part_of GO:7000002 {source="x"} ! a process
relationship: regulates GO:0007165 ! signal transduction

[Term]
id: GO:7000002
namespace: biological_process

[Term]
id: GO:7000003
namespace: molecular_function
relationship: part_of GO:7000002 ! another aspect

[Term]
id: GO:7000004
is_obsolete: true
replaced_by: GO:7000001
consider: GO:7000002

[Typedef]
id: negatively_regulates
is_a: regulates
"""


def test_only_descent_within_an_aspect_and_changed_ids_are_read():
    release, relations, terms, obsolete = obo.read(file(OBO.replace("\n", "\r\n")))
    assert terms["aspect"].tolist() == ["BP", "BP", "MF"] and obsolete == ["GO:7000004"]
    assert release == "2031-01-01"
    assert relations.to_numpy().tolist() == [
        ["GO:7000009", "alt_id_of", "GO:7000001"],
        ["GO:7000001", "is_a", "GO:0006412"],
        ["GO:7000001", "part_of", "GO:7000002"],
        ["GO:7000004", "replaced_by", "GO:7000001"],
    ]


@pytest.mark.parametrize("content", ["", "a,b\n", "[Term]\nid: HP:0000002\n"])
def test_another_file_is_refused(content):
    with pytest.raises(InputError, match="no OBO ontology"):
        obo.read(file(content))


@pytest.mark.parametrize(("year", "release"), [("", "2021-12-15"), ("_2026", funcat.RELEASE)])
def test_the_bundled_ontologies_are_their_releases(shared, year, release):
    ontology = obo.read(shared / "starter" / f"go-basic{year}.obo.gz")
    ours, theirs = (
        rows.sort_values(list(rows), ignore_index=True)
        for rows in (bundled.read(f"go_relations{year}"), ontology.relations)
    )
    pd.testing.assert_frame_equal(ours, theirs)
    assert ontology.release == release
