"""A home in which all that the pages show is computed, made once for a whole run of the tests."""

import os
from unittest.mock import patch

from filelock import FileLock

from protlens.serving import hosting
from protlens.store import studies
from protlens.study import Info, Study
from tests.synthetic import small_study, small_tables, term_study

MARKUP = [
    "<img src=x onerror=alert(1)>",
    "**bold** [link](x) :red[y]",
    "=1+1",
    "<b>$a$</b> :smile: `c`",
]


def marked_study():
    """The small study, with markup wherever a user's text can be."""
    tables = small_tables()
    names = {f"label {k}": name for k, name in enumerate(MARKUP)}
    tables |= {table: tables[table].replace({"label": names}) for table in ("scheme", "labels")}
    tables["proteins"] = tables["proteins"].replace({"gene": {"Gene1": "<i>*g*</i>"}})
    info = Info(MARKUP[1], MARKUP[3], label_source=MARKUP[0], caveats=MARKUP[1])
    return Study.from_tables("marked", info, **tables)


def home(run_folder):
    folder = run_folder / "built-home"
    with FileLock(run_folder / "built.lock"), patch.dict(os.environ, PROTLENS_HOME=str(folder)):
        for make in (small_study, marked_study, term_study):
            if (study := make()).name not in studies.names():
                studies.save(study)
                hosting.build(studies.load(study.name))
    return folder
