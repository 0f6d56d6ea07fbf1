"""One prediction on a page: the call, how far to trust it, and why."""

from collections.abc import Iterable

import pandas as pd
import streamlit as st

from pages.ui import display, work
from pages.ui.markup import text
from protlens import methods
from protlens.figures import reasons
from protlens.prediction.explanation import Explanation, explain
from protlens.prediction.predictor import Prediction, Predictor, predictor_of, prepare
from protlens.study import Study

_COLOURS = {"high": "green", "medium": "orange", "low": "red"}
_TOP = 8  # labels drawn, unless more are called


def predictor(study: Study, method: str = methods.DEFAULT) -> Predictor:
    """The study's predictor. The page stops here, showing progress, until it is trained."""
    work.need(prepare, study, title="Training the predictor", method=method)
    return predictor_of(study, method)


def badges(labels: Iterable[str], colour: str) -> str:
    """Markdown with a badge for each label, in one of Streamlit's colours."""
    return " ".join(f":{colour}-badge[{text(label)}]" for label in labels)


def annotation(labels: Iterable[str], title: str = "Known labels") -> None:
    """The study's own labels for a protein."""
    st.markdown(f"**{title}** &nbsp; {badges(labels, 'green') or 'None in this study.'}")


def verdict(prediction: Prediction) -> None:
    """The labels, the reliability of such calls, and the notes on this one."""
    if prediction.probability is None:
        st.warning(text(" ".join(prediction.notes)), icon=":material/block:")
        return
    level = prediction.confidence
    st.markdown(
        f"**{'The model, unaided' if prediction.annotation else 'Predicted'}** &nbsp; "
        f"{badges(prediction.labels, 'blue') or 'None of the labels'} &nbsp; "
        f":{_COLOURS.get(level, 'gray')}[**{level.capitalize()} confidence**]"
        + " &nbsp; :orange-badge[:material/warning: Differs from the annotation]"
        * prediction.disagrees
    )
    account = f"From {prediction.evidence}."
    if record := prediction.reliability:
        account += (
            f" In cross-validation, {record.exact_match:.0%} of {record.proteins:,} such calls "
            "were exactly right"
        )
        partly = record.accuracy - record.exact_match > 0.02
        account += f", and their mean accuracy was {record.accuracy:.0%}." if partly else "."
    if prediction.out_of_fold:
        account += " This is a training protein, so the call is from a model that left it out."
    st.caption(account)
    if prediction.notes:
        st.info(text(" ".join(prediction.notes)), icon=":material/info:")


def answer(prediction: Prediction) -> None:
    """Any ``annotation``, then the ``verdict``."""
    if prediction.annotation:
        annotation(
            prediction.annotation, "Known labels" + " of the wild type" * (not prediction.known)
        )
    verdict(prediction)


def details(study: Study, predictor: Predictor, prediction: Prediction) -> None:
    """Draw the probabilities and the reasons for them. Nothing without a call."""
    if prediction.probability is None:
        return
    why = next(explain(study, predictor.method, [prediction]))
    probability = pd.Series(prediction.probability, study.label_names).sort_values(ascending=False)
    left, right = st.columns(2)
    with left.card("Probabilities", icon=":material/bar_chart:"):
        drawn = probability.head(max(_TOP, len(prediction.labels) + 2))
        display.chart(reasons.probabilities(drawn, prediction.labels), "Each label's probability")
        rows = probability.rename_axis("label").reset_index(name="probability")
        display.download(rows, "probabilities", f"Download all {len(rows)}")
    with right.card("Why", icon=":material/psychology:"):
        _evidence(study, why, list(dict.fromkeys([*prediction.labels, *probability.index])))
    left, right = st.columns(2)
    with left.card("Nearest annotated proteins", icon=":material/compare_arrows:"):
        empty = "No annotated protein of this study has a similar sequence."
        display.table(
            why.homologues, "homologues", study=study.name, empty=empty, height=_fit(why.homologues)
        )
    with right.card("Labelled network neighbours", icon=":material/hub:"):
        display.table(
            why.neighbours.drop(columns="weight"),
            "neighbours",
            study=study.name,
            empty="It has none in this study's network.",
            height=_fit(why.neighbours),
        )


def _fit(rows: pd.DataFrame) -> int | str:
    return 220 if len(rows) > 5 else "auto"


def _evidence(study: Study, why: Explanation, labels: list[str]) -> None:
    label = labels[0]
    if why.contributions.empty:
        st.caption("This call is not split by evidence. Fusion's own calls are.")
    else:
        label = st.selectbox("Label to explain", labels, label_visibility="collapsed")
        figure = reasons.contributions(why.contributions[label])
        display.chart(figure, "What each kind of evidence adds to this label")
    if len(why.domains):
        rows = why.domains[["name", "domain"]]
        if len(why.domain_effects):
            rows = rows.join(why.domain_effects[label].rename("effect"), "domain")
            rows = rows.sort_values("effect", key=abs, ascending=False)
        effect = st.column_config.NumberColumn(
            "Effect", format="%+.2f", help="Its share of the domains' score for this label."
        )
        display.table(
            rows,
            "domains-used",
            study=study.name,
            headers={"name": "Borrowed domain" if why.domains["borrowed"].all() else "Domain name"},
            columns={"effect": effect},
            height=_fit(rows),
        )
