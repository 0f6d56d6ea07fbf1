"""``protlens build``"""

from typing import Annotated

import typer

from protlens.cli import console
from protlens.errors import DownloadError, InputError


def command(
    studies: Annotated[
        list[str] | None, typer.Argument(help="[default: every study]", show_default=False)
    ] = None,
    papers: Annotated[
        bool, typer.Option("--papers", help="Also reproduce both papers, which takes much longer.")
    ] = False,
) -> None:
    """Compute ahead all that a hosted demo shows."""
    from protlens import catalog, hosting, reproduce
    from protlens.progress import track
    from protlens.store import database

    names = studies or list(catalog.available())
    with console.progress():
        for name in track(names, "Building"):
            try:
                hosting.build(study := catalog.open_study(name))
                for reason in hosting.rescore(study):
                    console.note(reason)
                for paper in ("mouse", "membrane") if papers else ():
                    if name == reproduce.find(paper).STUDY:
                        reproduce.run(study, paper)
            except (DownloadError, InputError) as error:
                if studies:
                    raise
                console.note(f"Left out {name}. {error}")
    console.note(f"Built {database.path()}. Serve it with `protlens app --public`.")
