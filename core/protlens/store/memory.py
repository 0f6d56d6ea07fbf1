"""How a public server fits a small host. Elsewhere none of this does anything.

What it keeps of the studies is mapped from temporary files, so the system can take that memory back
and read it again when it is wanted. Never pass anything of a visitor's.
"""

import ctypes
import gc
import mmap
import platform
import tempfile
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from protlens import settings

_WORTH_A_FILE = 1 << 18  # bytes
_MMAP_THRESHOLD, _ARENA_MAX = -3, -8  # of glibc's mallopt
_GLIBC = platform.libc_ver()[0] == "glibc"


def economise() -> None:
    """Have the allocators share their memory between threads, and keep no large freed block."""
    if settings.public():
        pa.set_memory_pool(pa.system_memory_pool())
        if _GLIBC:
            ctypes.CDLL(None).mallopt(_ARENA_MAX, 1)
            ctypes.CDLL(None).mallopt(_MMAP_THRESHOLD, 1 << 20)


def hand_back() -> None:
    """Return what a page has freed to the system."""
    if settings.public() and _GLIBC:
        gc.collect(1)
        ctypes.CDLL(None).malloc_trim(0)


def paged(value: Any) -> Any:
    """An equal array, table or named tuple of them. Of a data frame, the text is mapped."""
    with suppress(OSError):  # where no folder can be written, it stays as it is
        return _paged(value) if settings.public() else value
    return value


def _paged(value: Any) -> Any:
    if isinstance(value, tuple):
        return value._make(map(_paged, value))  # type: ignore[attr-defined]
    if isinstance(value, np.ndarray) and value.nbytes >= _WORTH_A_FILE:
        order: Any = "F" if np.isfortran(value) else "C"
        return np.ndarray(value.shape, value.dtype, _mapped(value.ravel(order)), order=order)
    if isinstance(value, pa.Table) and value.nbytes >= _WORTH_A_FILE:
        with pa.ipc.new_stream(written := pa.BufferOutputStream(), value.schema) as stream:
            stream.write_table(value)
        return pa.ipc.open_stream(pa.py_buffer(_mapped(written.getvalue()))).read_all()
    if isinstance(value, pd.DataFrame):
        value = value.copy(deep=False)
        places = np.flatnonzero([kind == "str" for kind in value.dtypes]).tolist()
        text = _paged(pa.table({str(at): value.iloc[:, at] for at in places}))
        for at in places:
            value.isetitem(at, pd.array(text[str(at)], "str"))
    return value


def _mapped(content: Any) -> mmap.mmap:
    with tempfile.TemporaryFile() as file:
        file.write(content)
        file.flush()
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
