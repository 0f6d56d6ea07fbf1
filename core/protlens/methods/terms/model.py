"""Fusion for an ontology's terms: votes and regressions, combined by one small network an aspect.

The network learns from training proteins that are each scored as if they were unannotated in the
aspect. Votes leave a protein out by themselves, and ridge regression does so in closed form.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from protlens.arrays import Floats
from protlens.compute.deferred import deferred
from protlens.compute.progress import step, track
from protlens.compute.threads import in_batches, spread
from protlens.evidence import Evidence
from protlens.features.profiles import unit_rows
from protlens.methods.terms import links as linking
from protlens.methods.terms import regressions
from protlens.methods.terms.links import ALIGNMENT, DOMAINS, IDENTITY, PARTNERS, SURROUNDINGS, Links
from protlens.methods.terms.regressions import CONTEXT
from protlens.models import perceptron
from protlens.ontology.graph import of_rows, only, ontology_of
from protlens.store.artifacts import Parts
from protlens.study import Study

if TYPE_CHECKING:
    from protlens.methods.terms import tallies
else:
    tallies = deferred("protlens.methods.terms.tallies")

FLOOR = 0.01  # the least score that is given
FEWEST = 10  # annotated proteins, without which an aspect is not predicted
OTHER_ASPECTS = "other aspects"
# Each voter's links, and the power of a link's similarity that is its weight.
VOTERS = [(ALIGNMENT, 1), (ALIGNMENT, 5), (IDENTITY, 3), (DOMAINS, 3), (PARTNERS, 1)]
VOTERS += [(SURROUNDINGS, 2), (OTHER_ASPECTS, 3)]
_CANDIDATES = 500  # terms of one aspect, for a protein
_REGRESSED, _EXAMPLES = 1500, 10  # the most terms of an aspect, and the fewest proteins of each
_TELLING = 0.04  # the share of proteins, above which a term does not make two of them alike
_PROTEINS, _PAIRS = 16_000, 500_000  # that the network learns from
_LESS_STUDIED, _ENOUGH = 0.6, 2000  # the share of proteins that those are drawn from, and the least
# The share of those that are shown without their context; and where that is only other terms.
_SEQUENCE_ALONE, _WITHOUT_TERMS = 0.25, 0.5
_CLOSE = 0.7  # identity, from which a new sequence takes its donor's context
_SMOOTHING = 20.0  # proteins' worth of the overall frequencies, in each taxon's
_BATCH = 250


@dataclass(frozen=True)
class Subjects:
    """Proteins to score, with all that is known of them but their terms."""

    links: Links
    features: dict[str, Floats]  # for each regression
    taxon: NDArray[np.intp]  # among ``regressions.taxa``; any other is the last
    own: NDArray[np.intp]  # each one's row in the benchmark, or −1
    context: NDArray[np.intp]  # the same, of the protein whose context it has

    def take(self, rows: NDArray[np.intp] | slice) -> Subjects:
        """Some of them."""
        return Subjects(
            {kind: one[rows] for kind, one in self.links.items()},
            {kind: one[rows] for kind, one in self.features.items()},
            *(one[rows] for one in (self.taxon, self.own, self.context)),
        )


def lenders(evidence: Evidence, study: Study) -> list[str]:
    """Whose context each protein has: its own, a close homologue's, or nobody's."""
    names = list(evidence.accessions)
    if len(new := np.flatnonzero([not name for name in names])):
        bare = [row for row in new.tolist() if not evidence.domains[row]]
        for row in (row for row in bare if evidence.donor_identity[row] >= _CLOSE):
            names[row] = evidence.donors[row]
    return names


def links_of(study: Study, evidence: Evidence) -> Links:
    """Stored links for the study's own proteins, and a search for the others."""
    stored = linking.of_proteins(study, lenders(evidence, study))
    if all(evidence.accessions):
        return stored
    new = np.array([not accession for accession in evidence.accessions])
    found = linking.of_sequences(study, evidence) | linking.of_context(study, evidence)
    lent = {kind: of_rows(stored[kind], ~new) for kind in (ALIGNMENT, IDENTITY)}
    return {kind: lent.get(kind, stored[kind]) + of_rows(found[kind], new) for kind in stored}


def subjects(study: Study, evidence: Evidence, esm: str) -> Subjects:
    """These proteins, as every model of the study sees them."""
    links, names = links_of(study, evidence), lenders(evidence, study)
    lent = zip(evidence.queries(), Evidence(study, names).queries(), strict=True)
    context = Evidence.of_queries(study, [q if q.domains or q.node else of for q, of in lent])
    features = {
        kind: regressions.of_sequences(study, kind, evidence, esm)
        for kind in regressions.kinds(study, esm)[:-1]
    } | {CONTEXT: regressions.of_context(study, context)}
    taxa = regressions.taxa(study)
    taxon = taxa.get_indexer(evidence.taxa)
    if len(taxa) and not all(evidence.taxa):  # then that of the closest homologue is the best guess
        closest = Evidence(study, study.benchmark[links[ALIGNMENT].argmax(1)]).taxa
        guessed = (np.array(evidence.taxa) == "") & (np.diff(links[ALIGNMENT].indptr) > 0)
        taxon = np.where(guessed, taxa.get_indexer(closest), taxon)
    rows = study.benchmark.get_indexer
    return Subjects(
        links, features, taxon % (len(taxa) + 1), rows(evidence.accessions), rows(names)
    )


