import re
import shutil

import pytest

from tests import revisions


def test_no_artifacts_code_has_changed_without_a_word_on_its_revision():
    changed = " ".join(revisions.changed())
    assert not changed, (
        f"The code behind these has changed: {changed}. If a result can differ, run "
        '`make revisions ARGS="raise KIND..."`; for the rest, `make revisions ARGS="keep all"`.'
    )


@pytest.fixture
def package(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(revisions.ROOT / "protlens", tmp_path / "protlens", ignore=ignored)


def rewrite(file, pattern, replacement):
    text, count = re.subn(pattern, replacement, file.read_text(encoding="utf-8"))
    file.write_text(text, encoding="utf-8")
    return count


@pytest.mark.parametrize(
    ("file", "pattern", "reaches", "spares"),
    [
        (
            "features/hydrophobicity.py",
            r"WINDOW = \d+",
            {"fusion_expert", "protein_map"},
            "homologues",
        ),
        ("features/esm.py", r"_N_TERMINUS = \d+", {"esm_vectors"}, "fusion_expert"),
        (
            "homology/search.py",
            r"_SPARE = \d+",
            {"homologues", "untrained_calls"},
            "domain_embedding",
        ),
        ("models/trees.py", r"_FEW = \d+", {"experiment_fold", "ifs_point"}, "fusion_expert"),
        ("evaluation/bootstrap.py", r"RESAMPLES = \d+", {"run"}, "experiment_fold"),
    ],
)
def test_a_change_is_noticed_in_what_it_reaches(package, file, pattern, reaches, spares):
    assert rewrite(package / file, pattern, r"\g<0>1") == 1
    changed = revisions.changed(package.parent)
    assert reaches <= set(changed) and spares not in changed


def test_moving_a_module_and_rewording_it_change_nothing(package):
    moved = (package / "models" / "ridge.py").rename(package / "selection" / "regression.py")
    assert rewrite(moved, r'(?m)(  # |^ *""")\w', r"\1Reworded ")
    for file in package.rglob("*.py"):
        rewrite(file, r"protlens\.models\.ridge", "protlens.selection.regression")
        rewrite(file, r"protlens\.models import ridge", "protlens.selection import regression")
        rewrite(file, r"\bridge\.(?=fit|whitening|gaussian)", "regression.")
    assert revisions.changed(package.parent) == []
