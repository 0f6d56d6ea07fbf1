"""Labels, confidence and evidence for a stream of a user's records."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import compress, dropwhile, islice
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from protlens import catalog, methods
from protlens.compute.deferred import deferred
from protlens.compute.membership import grouped
from protlens.compute.progress import muted, step
from protlens.compute.remembering import remembered
from protlens.compute.sharing import sharing
from protlens.errors import NotComputedError
from protlens.evaluation import mixes
from protlens.evaluation.general import general_labels
from protlens.evidence import Evidence, Query
from protlens.features.profiles import domain_profiles
from protlens.formats.queries import Record
from protlens.methods import as_run
from protlens.methods.base import NO_EVIDENCE, Calls
from protlens.prediction import untrained
from protlens.prediction.answer import UNMEASURED, Prediction, Reliability
from protlens.prediction.matching import Match, Matcher, title
from protlens.prediction.terms import term_scores, terms_trained
from protlens.prediction.untrained import BATCH, predictor_key, untrained_calls
from protlens.store import database, revisions
from protlens.store.artifacts import Parts, artifact, may_compute, stored_only
from protlens.studies.membrane import SOLUBLE, lacks_soluble
from protlens.study import Study

if TYPE_CHECKING:
    from protlens.prediction import online, sequence_rules
else:
    sequence_rules = deferred("protlens.prediction.sequence_rules")
    online = deferred("protlens.prediction.online")


_IDS = 10 * BATCH  # matched at once
_MANY = 200  # of a batch's proteins
_AHEAD = 50  # times as many as a batch asks for may be computed and stored
_MIN_CALLS = 10  # cross-validated calls, below which their reliability is not stated


@artifact
def trained(study: Study, method: str) -> Parts:
    """Compute the final model and its scores. The artifact has no parts, and marks them done."""
    with step("Cross-validating", 0, 0.9):
        mixes.reliability_scores(study, method)
    with step("Fitting the final model", 0.9, 1):
        methods.resolve(method).predict(study, Evidence.of_queries(study, [Query()]))
        domain_profiles(study)
    return {}


def prepare(study: Study, method: str = methods.DEFAULT) -> None:
    """Compute all that predicting and explaining need."""
    if study.has_ontology:
        terms_trained(study, as_run(study, method))
        return
    predictor = Predictor(study, method)
    with step("Training the predictor", 0, 0.7 if predictor.gated else 0.98):
        trained(study, predictor.name)
    if predictor.gated:
        with step("Training the check for soluble proteins", 0.7, 0.98):
            prepare(catalog.soluble_judge())


def is_prepared(study: Study) -> bool:
    """Whether the default method is trained."""
    mark = terms_trained if study.has_ontology else trained
    return mark.stored(study, methods.DEFAULT) is not None


def read_ahead(study: Study, method: str) -> None:
    """Bring into memory what most predictions read, as far as it is stored."""
    for name in ("sequences", "domains", "nodes", "labels", "benchmark", "scheme"):
        study.table(name)
    name = as_run(study, method)
    if study.has_ontology:
        term_scores.stored(study, name)
        return
    for stored in (trained, mixes.reliability_scores, untrained_calls):
        stored.stored(study, name)
    if methods.resolve(name).tags.names_evidence:  # then the calls are only read
        with stored_only(), suppress(NotComputedError):
            mixes.held_out(study, name)


class Predictor:
    """A method's answers on one study. Whatever it needs and is not stored, it computes."""

    def __init__(self, study: Study, method: str = methods.DEFAULT) -> None:
        self.study, self.name = study, as_run(study, method)
        self.method = methods.resolve(self.name)
        self.gated = lacks_soluble(study.label_names)

    def predict(self, records: Iterable[Record], lookup: bool = False) -> Iterator[Prediction]:
        """An answer for each record, in order. Only with ``lookup`` does anything go online."""
        stream = iter(records)
        while batch := list(islice(stream, BATCH)):
            # Each batch searches the id tables once, and an id takes little memory.
            while len(batch) < _IDS and not any(r.sequence or r.domains for r in batch[-BATCH:]):
                if not (more := list(islice(stream, BATCH))):
                    break
                batch += more
            matches = self._matcher.match(batch)
            if lookup:
                matches = online.completed(matches, self._matcher)
            yield from self.answer(matches)

    def settled(self, prediction: Prediction, accession: str) -> Prediction:
        """The answer for a record, once the user has chosen one of its candidates."""
        [answer] = self.predict([Record(accession)])
        identity = answer.identity._replace(matched_by="your choice")
        return replace(
            answer, id=prediction.id, candidates=prediction.candidates, identity=identity
        )

    def of_proteins(self, accessions: Sequence[str]) -> list[Prediction]:
        """Answers for the study's own proteins. A benchmark protein's is out of fold."""
        queries = Evidence(self.study, accessions).queries()
        return self.answer([Match(Record(query.accession), query) for query in queries])

    def of_protein(self, accession: str) -> Prediction:
        """The same for one."""
        return self.of_proteins([accession])[0]

    def answer(self, matches: list[Match]) -> list[Prediction]:
        """For records that are matched already."""
        answers = [
            Prediction(m.record.id, m.query, m.notes, m.candidates, m.identity) for m in matches
        ]
        accessions = [answer.query.accession for answer in answers]
        rows = self.study.benchmark.get_indexer(accessions)
        if held_out := [answer for answer, row in zip(answers, rows, strict=True) if row >= 0]:
            for answer in held_out:
                answer.out_of_fold = True
            self._fill(held_out, self._held_out, rows[rows >= 0])
        own = [
            answer
            for answer, match in zip(answers, matches, strict=True)
            if answer.query.accession and not (answer.out_of_fold or match.record.domains)
        ]
        answered = {*map(id, held_out), *map(id, own if self._read_stored(own) else ())}
        if new := [a for a in answers if id(a) not in answered and a.query != Query()]:
            with muted(), sharing():
                for start in range(0, len(new), BATCH):
                    self._predict_new(new[start : start + BATCH])
        if self.gated:
            with muted():
                self._flag_soluble([a for a in answers if a.labels and not a.out_of_fold])
        for answer in answers:
            answer.known = self._known.get(answer.query.accession, [])
            if answer.probability is None and (answer.query != Query() or not answer.notes):
                answer.notes.append("No evidence that this method can use, so no label.")
        return answers

    def _read_stored(self, answers: list[Prediction]) -> bool:
        """Fill in proteins outside the benchmark from the store. False if that is not worth it."""
        if not answers:
            return False
        # A list that names so many of them is likely to go on to a good part of the rest.
        many = len(answers) >= max(_MANY, self._untrained_count / _AHEAD)
        many = many and may_compute() and database.writable()
        parts = (untrained_calls if many else untrained_calls.stored)(self.study, self.name)
        if parts is not None:
            calls, donors = untrained.unpacked(parts)
            rows = donors.index.get_indexer([answer.query.accession for answer in answers])
            self._fill_final(answers, calls, donors, rows)
        return parts is not None

    def _predict_new(self, answers: list[Prediction]) -> None:
        evidence = Evidence.of_queries(self.study, [answer.query for answer in answers])
        calls, donors = untrained.final_calls(self.study, self.name, evidence)
        self._fill_final(answers, calls, donors, np.arange(len(answers)))
        rules = sequence_rules.SequenceRules(self.study, self.of_proteins)
        rules.flag_unfamiliar(answers, evidence)
        if self.method.tags.reads_sequences and any(evidence.sequences):
            rules.follow_topology(answers, evidence)
        rules.flag_fragments(answers, evidence)

    def _fill_final(
        self, answers: list[Prediction], calls: Calls, donors: pd.DataFrame, rows: NDArray[np.intp]
    ) -> None:
        self._fill(answers, calls, rows)
        for answer, (donor, identity) in zip(answers, donors.iloc[rows].to_numpy(), strict=True):
            if donor:
                answer.donor = donor
                answer.borrowing = (
                    f"Borrows the domains and network place of {title(self.study, donor)}, "
                    f"{identity:.0%} identical."
                )
                answer.notes.append(answer.borrowing)

    def _fill(self, answers: list[Prediction], calls: Calls, rows: NDArray[np.intp]) -> None:
        assert calls.evidence is not None
        levels = mixes.confidence(calls.take(rows))
        orders = np.argsort(2 * self._general - calls.probability[rows], axis=1, kind="stable")
        called = np.take_along_axis(calls.predicted[rows], orders, axis=1).tolist()
        each = zip(rows.tolist(), levels.tolist(), orders.tolist(), called, strict=True)
        for answer, (row, level, order, chosen) in zip(answers, each, strict=True):
            answer.evidence = str(calls.evidence[row])
            if answer.evidence == NO_EVIDENCE:
                continue
            answer.probability = calls.probability[row]
            answer.labels = [self.study.label_names[i] for i in compress(order, chosen)]
            # A level that cross-validation seldom reached gives way to the next that it measured.
            lower = dropwhile(level.__ne__, mixes.LEVELS)
            measured = (name for name in lower if (answer.evidence, name) in self._reliability)
            answer.confidence = next(measured, UNMEASURED)
            answer.reliability = self._reliability.get((answer.evidence, answer.confidence))
            answer.shares = calls.contributions, row

    def _flag_soluble(self, answers: list[Prediction]) -> None:
        if not answers:
            return
        records = [Record("", answer.query.sequence, answer.query.domains) for answer in answers]
        for answer, check in zip(answers, self._gate.predict(records), strict=True):
            if SOLUBLE in (labels := check.annotation or check.labels) or not labels:
                answer.confidence, answer.reliability = "low", None
                verdict = "Looks soluble" if labels else "May be soluble"
                answer.notes.insert(
                    0,
                    f"{verdict}. This study has no soluble class: the label holds only if it is "
                    "a membrane protein.",
                )
        # What is stored of these calls must follow the other study's data and code too.
        theirs = {k: value for k, value in self._gate.study.used.items() if k.startswith("@")}
        self.study.used |= theirs | {f"@{revisions.EDITION}": revisions.of(revisions.EDITION)}

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self.study)

    @cached_property
    def _gate(self) -> Predictor:
        return Predictor(catalog.soluble_judge())

    @cached_property
    def _general(self) -> NDArray[np.bool_]:
        return np.isin(self.study.label_names, general_labels(self.study))

    @cached_property
    def _untrained_count(self) -> int:
        return len(self.study.table("proteins")) - len(self.study.benchmark)

    @cached_property
    def _held_out(self) -> Calls:
        return mixes.held_out(self.study, self.name)

    @cached_property
    def _known(self) -> dict[str, list[str]]:
        labels = self.study.table("labels")
        last = labels["label"].isin(general_labels(self.study))
        return grouped(pd.concat([labels[~last], labels[last]]), "accession", "label")

    @cached_property
    def _reliability(self) -> dict[tuple[str, str], Reliability]:
        levels = mixes.reliability_scores(self.study, self.name)["levels"]
        return {
            (evidence, level): Reliability(proteins, *scores)
            for evidence, level, proteins, *scores in levels.itertuples(index=False)
            if proteins >= _MIN_CALLS
        }


@remembered(6, predictor_key)
def predictor_of(study: Study, method: str = methods.DEFAULT) -> Predictor:
    """A predictor that is kept for the next caller. It holds nothing of anyone's query."""
    return Predictor(study, method)
