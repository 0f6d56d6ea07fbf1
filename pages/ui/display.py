"""Tables, charts and links, drawn the same way on every page."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import pandas as pd
import streamlit as st

from pages.ui.markup import text
from protlens.compute.checksums import digest
from protlens.figures import palette
from protlens.formats import spreadsheet
from protlens.models.metrics import described

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

MOST_LABELS = 40  # in a figure; its table has them all

# column -> (header, what it means). Any other is capitalised, with spaces for underscores.
_HEADERS = {
    "accession": ("Protein", ""),
    "id": ("ID", ""),
    "probability": ("Probability", "How likely the model finds it that the protein has the label."),
    "called": ("Called", "Whether the predictor gives the label, or only finds it possible."),
    "reliability": ("Reliability", "The accuracy of calls like this in cross-validation."),
    "scored": ("Scored", "The proteins that scores are taken over."),
    "trained_on": ("Trained on", "Used to train the models."),
    "partners": ("Partners", "Neighbours in the interaction network."),
    "typical_label": ("Typical label", "The label that is most over-represented with it."),
    "share": ("Share with it", "Of the labelled proteins with this domain, those with that label."),
    "similarity": ("Similarity", "The cosine of the two vectors: 1 is identical, 0 unrelated."),
    "low": ("95% low", "The lower end of the 95% bootstrap interval."),
    "better": ("Better", "By this score, if the interval of the difference leaves out zero."),
    "high": ("95% high", "The upper end of the 95% bootstrap interval."),
}


def _header(column: Any) -> tuple[str, str]:
    spaced = str(column).replace("_", " ")
    header, meaning = _HEADERS.get(column) or described(str(column))
    return header or spaced[:1].upper() + spaced[1:], meaning


def title(column: Any) -> str:
    """A column's or a metric's name as a reader sees it."""
    return _header(column)[0]


def _urls(page: str, study: str, ids: pd.Series) -> pd.Series:
    """The address of each id's page, which has a parameter of the page's own name."""
    ids = ids.astype("str")
    unsafe = ids.str.contains(r"[^A-Za-z0-9_.:-]", na=False)
    ids = ids.mask(unsafe, ids[unsafe].map(lambda value: quote(value, safe="")))
    return f"{page}?study={quote(study, safe='')}&{page}=" + ids


def link(page: str, label: str, icon: str | None = None, **params: str) -> None:
    """A link to ``pages/<page>.py`` with these parameters in its address."""
    showing = st.session_state["showing"]
    label, icon = f":blue[{label}]", icon and f":material/{icon}:"
    if showing.per_study and params.get("study") == st.session_state["study"]:
        del params["study"]  # Streamlit carries it over, and would repeat it
    if page == showing.file:  # whose widgets' own state outranks the address
        update = partial(st.session_state.update, params)
        st.button(label, f"link-{params}", on_click=update, type="tertiary", icon=icon)
    else:
        st.page_link(f"pages/{page}.py", label=label, icon=icon, query_params=params)


def script(code: str) -> None:
    """Run our own JavaScript, again whenever its text changes. A user's text must be quoted."""
    st.html(f"<script>{code}</script>", unsafe_allow_javascript=True)


def finder(kind: str, hint: str) -> str:
    """A search box whose text is the address's parameter ``kind``. A change scrolls to the top."""
    asked = st.text_input(
        f"Find a {kind}",
        key=kind,
        bind="query-params",
        placeholder=hint,
        icon=":material/search:",
        label_visibility="collapsed",
        max_chars=200,
    ).strip()
    script(f"document.querySelector('[data-testid=stMain]').scrollTo(0, 0) // {digest(asked)}")
    return asked


