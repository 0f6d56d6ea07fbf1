import os
import subprocess
import sys

import numba
import numpy as np

from protlens.compute import simd


@numba.njit
def on_bytes(table, places, out):
    simd.store(out, 0, simd.look_up(simd.load(table, 0), simd.load(places, 0)) + 100)


@numba.njit
def on_shorts(values, out):
    first, second = simd.load(values, 0), simd.load(values, 16)
    simd.store(out, 0, simd.running_maximum(first))
    simd.store(out, 16, simd.shifted(first, second))
    simd.store(out, 32, simd.maximum(simd.last(first), second - 30_000))
    return simd.highest(first), simd.above(first, 0)


def test_integer_vectors_do_as_numpy_does():
    random = np.random.default_rng(0)
    for _ in range(50):
        table, places = random.integers(-128, 128, 16, "i1"), random.integers(0, 32, 32, "i1")
        on_bytes(np.tile(table, 2), places, out := np.empty(32, "i1"))
        assert (out == (table[places % 16].astype(int) + 100).clip(max=127)).all()
        first, second = values = random.integers(-(2**15), 2**15, (2, 16), "i2")
        found = on_shorts(values, out := np.empty((3, 16), "i2"))
        assert found == (first.max(), (first > 0) @ 2 ** np.arange(16))
        assert (out[0] == np.maximum.accumulate(first)).all()
        assert (out[1] == values.ravel()[15:31]).all()
        assert (out[2] == np.maximum(first[-1], second.astype(int) - 30_000)).all()


def test_and_so_on_a_processor_without_avx2():
    code = f"import runpy; runpy.run_path({__file__!r})['test_integer_vectors_do_as_numpy_does']()"
    plain = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    assert subprocess.run([sys.executable, "-c", code], env=plain).returncode == 0
