"""What the commands share."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from workbench.workflows.access import Caller, StudyAccess

EXIT_BAD_INPUT = 2
DEFAULT_DATABASE = "workbench.db"

StudyName = Annotated[str, typer.Argument(metavar="STUDY", help="The study's name.")]


def say(message: str) -> None:
    """Progress and messages go to standard error, and results to standard output."""
    typer.echo(message, err=True)


def owner(context: typer.Context, *, create: bool = True) -> "Caller":
    from workbench.workflows.access import Caller

    return Caller.owner(context.obj or DEFAULT_DATABASE, create=create)


def open_study(context: typer.Context, name: str) -> "StudyAccess":
    return owner(context, create=False).study(name)