def table(
    frame: pd.DataFrame,
    name: str,
    *,
    study: str | None = None,
    headers: Mapping[str, str] | None = None,
    columns: Mapping[str, Any] | None = None,
    empty: str = "Nothing to show.",
    most: int | None = None,
    **options: Any,
) -> Any:
    """A table with readable headers, and a button that downloads it as ``<name>.csv``.

    With ``study``, accessions, domains and terms link to their pages. ``headers`` renames columns
    and ``columns`` replaces their ``st.column_config``. Only the ``most`` first rows are drawn.
    Options and result are ``st.dataframe``'s.
    """
    if frame.empty:
        st.caption(empty)
        return None
    titles, config, shown = {}, {}, frame[:most]
    for column, values in frame[:most].items():
        header, meaning = _header(column)
        titles[column] = header = (headers or {}).get(column, header)
        common: dict[str, Any] = {"label": header, "help": meaning or None}
        if column in ("accession", "domain", "term") and study:
            page = "protein" if column == "accession" else column
            shown = shown.assign(**{column: _urls(page, study, values)})
            config[column] = st.column_config.LinkColumn(display_text=r"&\w+=(.*)$", **common)
        elif column == "probability":
            config[column] = st.column_config.ProgressColumn(
                format="%.2f", min_value=0, max_value=1, color=palette.BLUE, **common
            )
        elif values.dtype.kind in "fiu":
            style = "%.3f" if values.dtype.kind == "f" else "%,d"
            config[column] = st.column_config.NumberColumn(format=style, alignment="left", **common)
        else:
            config[column] = st.column_config.Column(**common)
    with st.container(gap="xxsmall"):
        options = {"hide_index": True, "placeholder": "", "alt": name.replace("-", " "), **options}
        event = st.dataframe(shown, column_config=config | dict(columns or {}), **options)
        if len(shown) < len(frame):
            st.caption(f"The first {most:,} rows. The download has them all.")
        download(frame.rename(columns=titles), name)
    return event


def comparison(frame: pd.DataFrame, name: str) -> None:
    """A small table with each ``published_X`` in brackets after its X. It wraps to fit."""

    def cells(values: pd.Series) -> pd.Series:
        style = {"f": "{:.3f}".format, "i": "{:,}".format}.get(values.dtype.kind, text)
        return values.astype(object).map(style, na_action="ignore")

    shown = {}
    for column in frame.filter(regex="^(?!published_)"):
        own = cells(frame[column]).fillna("")
        if (published := frame.get(f"published_{column}")) is not None:
            own += cells(published).map(" :blue[({})]".format, na_action="ignore").fillna("")
        shown[_header(column)[0]] = own
    with st.container(gap="xxsmall"):
        st.table(pd.DataFrame(shown), hide_index=True, alt=name.replace("-", " "))
        st.caption("The paper's own figures are :blue[(in brackets)].")
        download(frame.rename(columns=lambda column: _header(column)[0]), name)


def download(frame: pd.DataFrame, name: str, label: str = "Download CSV") -> None:
    """A button that downloads the table as ``<name>.csv``."""
    # Excel needs the byte-order mark to read UTF-8.
    offer(label, lambda: spreadsheet.to_csv(frame).encode("utf-8-sig"), f"{name}.csv")


def offer(label: str, content: Callable[[], bytes], file: str) -> None:
    """A button for a file that is made only when it is asked for."""
    st.download_button(
        label,
        content,
        file,
        key=f"download-{file}",
        on_click="ignore",
        type="tertiary",
        size="small",
        icon=":material/download:",
    )


def chart(figure: Figure, alt: str | None = None, **options: Any) -> Any:
    """A Plotly figure in the page's theme. The options and the result are ``st.plotly_chart``'s."""
    if figure.layout.dragmode is None:  # or a finger on a chart could not scroll the page
        figure.layout.dragmode = False
    if "on_select" in options:  # Streamlit sets it after drawing, which an early zoom would undo
        figure.layout.clickmode = "event+select"
    if figure.layout.margin.t is None:
        top = 40 if figure.layout.title.text or figure.layout.annotations else 10
        figure.update_layout(margin={"l": 0, "r": 10, "t": top, "b": 0})
    config = {
        "displaylogo": False,
        "plotGlPixelRatio": 1,  # the default of 2 doubles the wait for a map where there is no GPU
        "modeBarButtonsToRemove": ["select2d", "lasso2d", "autoScale2d"],
    }
    return st.plotly_chart(figure, config=config, alt=alt, **options)


def protein_chart(figure: Figure, alt: str, key: str) -> None:
    """A chart in which a click on a point opens the page of the accession in its ``customdata``."""

    def clicked() -> str | None:
        points = st.session_state[key].selection.points
        return points[0].get("customdata") if points else None

    def turn_to_clicked() -> None:
        st.session_state["protein"] = clicked() or st.session_state["protein"]

    here = st.session_state["showing"].file == "protein"
    chart(
        figure,
        alt,
        key=key,
        on_select=turn_to_clicked if here else "rerun",
        selection_mode="points",
    )
    if not here and (accession := clicked()):
        # st.switch_page would first strip this page's address, and Back would return to that.
        [url] = _urls("protein", st.session_state["study"], pd.Series([accession]))
        script(
            f"history.pushState(null, '', '{url}'); dispatchEvent(new PopStateEvent('popstate'))"
        )
