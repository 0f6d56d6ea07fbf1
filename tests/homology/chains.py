"""Random sequences and their relatives."""

import numpy as np

from tests.synthetic import RESIDUES


def chain(length, seed):
    return "".join(np.random.default_rng([seed, 1]).choice(RESIDUES, length))


def mutated(sequence, rate, seed, gaps=0):
    rng = np.random.default_rng([seed, 2])
    letters = [rng.choice(RESIDUES) if rng.random() < rate else old for old in sequence]
    for place in rng.integers(len(letters), size=gaps):
        letters[place : place + rng.integers(5)] = rng.choice(RESIDUES, rng.integers(5))
    return "".join(letters)
