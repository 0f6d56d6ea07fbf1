"""One set-up's RAkEL fit and prediction: ``python rakel_fit.py SETUP TREES FOLDER``.

It reads ``data.npz``, writes ``predicted.npy`` and prints the seconds. Peers run it in their own
environment, so it imports nothing of the other benchmarks.
"""

import sys
import time
from pathlib import Path

import numpy as np

TRIES = 10  # int(log2 756) + 1, as in Weka


def protlens(trees, X, Y, subsets, new):
    from protlens.models.forest import Forest
    from protlens.models.rakel import Rakel

    return Rakel(Forest(trees), *subsets.shape).fit(X, Y).predict(new)


def rakelo(trees, X, Y, subsets, new):
    from sklearn.ensemble import RandomForestClassifier
    from skmultilearn.ensemble import RakelO

    forest = RandomForestClassifier(trees, criterion="entropy", max_features=TRIES, n_jobs=-1)
    # It trains one member more than it is asked for, and takes a majority vote.
    model = RakelO(forest, len(subsets) - 1, subsets.shape[1], [True, True])
    model.fit(X, Y)
    return model.predict(new).toarray() > 0


def _union(forest, X, Y, subsets, new):
    """RAkEL with nothing around the library's forest, on the subsets that ProtLens draws."""
    predicted = np.zeros((len(new), Y.shape[1]), bool)
    for subset in subsets:
        labelsets, classes = np.unique(Y[:, subset], axis=0, return_inverse=True)
        predicted[:, subset] |= labelsets[forest.fit(X, classes.ravel()).predict(new).astype(int)]
    return predicted


def onedal(trees, *data):
    from sklearnex.ensemble import RandomForestClassifier

    return _union(RandomForestClassifier(trees, max_features=TRIES, max_bins=32, n_jobs=-1), *data)


def extra_trees(trees, *data):
    from sklearn.ensemble import ExtraTreesClassifier

    return _union(ExtraTreesClassifier(trees, max_features=TRIES, bootstrap=True, n_jobs=-1), *data)


if __name__ == "__main__":
    setup, trees, folder = globals()[sys.argv[1]], int(sys.argv[2]), Path(sys.argv[3])
    X, Y, subsets, new = np.load(folder / "data.npz").values()
    setup(1, X[:300], Y[:300], subsets, new[:10])  # imports, and loads compiled code
    start = time.perf_counter()
    predicted = setup(trees, X, Y, subsets, new)
    print(time.perf_counter() - start)
    np.save(folder / "predicted.npy", predicted)
