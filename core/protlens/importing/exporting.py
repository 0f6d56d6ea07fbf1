"""Writing a study or its report out, whole or not at all."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from protlens import spreadsheet
from protlens.errors import InputError
from protlens.importing.report import PROBLEMS, Report
from protlens.study import Study


@contextmanager
def _whole_file(path: Path) -> Iterator[BinaryIO]:
    """A stream that becomes the file only if the block ends well."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a plain file. Give a file's name.")
    try:
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, "draft")
            with draft.open("wb") as stream:
                yield stream
            draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def check_report_path(path: Path) -> None:
    """Only an earlier list of problems may be overwritten by a new one."""
    header = "\t".join(PROBLEMS).encode()
    if not path.is_file():
        return
    with suppress(OSError), path.open("rb") as stream:
        if stream.read(len(header)) not in (header, b""):
            raise InputError(f"{path} exists, and is no earlier report. Choose another file.")


def write_problems(report: Report, path: Path) -> None:
    with _whole_file(path) as stream:
        stream.write(spreadsheet.to_csv(report.problems, "\t").encode())


def export(
    study: Study, path: Path, features: Sequence[str] = (), seed: int = 0, replace: bool = False
) -> None:
    """ARFF if the name ends in ``.arff``, otherwise the archive."""
    as_arff = path.suffix.lower() == ".arff"
    if features and not as_arff:
        raise InputError("--features applies to ARFF only. End the file's name in .arff.")
    if path.exists() and not replace:
        raise InputError(f"{path} exists. Choose another file, or pass --replace.")
    with _whole_file(path) as stream:
        if as_arff:
            from protlens.importing import meka

            stream.write(meka.text(study, features, seed).encode())
        else:
            from protlens.importing import archive

            archive.write(study, stream)
