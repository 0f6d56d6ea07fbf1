"""Weka's SMO classifier, on a Gram matrix that folds, members and feature prefixes share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

from protlens.arrays import Floats, dense
from protlens.compute.simd import WIDTH
from protlens.compute.threads import batches, spread
from protlens.errors import InputError
from protlens.models import smo
from protlens.models.base import Answers, BaseClassifier
from protlens.models.matrix import MAX_GRAM_ROWS, Matrix, Rows

_BLOCK = 128  # features whose products are added to a shorter prefix's at a time


class SVM(BaseClassifier):
    """One-against-one SVMs on features scaled to [0, 1].

    The kernel is ``poly``, ⟨x, y⟩ to the ``exponent``, or ``rbf``, exp(−``gamma`` ‖x − y‖²).
    ``predict`` takes the class with the most wins. ``predict_proba`` is a logistic function of
    each class's worst margin, scaled to sum to 1: it ranks well, and is not calibrated.
    ``converged_`` is false if the optimiser gave up, as a high exponent or C can make it.
    """

    STATE = ("classes_", "counts_", "biases_", "support_", "weights_")

    def __init__(
        self, kernel: str = "poly", C: float = 1.0, exponent: int = 1, gamma: float = 0.01
    ) -> None:
        self.kernel = kernel
        self.C = C
        self.exponent = exponent
        self.gamma = gamma

    def _fit(self, matrix: Matrix, rows: Rows, y: NDArray[np.int32]) -> None:
        if self.kernel not in ("poly", "rbf") or min(self.C, self.exponent, self.gamma) <= 0:
            raise ValueError("kernel must be 'poly' or 'rbf', and C, exponent and gamma positive.")
        whole, size = self._gram(matrix), len(rows)
        gram = np.empty((size, size + WIDTH), np.float32)
        spread(lambda part: smo.gather(whole, rows, part.start, part.stop, gram), batches(size))
        diagonal = np.pad(gram.diagonal(), (0, WIDTH))
        bounds = np.append(0, np.bincount(y).cumsum())
        pairs = np.column_stack(np.triu_indices(len(self.classes_), 1))
        # Many parts, as the pairs of two large classes take most of the time.
        solved = spread(
            lambda part: smo.solve(gram, diagonal, bounds, part, float(self.C)),
            np.array_split(pairs, min(len(pairs), 64) or 1),
        )
        self.counts_, self.biases_, support, self.weights_, converged = map(
            np.concatenate, zip(*solved, strict=True)
        )
        self.support_ = rows[support].astype(np.int32)
        self.converged_ = bool(converged.all())

    def _gram(self, matrix: Matrix) -> Floats:
        if len(matrix) > MAX_GRAM_ROWS:
            raise InputError(
                f"An SVM takes at most {MAX_GRAM_ROWS:,} proteins, not {len(matrix):,}. "
                "Choose a forest, or fusion."
            )

        def compute() -> Floats:
            reference = self.reference(matrix)
            known = _known(reference)
            return self._kernel(_products(matrix), known, known, reference["centre"])

        return matrix.own.get((self.kernel, self.exponent, self.gamma), compute)

    def _kernel(self, products: Floats, left: Any, right: Any, centre: Floats) -> Floats:
        """In place, from the inner products of two sets of centred vectors."""
        if self.kernel == "poly" and self.exponent == 1:
            return products
        middle = centre.astype(float)
        base, power = middle @ middle, self.exponent
        a, b = ((x * x).sum(1) if self.kernel == "rbf" else x @ middle for x in (left, right))

        def convert(part: range) -> None:
            inner, own = products[part.start : part.stop], a[part.start : part.stop, None]
            if self.kernel == "rbf":
                np.exp(((own - inner) + (b - inner)) * np.float32(-self.gamma), out=inner)
                return
            # Measured from the centre's image. That moves only the bias, and keeps the digits
            # that single precision would lose in a power of two nearly equal products.
            whole = (inner + own + (b + base)) ** power
            inner[:] = whole - (own + base) ** power - ((b + base) ** power - base**power)

        spread(convert, batches(len(products), 64))
        return products

    def reference(self, matrix: Matrix) -> dict[str, NDArray[Any]]:
        origin, span, centre = (array[: matrix.width] for array in _scaling(matrix))
        known = _scaled(matrix.values[:, : matrix.width], origin, span)
        names = ("data", "indices", "indptr") if sparse.issparse(known) else ()
        vectors = {name: getattr(known, name) for name in names} or {"vectors": known}
        return {"origin": origin, "span": span, "centre": centre, **vectors}

    def encode(self, values: Any, reference: dict[str, NDArray[Any]]) -> Floats:
        new, known = _scaled(values, reference["origin"], reference["span"]), _known(reference)
        products = dense(new @ known.T).astype(np.float32, order="C")
        return self._kernel(products, new, known, reference["centre"])

    def encode_rows(self, matrix: Matrix, rows: Rows) -> Floats:
        return self._gram(matrix)[rows]

    def answer(self, encoded: Floats) -> Answers:
        def decide(start: int) -> Floats:
            block = np.zeros((encoded.shape[1], WIDTH), np.float32)
            block[:, : len(encoded) - start] = encoded[start : start + WIDTH].T
            out = np.empty((2, len(self.classes_), WIDTH), np.float32)
            smo.decide(block, self.counts_, self.biases_, self.support_, self.weights_, *out)
            return out

        blocks = spread(decide, range(0, max(len(encoded), 1), WIDTH))
        wins, margins = np.concatenate(blocks, axis=2)[:, :, : len(encoded)].transpose(0, 2, 1)
        # A slope of 2 gives 0.88 on the margin, about what Platt scaling usually finds.
        return wins.argmax(1), special.softmax(special.log_expit(2 * margins), axis=1)


def _scaling(matrix: Matrix) -> tuple[Floats, Floats, Floats]:
    """Each feature's origin and span, and where that origin lies on the scale from 0 to 1."""

    def compute() -> tuple[Floats, Floats, Floats]:
        values = matrix.values
        low, high = dense(values.min(axis=0)), dense(values.max(axis=0))
        span = np.where(high > low, high - low, np.float32(np.inf))
        origin = np.zeros_like(low) if sparse.issparse(values) else values.mean(axis=0)
        return origin, span, (origin - low) / span

    return matrix.shared.get("scaling", compute)


