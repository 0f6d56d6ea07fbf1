import pytest

from protlens.errors import InputError
from tests.formats.reading import pairs, read

AB = {("p", "a"), ("p", "b"), ("q", "b"), ("r", "a")}


@pytest.mark.parametrize(
    "content",
    [
        "id,a,b\np,1,1\nq,0,1\nr,1,0",
        "strain_tag,a,b\np,1.0,1.0\nq,0.0,1.0\nr,1.0,0.0",
        "id,a,b\np,1E+00,1\nq,0.00,1\nr,1,-1",
        "A title\n#id\tlabel\np\ta;b\nq\tb\nr\ta",
        "id,a,b\np,TRUE,yes\nq,False,Yes\nr,true,NO",
        "id,a,b\np,x,x\nq,,x\nr,X,",
        "a,b,accession\n1,1,p\n0,1,q\n1,0,r",
        ",id,a,b\n0,p,1,1\n1,q,0,1\n2,r,1,0",
        ",a,b\np,1,1\nq,0,1\nr,1,0",
        '"a" "b"\n"p" 1 1\n"q" 0 1\n"r" 1 0',
        "id,note,a,b\np,seen twice,1,1\nq,,0,1\nr,odd,1,0",
        "p,a\np,b\nq,b\nr,a",
        "p a\np b\nq b\nr a",
        "label,protein\na,p\nb,p\nb,q\na,r",
        "gene,Accession,Category\nG1,p,a\nG1,p,b\nG2,q,b\nG3,r,a",
        "id,label,value\np,a,1\np,b,1\nq,a,0\nq,b,1\nr,a,1",
        "id,labels\np,a;b\nq,b;\nr,a",
        "id,labels\np,a | b\nq,b\nr,a",
        'id,labels\np,"a,b"\nq,b\nr,a',
        "id\tlabels\np\ta, b\nq\tb\nr\ta",
        "id;labels\np;a,b\nq;b\nr;a",
        "id,labels\np,a,b\nq,b\nr,a",
        "id\tlabels\np\t['a', 'b']\nq\t['b']\nr\t['a']\ns\t[]",
        "id,label1,label2\np,a,b\nq,b,NA\nr,a,",
        "p,a,b\nq,b\nr,a",
        "Made by,somebody\nDate,today\n\nid,label\np,a\np,b\nq,b\nr,a",
        "#id\tlabel\np\ta;b\nq\tb\nr\ta",
    ],
)
def test_layouts(content):
    assert pairs(read("labels", content), "labels", "label") == AB


def test_commas_within_a_name_stay():
    names = [
        "Cell rescue, defense and virulence",
        "Protein fate (folding, modification)",
        "1,2-diol",
    ]
    content = "id\tlabel\n" + "".join(f"g{i}\t{name}\n" for i, name in enumerate(names))
    assert set(read("labels", content).tables["labels"]["label"]) == set(names)
    both = read("labels", f"{content}g9\t{names[0]}, {names[1]}\n")
    assert pairs(both, "labels", "label") >= {("g9", names[0]), ("g9", names[1])}


def test_a_given_separator_decides():
    content = "id\tlabel\np\ta/b;c\n"
    assert set(read("labels", content, separator="/").tables["labels"]["label"]) == {"a", "b;c"}
    assert set(read("labels", content, separator="").tables["labels"]["label"]) == {"a/b;c"}


def test_unclear_columns_are_not_guessed():
    content = "id,function,location\np,a,u\nq,b,v\n"
    with pytest.raises(InputError, match=r"function, location.*--label-column"):
        read("labels", content)
    assert pairs(read("labels", content, columns=["Location"]), "labels", "label") == {
        ("p", "u"),
        ("q", "v"),
    }
    with pytest.raises(InputError, match="no column called 'kind'"):
        read("labels", content, columns=["kind"])


def test_a_stray_value_among_flags_names_its_line():
    with pytest.raises(InputError, match="line 4: '2' under 'b' is not 0 or 1"):
        read("labels", "id,a,b\np,1,0\nq,0,1\nr,1,2\ns,0,1\n")


def test_all_zeros_mean_no_label_and_a_gap_means_unknown():
    found = read("labels", "id,a,b\np,1,0\nq,0,0\nr,1,\ns,0,1\n")
    assert pairs(found, "labels", "label") == {("p", "a"), ("q", ""), ("s", "b")}
    assert [(problem.line, problem.id) for problem in found.problems] == [(4, "r")]


def test_one_flag_is_two_classes():
    found = read("labels", "id,essential\np,1\nq,0\n")
    assert pairs(found, "labels", "label") == {("p", "essential"), ("q", "not essential")}


def test_a_sequence_column_is_evidence():
    found = read("labels", "sequence,id,label\nmkle*,p,a\n")
    assert pairs(found, "sequences", "sequence") == {("p", "MKLE")}
    assert pairs(found, "labels", "label") == {("p", "a")}


def test_labels_added_to_a_uniprot_table():
    found = read("labels", "Entry\tEntry Name\tInterPro\tMy sorting\nP12345\tA_B\tIPR000001;\tx\n")
    assert pairs(found, "labels", "label") == {("P12345", "x")}
    assert pairs(found, "domains", "domain") == {("P12345", "IPR000001")}


def test_flags_that_are_named_like_uniprots_columns_or_like_a_split():
    header = "Entry,Sequence,Transmembrane,Soluble,is_test"
    found = read("labels", f"{header}\np,ML,1,0,1\nq,ML,0,1,0\n")
    assert pairs(found, "labels", "label") == {("p", "Transmembrane"), ("q", "Soluble")}


def test_the_papers_table(shared):
    found = read("labels", (shared / "reference/impt/label.csv").read_bytes())
    assert found.tables["labels"]["id"].nunique() == 2729
    assert found.scheme[:2] == ["multipass membrane protein", "lipid-anchor"]