class Aspect:
    """One aspect's annotations, under the benchmark proteins' ``known`` terms."""

    def __init__(self, study: Study, known: csr_array, number: int) -> None:
        ontology = ontology_of(study)
        self.name = ontology.aspects[number]
        counts = known.count_nonzero(0) * (ontology.aspect == number)
        self.terms = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        self.labels = known[:, self.terms].sorted_indices()
        self.rows = np.flatnonzero(np.diff(self.labels.indptr))
        self.regressed = min(max(np.count_nonzero(counts >= _EXAMPLES), 1), _REGRESSED)
        self.others = only(known, ontology.aspect != number)
        self.common = regressions.commonest(self.others[self.rows])
        taxa = regressions.taxa(study)
        self.taxon = taxa.get_indexer(Evidence(study, study.benchmark).taxa) % (len(taxa) + 1)
        groups = self.taxon[self.rows] == np.arange(len(taxa) + 1)[:, None]
        self.sizes = groups.sum(1).astype(np.float32)
        self.counts = groups.astype(np.float32) @ self.labels[self.rows]

    @cached_property
    def _profiles(self) -> csr_array:
        """The other aspects' terms, the rarer the heavier."""
        shares = self.others.count_nonzero(0) / self.others.shape[0]
        rarity = np.where(shares <= _TELLING, -np.log(shares.clip(1e-9)), 0)
        return unit_rows(self.others @ sparse.diags_array(rarity, dtype=np.float32))

    def prepared(self, some: Subjects) -> Subjects:
        """With what their terms in the other aspects add."""
        annotated = np.diff(self.labels.indptr) > 0
        profiles = linking.taken(self._profiles, some.context)
        alike = linking.nearest(profiles, of_rows(self._profiles, annotated), some.context)
        others = linking.taken(self.others, some.context)
        context = regressions.with_terms(some.features[CONTEXT], others, self.common)
        return replace(
            some,
            links=some.links | {OTHER_ASPECTS: alike},
            features=some.features | {CONTEXT: context},
        )

    def inputs(self, parts: Parts, some: Subjects) -> tuple[NDArray, NDArray, Floats]:
        """The protein, the term and the network's inputs of each candidate."""
        own = linking.taken(self.labels, some.own)
        labels, inside = own.toarray(), (np.diff(own.indptr) > 0)[:, None]
        overall = (self.counts.sum(0) - labels) / (self.sizes.sum() - inside).astype(np.float32)
        prior = self.counts[some.taxon] - labels + _SMOOTHING * overall
        prior /= self.sizes[some.taxon, None] - inside + _SMOOTHING
        guesses = np.repeat(prior[:, None], len(some.features) + 1, axis=1)
        about, top = [], self.regressed
        for number, (kind, features) in enumerate(some.features.items()):
            name, rows = f"{self.name}/{kind}", some.context if kind == CONTEXT else some.own
            leverage = np.append(parts[f"{name}/leverage"], 0).astype(np.float32)[rows, None]
            trained = linking.taken(self.labels, rows)[:, :top].toarray() - prior[:, :top]
            scores = features @ parts[f"{name}/weights"] - parts[f"{name}/centre"][some.taxon]
            has = features.any(1)
            guesses[:, number, :top] += (
                (scores - leverage * trained) / (1 - leverage) * has[:, None]
            )
            about += [has, np.sqrt(guesses[:, number, :top].sum(1).clip(0))]
        links = linking.arrays(sparse.vstack([some.links[kind] for kind, _ in VOTERS], "csr"))
        powers = np.array([power for _, power in VOTERS], np.float32)
        protein, term, inputs = tallies.candidates(links, powers, self._lists, guesses, _CANDIDATES)
        others = np.diff(self.others.indptr)
        about.append(np.log1p(np.append(others, 0)[some.context]))
        frequencies = np.log(np.array([overall[protein, term], prior[protein, term]]) + 1e-5)
        inputs = np.hstack([inputs, frequencies.T, np.array(about).T[protein]], dtype=np.float32)
        return protein, term, inputs

    @cached_property
    def _lists(self) -> tallies.Lists:
        return linking.arrays(self.labels)[:2]

    def fit_regressions(self, everyone: Subjects, whitenings: dict[str, Floats]) -> Parts:
        """Each regression's weights, mean scores and leverages."""
        parts: Parts = {}
        labels = self.labels[:, : self.regressed]
        for kind, features in everyone.features.items():
            if kind == CONTEXT:
                features = regressions.with_terms(features, self.others, self.common)
            rows = self.rows[features.any(1)[self.rows]]
            white = features[rows] @ whitenings[kind] if kind in whitenings else features[rows]
            weights, centre, own = regressions.fit(
                kind, white, labels[rows], self.taxon[rows], len(self.sizes)
            )
            leverage = np.zeros(len(features), np.float32)
            leverage[rows] = own
            weights = whitenings[kind] @ weights if kind in whitenings else weights
            fitted = {"weights": weights, "centre": centre, "leverage": leverage}
            parts |= {f"{self.name}/{kind}/{name}": part for name, part in fitted.items()}
        return parts

    def examples(self, parts: Parts, everyone: Subjects) -> tuple[Floats, NDArray, Floats]:
        """Inputs, truths and weights for the network. Likely terms are kept more often."""
        random = np.random.default_rng(0)
        # The proteins that need predictions are like the less studied of the annotated ones.
        terms = (np.diff(self.labels.indptr) + np.diff(self.others.indptr))[self.rows]
        shuffled = random.permutation(len(terms))
        order = shuffled[np.argsort(terms[shuffled], kind="stable")]
        less_studied = self.rows[order[: max(int(_LESS_STUDIED * len(order)), _ENOUGH)]]
        sample = random.permutation(less_studied)[:_PROTEINS]
        some = self.prepared(_withheld(everyone.take(sample), random.random(len(sample))))

        def work(start: int, stop: int) -> tuple[Floats, NDArray, Floats]:
            protein, term, inputs = self.inputs(parts, some.take(slice(start, stop)))
            chance = np.sqrt(inputs[:, 4 * len(VOTERS) + len(some.features) + 1].clip(0, 1))
            chance = (chance * _PAIRS * (stop - start) / len(sample) / chance.sum()).clip(0, 1)
            kept = np.random.default_rng(start).random(len(chance)) < chance
            truth = self.labels[sample[start:stop]].toarray()[protein, term]
            return inputs[kept], truth[kept], 1 / chance[kept]

        with threadpool_limits(1):
            batches = in_batches(work, len(sample), _BATCH, "")
        inputs, truth, weight = map(np.concatenate, zip(*batches, strict=True))
        return inputs, truth, weight.astype(np.float32)

    def scores(self, parts: Parts, some: Subjects, width: int) -> csr_array:
        """Proteins × all of the ontology's terms."""
        some, prefix = self.prepared(some), f"{self.name}/network/"
        network = {k.removeprefix(prefix): v for k, v in parts.items() if k.startswith(prefix)}

        def work(start: int, stop: int) -> csr_array:
            protein, term, inputs = self.inputs(parts, some.take(slice(start, stop)))
            scores = perceptron.predict(network, inputs)
            kept = scores >= FLOOR
            places = protein[kept], self.terms[term[kept]].astype(np.int32)
            return csr_array((scores[kept], places), (stop - start, width))

        with threadpool_limits(1):
            return sparse.vstack(in_batches(work, len(some.own), _BATCH, ""), "csr")