def _scaled(values: Any, origin: Floats, span: Floats) -> Any:
    if not sparse.issparse(values) or origin.any():
        return (dense(values) - origin) / span
    scaled = sparse.csr_array(values, dtype=np.float32, copy=True)
    scaled.data /= span[scaled.indices]
    return scaled


def _known(reference: dict[str, NDArray[Any]]) -> Any:
    if "vectors" in reference:
        return reference["vectors"]
    parts = tuple(reference[name] for name in ("data", "indices", "indptr"))
    return sparse.csr_array(parts, shape=(len(parts[2]) - 1, len(reference["span"])))


def _products(matrix: Matrix) -> Floats:
    """Inner products of the scaled prefix, from those of the last one asked for.

    They are summed block by block, so that the order of the prefixes cannot change a bit.
    """
    origin, span, _ = _scaling(matrix)

    def between(start: int, stop: int) -> Floats:
        part = _scaled(matrix.values[:, start:stop], origin[start:stop], span[start:stop])
        return np.ascontiguousarray(dense(part @ part.T))

    if not matrix.narrowed or matrix.width < _BLOCK or sparse.issparse(matrix.values):
        return between(0, matrix.width)
    whole_blocks = matrix.width // _BLOCK * _BLOCK
    with matrix.shared.lock:
        done, total = matrix.shared.values.get("products", (0, 0))
        if done > whole_blocks:
            done, total = 0, 0
        for start in range(done, whole_blocks, _BLOCK):
            total = total + between(start, start + _BLOCK)
        matrix.shared.values["products"] = whole_blocks, total
    return total + between(whole_blocks, matrix.width)
