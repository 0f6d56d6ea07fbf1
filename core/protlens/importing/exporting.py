"""Writing a study out, whole or not at all."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from protlens.errors import InputError
from protlens.study import Study


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """A stream that becomes the file only if the block ends well."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, "draft")
            with draft.open("wb") as stream:
                yield stream
            draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def export(
    study: Study, path: Path, features: Sequence[str] = (), seed: int = 0, replace: bool = False
) -> None:
    """ARFF if the name ends in ``.arff``, otherwise the archive."""
    as_arff = path.suffix.lower() == ".arff"
    if features and not as_arff:
        raise InputError("--features applies to ARFF only. End the file's name in .arff.")
    if path.exists() and not (replace and path.is_file()):
        raise InputError(f"{path} exists. Choose another file, or pass --replace.")
    with whole_file(path) as stream:
        if as_arff:
            from protlens.importing import meka

            stream.write(meka.text(study, features, seed).encode())
        else:
            from protlens.importing import archive

            archive.write(study, stream)
