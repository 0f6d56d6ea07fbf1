"""Writing a study or its report out, whole or not at all."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from protlens.errors import InputError
from protlens.formats import files, writing
from protlens.formats.opening import text_of
from protlens.importing import archive, meka
from protlens.importing.report import PROBLEMS, Report
from protlens.study import Study


def check_report_path(path: Path) -> None:
    """Only an earlier list of problems may be overwritten by a new one."""
    writing.check(path)
    if not path.is_file() or not path.stat().st_size:
        return
    with suppress(InputError), text_of(path, 1000) as text:
        if re.findall(r"\w+", text.first.text)[: len(PROBLEMS)] == PROBLEMS:
            return
    raise InputError(f"{path} exists, and is no earlier report. Choose another file.")


def write_problems(report: Report, path: Path) -> None:
    """Write every row that was not used, with the reason."""
    with writing.table(path) as write:
        write(report.problems)


def export(
    study: Study, path: Path, features: Sequence[str] = (), seed: int = 0, replace: bool = False
) -> None:
    """ARFF if the name ends in ``.arff``, otherwise the archive."""
    as_arff = path.suffix.lower() == ".arff"
    if features and not as_arff:
        raise InputError("--features applies to ARFF only. End the file's name in .arff.")
    if as_arff and study.has_ontology:
        raise InputError("An ontology's terms are too many for ARFF. End the file's name in .zip.")
    if path.exists() and not replace:
        raise InputError(f"{path} exists. Choose another file, or pass --replace.")
    with files.whole(path) as draft, draft.open("wb") as stream:
        if as_arff:
            stream.writelines(meka.pieces(study, features, seed))
        else:
            archive.write(study, stream)