def _withheld(some: Subjects, lots: NDArray[np.float64]) -> Subjects:
    """Some without their context, as a new sequence comes."""
    share = _SEQUENCE_ALONE if some.features[CONTEXT].shape[1] else _WITHOUT_TERMS
    kept = (lots >= share) | (len(some.features) == 1)
    links = {kind: of_rows(some.links[kind], kept) for kind in (DOMAINS, PARTNERS, SURROUNDINGS)}
    features = some.features | {CONTEXT: some.features[CONTEXT] * kept[:, None]}
    return replace(
        some, links=some.links | links, features=features, context=np.where(kept, some.context, -1)
    )


def aspects(study: Study, known: csr_array) -> list[Aspect]:
    """Those that have proteins enough."""
    sizes = ontology_of(study).annotated(known).sum(0)
    return [Aspect(study, known, number) for number in np.flatnonzero(sizes >= FEWEST).tolist()]


def fit(study: Study, each: list[Aspect], everyone: Subjects, esm: str) -> Parts:
    """The model's parts. ``everyone`` is the benchmark proteins."""
    kinds = regressions.kinds(study, esm)[:-1]
    parts: Parts = {}
    whitenings = {kind: regressions.whitening(study, kind, esm) for kind in kinds}
    with step("Fitting regressions", 0, 0.4):
        for aspect in track(each, "Fitting regressions"):
            parts |= aspect.fit_regressions(everyone, whitenings)
    with step("Weighing the evidence", 0.4, 0.7):
        examples = [one.examples(parts, everyone) for one in track(each, "Weighing the evidence")]
    with step("Calibrating", 0.7, 1), threadpool_limits(1):
        networks = spread(lambda rows: perceptron.fit(*rows), examples, "Calibrating")
    for aspect, network in zip(each, networks, strict=True):
        parts |= {f"{aspect.name}/network/{name}": part for name, part in network.items()}
    return parts


def scores(study: Study, each: list[Aspect], parts: Parts, some: Subjects) -> csr_array:
    """Proteins × terms. No term scores above its parent."""
    ontology = ontology_of(study)
    found = csr_array((len(some.own), len(ontology)), dtype=np.float32)
    for aspect in each:
        found += aspect.scores(parts, some, len(ontology))
    raised = tallies.raised(linking.arrays(found), linking.arrays(ontology.ancestors)[:2])
    return csr_array(raised[::-1], found.shape)
