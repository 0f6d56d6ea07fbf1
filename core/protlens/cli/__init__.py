"""The ``protlens`` command: one module a command.

A command's module imports what it needs inside its function, so that ``--help`` stays quick.
"""

import errno
import gc
import os
import sys
from typing import Annotated

import typer

from protlens import __version__
from protlens.cli import (
    annotate,
    app,
    build,
    clean,
    delete,
    enrich,
    evaluate,
    export,
    fetch,
    import_,
    predict,
    reproduce,
    snapshot,
    sql,
    studies,
    topology,
)
from protlens.errors import ProtLensError

cli = typer.Typer(
    help="What a protein does, how it sits in the membrane, how far to trust that, and why.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"protlens {__version__}")
        raise typer.Exit


@cli.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version."),
    ] = False,
) -> None:
    pass


cli.command("app")(app.command)
cli.command("annotate")(annotate.command)
cli.command("enrich")(enrich.command)
cli.command("studies")(studies.command)
cli.command("evaluate")(evaluate.command)
cli.command("predict")(predict.command)
cli.command("topology")(topology.command)
cli.command("reproduce")(reproduce.command)
cli.command("import")(import_.command)
cli.command("fetch")(fetch.command)
cli.command("export")(export.command)
cli.command("delete")(delete.command)
# A query may begin with a comment, which looks like an option.
cli.command("sql", context_settings={"ignore_unknown_options": True})(sql.command)
cli.command("snapshot")(snapshot.command)
cli.command("build")(build.command)
cli.command("clean")(clean.command)


def main() -> None:
    """Run the command. A ``ProtLensError`` or a full disk exits with one message."""
    # Importing the libraries makes many objects that live to the end. Searching them for
    # garbage, on the way and again at exit, would be about a tenth of a short command's time.
    gc.set_threshold(1_000_000)
    try:
        try:
            cli()
        finally:
            sys.stdout.flush()
    except ProtLensError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        # Or Python would try to write the rest again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(f"Error: The disk is full ({error.strerror}). Free some space and try again.")
    finally:
        gc.freeze()
