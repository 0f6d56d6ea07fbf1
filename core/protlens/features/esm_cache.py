"""ESM-2 embeddings, computed once for each sequence of a study."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from protlens.compute.progress import track
from protlens.compute.sharing import once_each
from protlens.errors import ProtLensError
from protlens.features import esm
from protlens.models import esm as language_model
from protlens.sources import weights
from protlens.store import artifacts, database, revisions
from protlens.store import sequences as stored
from protlens.store.revisions import ESM_VECTORS
from protlens.study import Study

_CHUNK = 256  # sequences embedded between writes: all that an interrupted job can lose


def vectors(study: Study, sequences: Sequence[str], model: str) -> NDArray[np.float32]:
    """A row for each sequence. One that is not the study's own is never stored."""
    # Without the weights at hand, the vectors wanted are those behind the results read so far.
    record = revisions.WEIGHTS + model
    checksum = weights.checksum(model) or study.used.get(record) or language_model.checksum(model)
    study.used[record] = checksum
    revision = study.used[f"@{ESM_VECTORS}"] = revisions.of(ESM_VECTORS)
    filed = f"{model}#{revision}@{checksum}"
    known = stored.vectors(filed, list(set(sequences)))
    missing = sorted(set(sequences) - set(known), key=lambda sequence: (len(sequence), sequence))
    if missing and language_model.checksum(model) != checksum:
        raise ProtLensError(
            f"The weights of {model} that were just downloaded are not those behind the stored "
            "results. Try again, and those are computed anew."
        )
    storing = missing and artifacts.may_compute() and database.writable()
    own = set(study.table("sequences")["sequence"].tolist()) if storing else set()
    for start in track(range(0, len(missing), _CHUNK), "Embedding sequences with ESM-2"):
        chunk = missing[start : start + _CHUNK]
        embedded = once_each(filed, lambda new: esm.embed(new, model), chunk)
        known.update(zip(chunk, embedded, strict=True))
        if kept := {sequence: known[sequence] for sequence in chunk if sequence in own}:
            stored.add_vectors(filed, kept)
    return np.stack([known[sequence] for sequence in sequences])
