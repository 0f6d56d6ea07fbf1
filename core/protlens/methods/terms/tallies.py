"""The loops over one protein's similar proteins, candidate terms and their ancestors."""

import numpy as np
from numpy.typing import NDArray

from protlens.arrays import Floats
from protlens.compute.compiled import kernel

Rows = NDArray[np.int32]
Sparse = tuple[Rows, Rows, Floats]  # a CSR matrix's indptr, indices and data
Lists = tuple[Rows, Rows]  # the same, without the data

_LEAST = 0.008  # of a term's rough score, for it to be a candidate
_VOTE = 0.25  # the part of a vote that counts towards the rough score


@kernel
def nearest(queries: Sparse, holders: Sparse, own: Rows, targets: int, most: int) -> Sparse:
    """The ``most`` targets with the greatest product with each query, but for its ``own``.

    ``holders`` is features × targets.
    """
    count = len(own)
    starts, chosen = np.zeros(count + 1, np.int32), np.empty(count * most, np.int32)
    weights, sums = np.empty(count * most, np.float32), np.zeros(targets, np.float32)
    seen = np.empty(targets + 1, np.int32)
    for query in range(count):
        met = 0
        for at in range(queries[0][query], queries[0][query + 1]):
            feature, value = queries[1][at], queries[2][at]
            for place in range(holders[0][feature], holders[0][feature + 1]):
                seen[met] = target = holders[1][place]
                met += sums[target] == 0
                sums[target] += value * holders[2][place] + np.float32(1e-12)
        if own[query] >= 0:
            sums[own[query]] = 0
        products = sums[seen[:met]]
        least = np.partition(products, met - most)[met - most] if met > most else 0
        end = starts[query]
        for tied in (False, True):
            for at in range(met):
                fits = products[at] == least if tied else products[at] > least
                if fits and products[at] > 0 and end < starts[query] + most:
                    chosen[end], weights[end] = seen[at], products[at]
                    end += 1
        sums[seen[:met]] = 0
        starts[query + 1] = end
    return starts, chosen[: starts[-1]], weights[: starts[-1]]


@kernel
def candidates(
    links: Sparse, powers: Floats, known: Lists, guesses: Floats, most: int
) -> tuple[Rows, Rows, Floats]:
    """Each protein's likeliest terms of one aspect, with a row of inputs for each.

    ``links`` has a row for each voter and protein, voter by voter: the similarity of the proteins
    whose ``known`` terms count, each weighing as that to the voter's power. ``guesses`` is
    proteins × regressions × terms. A row of inputs has, for each voter, the term's share of the
    vote, the most similar protein with the term, the most similar of all and the vote's weight;
    then each guess; then the rough score.
    """
    proteins, regressions, terms = guesses.shape
    voters, width = len(powers), 4 * len(powers) + regressions + 1
    owners, chosen = np.empty(proteins * most, np.int32), np.empty(proteins * most, np.int32)
    inputs, end = np.empty((proteins * most, width), np.float32), 0
    votes, best = np.zeros((2, voters, terms), np.float32)
    totals, closest = np.zeros((2, voters), np.float32)
    for protein in range(proteins):
        votes[:], best[:], totals[:], closest[:] = 0, 0, 0, 0
        rough = np.zeros(terms, np.float32)
        for voter in range(voters):
            row = voter * proteins + protein
            for at in range(links[0][row], links[0][row + 1]):
                other, similarity = links[1][at], links[2][at]
                if known[0][other] < known[0][other + 1]:
                    weight = similarity ** powers[voter]
                    totals[voter] += weight
                    closest[voter] = max(closest[voter], similarity)
                    for term in known[1][known[0][other] : known[0][other + 1]]:
                        votes[voter, term] += weight
                        best[voter, term] = max(best[voter, term], similarity)
            share = np.float32(1) / max(totals[voter], np.float32(1e-30))
            for term in range(terms):
                votes[voter, term] *= share
                rough[term] = max(rough[term], np.float32(_VOTE) * votes[voter, term])
        for regression in range(regressions):
            for term in range(terms):
                rough[term] = max(rough[term], guesses[protein, regression, term])
        some = np.flatnonzero(rough >= _LEAST)
        if len(some) > most:
            some = np.sort(some[np.argsort(-rough[some], kind="mergesort")[:most]])
        heft = np.log1p(totals)
        for term in some:
            owners[end], chosen[end] = protein, term
            for voter in range(voters):
                inputs[end, 4 * voter] = np.sqrt(votes[voter, term])
                inputs[end, 4 * voter + 1] = best[voter, term]
                inputs[end, 4 * voter + 2] = closest[voter]
                inputs[end, 4 * voter + 3] = heft[voter]
            for regression in range(regressions):
                guess = guesses[protein, regression, term]
                inputs[end, 4 * voters + regression] = np.sign(guess) * np.sqrt(abs(guess))
            inputs[end, -1] = rough[term]
            end += 1
    return owners[:end], chosen[:end], inputs[:end]


@kernel
def raised(scores: Sparse, ancestors: Lists) -> Sparse:
    """Proteins × terms, with each term's score raised to that of its best descendant."""
    best = np.zeros(len(ancestors[0]) - 1, np.float32)
    starts, met = np.zeros_like(scores[0]), np.empty(len(best), np.int32)
    terms, values = [np.int32(0)][:0], [np.float32(0)][:0]
    for protein in range(len(starts) - 1):
        count = 0
        for at in range(scores[0][protein], scores[0][protein + 1]):
            term, score = scores[1][at], scores[2][at]
            for above in ancestors[1][ancestors[0][term] : ancestors[0][term + 1]]:
                if best[above] == 0 and score > 0:
                    met[count] = above
                    count += 1
                best[above] = max(best[above], score)
        for term in np.sort(met[:count]):
            terms.append(term)
            values.append(best[term])
            best[term] = 0
        starts[protein + 1] = len(terms)
    return starts, np.array(terms), np.array(values)
