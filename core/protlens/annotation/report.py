"""One self-contained HTML report. It has no script, and all of a user's text is escaped."""

from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from protlens import __version__
from protlens.annotation import enrichment, summary, tables, wording
from protlens.annotation.answers import Answers
from protlens.annotation.enrichment import Comparison
from protlens.figures.membrane import COLOURS
from protlens.formats.queries import Reading
from protlens.identifiers.species import Species
from protlens.methods.base import KNOWN

_TEMPLATE = Path(__file__).with_suffix(".html")


def html(
    name: str,
    batches: Iterable[Answers],
    reading: Reading,
    species: Species,
    comparison: Comparison | None = None,
) -> Iterator[str]:
    """The report in pieces. Its summary is written last, so that no row need be kept.

    Without a ``comparison``, all the rows' genes are tested against the proteome.
    """
    charts = {facet: pd.DataFrame({"known": [], "predicted": []}) for facet in summary.FACETS}
    genes: set[str] = set()
    methods: set[str] = set()
    sizes = [0, 0]

    def parts() -> Iterator[tuple[pd.DataFrame, Iterable[Any]]]:
        for answers in batches:
            for facet, earlier in charts.items():
                charts[facet] = earlier.add(summary.counts(answers.table, facet), fill_value=0)
            genes.update(enrichment.genes_in(answers.chains, species))
            methods.update(one.method for one in answers.topologies if one)
            sizes[0] += len(answers.chains)
            sizes[1] += sum(one is None for one in answers.topologies)
            own = tables.own_columns(answers, reading)
            segments = (one.segments if one else () for one in answers.topologies)
            rows = own.to_numpy().tolist(), answers.table.itertuples(), segments
            yield own, zip(*rows, strict=True)

    def ending() -> dict[str, Any]:
        tested = comparison or Comparison(species, genes)
        return {
            "counted": f"{sizes[0]:,} rows, of which {sizes[1]:,} have no answer.",
            "charts": {
                summary.FACETS[facet]: one.loc[one.sum(axis=1).sort_values(ascending=False).index]
                for facet, one in charts.items()
            },
            "background": tested.statement(),
            "enriched": tested.enriched(),
            "methods": wording.methods(species, methods),
        }

    environment = jinja2.Environment(autoescape=True, trim_blocks=True)
    return environment.from_string(_TEMPLATE.read_text(encoding="utf-8")).generate(
        name=name,
        version=__version__,
        date=date.today(),
        colours=COLOURS,
        how=lambda evidence, level: ", ".join(
            filter(None, [evidence, level * (evidence != KNOWN)])
        ),
        parts=parts(),
        ending=ending,
    )
