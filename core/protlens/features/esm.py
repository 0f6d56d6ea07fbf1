"""Protein language-model features from ESM-2. Needs the ``esm`` extra."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from protlens.errors import ProtLensError
from protlens.progress import track

MAX_RESIDUES = 1022  # the longest chain that ESM-2 was trained on
END = 30  # signal peptides, tail anchors and GPI signals lie this close to an end
POOLS = ("mean", "max", "n_terminus", "c_terminus")


def crop(sequence: str) -> str:
    """Drop the middle of a chain that is too long for the model, keeping both ends."""
    half = MAX_RESIDUES // 2
    return sequence if len(sequence) <= MAX_RESIDUES else sequence[:half] + sequence[-half:]


def batches(lengths: Sequence[int], tokens: int) -> Iterator[list[int]]:
    """Group indices by length, longest first, with at most ``tokens`` padded tokens a group."""
    order = sorted(range(len(lengths)), key=lambda i: -lengths[i])
    start = 0
    while start < len(order):
        size = max(1, tokens // (lengths[order[start]] + 2))
        yield order[start : start + size]
        start += size


@cache
def _load(name: str) -> tuple[Any, Any]:
    try:
        import torch
        import transformers
    except ImportError as error:
        raise ProtLensError(
            "ESM-2 needs the optional 'esm' extra. Run `make esm` in the checkout, "
            "or follow docs/predictor.md."
        ) from error
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        model = transformers.AutoModel.from_pretrained(name, add_pooling_layer=False)
    except OSError as error:
        raise ProtLensError(
            f"Could not load {name} from Hugging Face. Connect to the network once, "
            "or set HF_HOME to a cache that holds it."
        ) from error
    return tokenizer, model.to("cuda" if torch.cuda.is_available() else "cpu").eval()


def _tokens(chains: Sequence[str], tokenizer: Any) -> NDArray[np.int64]:
    """What the tokenizer would give, padded. It is too slow to keep a GPU busy."""
    table = np.array(tokenizer.convert_tokens_to_ids([chr(code) for code in range(128)]))
    ids = np.full((len(chains), max(map(len, chains)) + 2), tokenizer.pad_token_id)
    for row, chain in zip(ids, chains, strict=True):
        row[0], row[len(chain) + 1] = tokenizer.cls_token_id, tokenizer.eos_token_id
        row[1 : len(chain) + 1] = table[np.frombuffer(chain.encode("ascii"), np.uint8)]
    return ids


def embed(sequences: Sequence[str], name: str) -> NDArray[np.float32]:
    """One row a sequence: the last layer of model ``name``, pooled in each way of ``POOLS``."""
    tokenizer, model = _load(name)
    import torch

    chains = [crop(sequence) for sequence in sequences]
    vectors = np.empty((len(chains), len(POOLS) * model.config.hidden_size), np.float32)
    # A CPU is fastest while a batch's activations fit its cache.
    tokens = 32768 if model.device.type == "cuda" else 1024
    groups = list(batches([len(chain) for chain in chains], tokens))
    with torch.inference_mode():
        for rows in track(groups, "Embedding sequences with ESM-2"):
            ids = torch.from_numpy(_tokens([chains[row] for row in rows], tokenizer)).to(
                model.device
            )
            states = model(ids, attention_mask=ids != tokenizer.pad_token_id).last_hidden_state
            for row, state in zip(rows, states, strict=True):
                residues = state[1 : len(chains[row]) + 1]
                pooled = [residues.mean(0), residues.amax(0)]
                pooled += [residues[:END].mean(0), residues[-END:].mean(0)]
                vectors[row] = torch.cat(pooled).cpu().numpy()
    return vectors
