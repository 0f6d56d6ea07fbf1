"""``protlens build``"""

import sys
from typing import Annotated

import typer

from protlens.cli import console
from protlens.errors import DownloadError, InputError


def command(
    studies: Annotated[
        list[str] | None, typer.Argument(help="[default: every study]", show_default=False)
    ] = None,
) -> None:
    """Compute ahead all that a hosted demo shows."""
    from protlens import catalog, hosting
    from protlens.progress import track
    from protlens.store import database

    with console.progress():
        for name in track(studies or list(catalog.available()), "Building"):
            try:
                hosting.build(catalog.open_study(name))
            except (DownloadError, InputError) as error:
                if studies:
                    raise
                print(f"Left out {name}. {error}", file=sys.stderr)
    print(f"Built {database.path()}. Serve it with `protlens app --public`.", file=sys.stderr)
