"""What the commands share."""

from typing import TYPE_CHECKING, Annotated

import typer

from workbench.domain.errors import WorkbenchError

if TYPE_CHECKING:
    from workbench.workflows.access import Caller, StudyAccess

EXIT_FAILED = 1
EXIT_BAD_INPUT = 2
EXIT_INCONCLUSIVE = 3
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


def pairs_of(option: str, given: list[str] | None) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for entry in given or ():
        key, equals, value = (part.strip() for part in entry.partition("="))
        if not key or not equals:
            raise WorkbenchError(f'{option} takes two parts joined by "=", and "{entry}" has one.')
        if pairs.setdefault(key, value) != value:
            raise WorkbenchError(f'{option} names "{key}" twice. Give it once.')
    return pairs
