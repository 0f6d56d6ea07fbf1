"""The protein language model ESM-2, run in ONNX Runtime."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any
from zlib import crc32

import numpy as np
import platformdirs
from numpy.typing import NDArray

from protlens.compute.deferred import deferred
from protlens.errors import InputError
from protlens.formats.files import whole
from protlens.models import sessions
from protlens.sources import weights

if TYPE_CHECKING:
    from protlens.models import esm_graph
else:
    esm_graph = deferred("protlens.models.esm_graph")
safetensors = deferred("safetensors")

MAX_RESIDUES = 1022  # the longest chain that it was trained on
_loading = Lock()
_START, _END, _UNKNOWN = 0, 2, 3
_TOKENS = np.full(256, _UNKNOWN, np.int64)
_TOKENS[list(b"LAGVSERTIDPKQNFYMHWCXBUZO")] = np.arange(4, 29)


class LanguageModel:
    """One set of weights, ready to run. Threads may share it."""

    def __init__(self, session: Any) -> None:
        self._session = session

    def states(self, chain: str) -> NDArray[np.float32]:
        """A row for the start token, each of up to ``MAX_RESIDUES`` residues, and the end token.

        A chain is run alone: 8-bit activations are scaled to their batch, and would depend on it.
        """
        tokens = np.r_[_START, _TOKENS[np.frombuffer(chain.encode("ascii"), np.uint8)], _END]
        return self._session.run(None, {"tokens": tokens[None]})[0][0]


def checksum(name: str) -> str:
    """The SHA-256 of the weights of this name on Hugging Face, which are downloaded if need be."""
    weights.fetch(name)
    return str(weights.checksum(name))


def load(name: str) -> LanguageModel:
    """The model of this name, which is kept for the next caller."""
    with _loading:
        return _load(name, checksum(name))


def _quantised(files: list[Path], checksum: str) -> Path | bytes:
    """The graph, which is kept in the user's cache folder if that can be written."""
    recipe = crc32(Path(__file__).with_name("esm_graph.py").read_bytes() + files[0].read_bytes())
    kept = platformdirs.user_cache_path("protlens") / f"esm-{checksum[:16]}-{recipe:08x}.onnx"
    if kept.is_file():
        return kept
    graph = esm_graph.build(*files, quantised=True)
    with suppress(OSError, InputError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        with whole(kept) as draft:
            draft.write_bytes(graph)
    return graph


@lru_cache(maxsize=2)
def _load(name: str, checksum: str) -> LanguageModel:
    files = [weights.fetch(name) / file for file in weights.FILES]
    try:
        # CUDA has no kernel for the 8-bit products, and needs none to be quick.
        if sessions.has_gpu():
            session = sessions.start(esm_graph.build(*files, quantised=False), gpu=True)
            if sessions.on_gpu(session):
                return LanguageModel(session)
        return LanguageModel(sessions.start(_quantised(files, checksum)))
    except (KeyError, ValueError, safetensors.SafetensorError) as error:
        raise InputError(
            f"{files[0].parent} does not hold ESM-2 whole. Download {name} again."
        ) from error
