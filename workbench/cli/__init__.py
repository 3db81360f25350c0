"""The `workbench` command.

Commands import their workflows when called, so that `--help` loads no data library.
"""

import atexit
import gc
import os
import sys
import traceback
from io import TextIOWrapper
from typing import Annotated

import typer

from workbench.cli import (
    compare,
    confirmation,
    files,
    imports,
    improve,
    judges,
    monitor,
    regression,
    report,
    serving,
    studies,
    systems,
    thresholds,
    tokens,
    triage,
)
from workbench.cli.common import (
    EXIT_BAD_INPUT,
    EXIT_FAILED,
    TRACEBACK_VARIABLE,
    explained,
    say,
    show,
)
from workbench.domain.errors import WorkbenchError

_OBJECTS_BETWEEN_COLLECTIONS = 100_000

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for module in (
    serving,
    studies,
    files,
    imports,
    judges,
    report,
    improve,
    compare,
    thresholds,
    confirmation,
    regression,
    triage,
    tokens,
    systems,
    monitor,
):
    app.add_typer(module.commands)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        show(f"workbench {version('judge-workbench')}")
        raise typer.Exit


@app.callback()
def choose_database(
    context: typer.Context,
    db: Annotated[
        str | None,
        typer.Option(
            envvar="WORKBENCH_DB",
            metavar="PATH_OR_URL",
            help="A SQLite file or a postgresql:// URL.",
            show_default="./workbench.db",
        ),
    ] = None,
    _version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version."),
    ] = False,
) -> None:
    """Decide when an LLM judge can be trusted."""
    context.obj = db


def collect_rarely() -> None:
    """Libraries and large files make millions of objects that live on.

    By default the collector walks them all again and again, and once more on exit.
    """
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def main() -> None:
    collect_rarely()
    # The matrices are small, and idle threads spin: they would cost more time than they save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, TextIOWrapper):
        # A pipe's encoding may lack some of a user's characters.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="workbench")
    except SystemExit as stop:
        # Typer also exits with 1 on a closed pipe or an early end of input, which is no result.
        if stop.code == EXIT_FAILED and not isinstance(stop.__context__, typer.Exit):
            sys.exit(EXIT_BAD_INPUT)
        raise
    except Exception as error:
        if os.environ.get(TRACEBACK_VARIABLE) and not isinstance(error, WorkbenchError):
            traceback.print_exc()
        say(f"Error: {explained(error)}")
        sys.exit(EXIT_BAD_INPUT)
