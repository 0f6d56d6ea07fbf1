"""Wall time and peak memory of a call or a command, printed as Markdown as they come."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import psutil

PROTLENS = Path(sys.executable).with_name("protlens")
_FOLDER = Path(__file__).parent


@dataclass
class Measured:
    seconds: float = 0.0
    peak: int = 0  # resident bytes, of the process and its children together
    value: Any = None
    held: int = 0  # the peak less what is mapped from files, which the system can take back

    @property
    def time(self) -> str:
        return f"{self.seconds:.{0 if self.seconds >= 100 else 1 if self.seconds >= 10 else 2}f} s"

    @property
    def memory(self) -> str:
        return f"{self.peak / 1e9:.2f} GB"


def ratio(slower: Measured, faster: Measured) -> str:
    return f"{slower.seconds / faster.seconds:.1f}×"


@contextmanager
def watch(own_memory: bool = True) -> Iterator[Measured]:
    """Measure the block. Memory is sampled every 50 ms."""
    measured, finished, process = Measured(), threading.Event(), psutil.Process()

    def sample() -> None:
        while True:
            with suppress(psutil.Error):
                tree = process.children(recursive=True) + [process] * own_memory
                sizes = [one.memory_info() for one in tree]
                measured.peak = max(measured.peak, sum(one.rss for one in sizes))
                held = sum(one.rss - getattr(one, "shared", 0) for one in sizes)
                measured.held = max(measured.held, held)
            if finished.wait(0.05):
                return

    sampler = threading.Thread(target=sample)
    sampler.start()
    start = time.perf_counter()
    try:
        yield measured
    finally:
        measured.seconds = time.perf_counter() - start
        finished.set()
        sampler.join()


def measure(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Measured:
    """A call in this process, whose earlier allocations count towards the peak."""
    with watch() as measured:
        measured.value = function(*args, **kwargs)
    return measured


def isolated(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Measured:
    """A call to a module-level function in a fresh process, without the time to start it."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(measure, function, *args, **kwargs).result()


def command(arguments: Sequence[Any], environment: Mapping[str, str] | None = None) -> Measured:
    """A whole command, which must succeed. The value is its standard output."""
    with watch(own_memory=False) as measured:
        done = subprocess.run(
            list(map(str, arguments)),
            env={**os.environ, **(environment or {})},
            capture_output=True,
            text=True,
        )
    if done.returncode:
        raise RuntimeError(f"{done.args} failed:\n{done.stderr[-2000:]}")
    measured.value = done.stdout
    return measured


@contextmanager
def empty_home() -> Iterator[Path]:
    """A temporary PROTLENS_HOME, so that nothing stored is read and the user's is not written."""
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, PROTLENS_HOME=home):
        yield Path(home)


def peer_python() -> Path:
    """The interpreter of an environment that has the peers, which is made on first use."""
    folder, requirements = _FOLDER.parent / ".venv-peers", _FOLDER / "peers.txt"
    python, installed = folder / "bin" / "python", folder / requirements.name
    if not installed.exists() or installed.read_text() != requirements.read_text():
        print(f"Installing the peers in {folder}", file=sys.stderr)
        subprocess.run(
            [os.environ.get("PEERS_PYTHON", "python3.11"), "-m", "venv", folder], check=True
        )
        subprocess.run([python, "-m", "pip", "install", "-qr", requirements], check=True)
        installed.write_text(requirements.read_text())
    return python


def peer(name: str, **arrays: Any) -> Measured:
    """One of the jobs in peers.py, on these arrays. The value is the array that it gives."""
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "input.npz"), Path(folder, "output.npy")
        np.savez(source, **arrays)
        whole = command([peer_python(), "-P", _FOLDER / "peers.py", name, source, target])
        return Measured(float(whole.value.split()[-1]), whole.peak, np.load(target))


class Table:
    """A Markdown table that prints each row at once."""

    def __init__(self, title: str, *headers: str) -> None:
        print(f"\n### {title}\n")
        self.row(*headers)
        self.row(*["---"] * len(headers))

    def row(self, *cells: Any) -> None:
        text = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
        print(f"| {' | '.join(text)} |", flush=True)
