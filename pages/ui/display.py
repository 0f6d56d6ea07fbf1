"""Tables, charts and links, drawn the same way on every page."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import pandas as pd
import streamlit as st

from protlens import spreadsheet
from protlens.evaluation.metrics import GLOSSARY
from protlens.figures import palette

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

# column -> (header, what it means). Any other is capitalised, with spaces for underscores.
_HEADERS = GLOSSARY | {
    "accession": ("Protein", ""),
    "id": ("ID", ""),
    "probability": ("Probability", "How likely the model finds it that the protein has the label."),
    "reliability": ("Right before", "How often calls like this were right in cross-validation."),
    "low": ("95% low", "The lower end of the 95% bootstrap interval."),
    "high": ("95% high", "The upper end of the 95% bootstrap interval."),
}


def protein_url(study: str, accession: str) -> str:
    return f"protein?study={quote(study, safe='')}&protein={quote(accession, safe='')}"


def link(page: str, label: str, icon: str | None = None, **params: str) -> None:
    """A link to ``pages/<page>.py`` with these parameters in its address."""
    st.page_link(
        f"pages/{page}.py",
        label=label,
        icon=f":material/{icon}:" if icon else None,
        query_params=params,
    )


def table(
    frame: pd.DataFrame,
    name: str,
    *,
    study: str | None = None,
    headers: Mapping[str, str] | None = None,
    columns: Mapping[str, Any] | None = None,
    empty: str = "Nothing to show.",
    **options: Any,
) -> Any:
    """A table with readable headers, and a button that downloads it as ``<name>.csv``.

    With ``study``, accessions link to that study's protein pages. ``headers`` renames columns and
    ``columns`` replaces their ``st.column_config``. Options and result are ``st.dataframe``'s.
    """
    if frame.empty:
        st.caption(empty)
        return None
    titles, config, shown = {}, {}, frame
    for column, values in frame.items():
        spaced = str(column).replace("_", " ")
        title, meaning = _HEADERS.get(column, (spaced[:1].upper() + spaced[1:], ""))
        titles[column] = title = (headers or {}).get(column, title)
        common: dict[str, Any] = {"label": title, "help": meaning or None}
        if column == "accession" and study:
            urls = values.map(lambda value: protein_url(study, value), na_action="ignore")
            shown = shown.assign(accession=urls)
            config[column] = st.column_config.LinkColumn(display_text=r"&protein=(.*)$", **common)
        elif column == "probability":
            config[column] = st.column_config.ProgressColumn(
                format="%.2f", min_value=0, max_value=1, color=palette.BLUE, **common
            )
        elif values.dtype.kind in "fiu":
            style = "%.3f" if values.dtype.kind == "f" else "%,d"
            config[column] = st.column_config.NumberColumn(format=style, **common)
        else:
            config[column] = st.column_config.Column(**common)
    with st.container(gap="xxsmall"):
        options = {"hide_index": True, "placeholder": "", "alt": name.replace("-", " ")} | options
        event = st.dataframe(shown, column_config=config | dict(columns or {}), **options)
        download(frame.rename(columns=titles), name)
    return event


def download(frame: pd.DataFrame, name: str, label: str = "Download CSV") -> None:
    st.download_button(
        label,
        # Excel needs the byte-order mark to read UTF-8.
        lambda: spreadsheet.to_csv(frame).encode("utf-8-sig"),
        f"{name}.csv",
        "text/csv",
        key=f"download-{name}",
        on_click="ignore",
        type="tertiary",
        size="small",
        icon=":material/download:",
    )


def chart(figure: "Figure", alt: str | None = None, **options: Any) -> Any:
    """A Plotly figure in the page's theme. The options and the result are ``st.plotly_chart``'s."""
    if figure.layout.margin.t is None:
        top = 40 if figure.layout.title.text or figure.layout.annotations else 10
        figure.update_layout(margin={"l": 0, "r": 10, "t": top, "b": 0})
    config = {
        "displaylogo": False,
        "modeBarButtonsToRemove": ["select2d", "lasso2d", "autoScale2d"],
    }
    return st.plotly_chart(figure, config=config, alt=alt, **options)
