"""Commands that move tables in and out."""

from pathlib import Path
from typing import Annotated

import typer

from workbench.cli.common import StudyName, open_study, say
from workbench.formats.roles import Holds

commands = typer.Typer()


@commands.command("import")
def import_(
    context: typer.Context,
    holds: Annotated[Holds, typer.Argument(metavar="items|labels|verdicts")],
    study: StudyName,
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    columns: Annotated[list[str] | None, typer.Option("--map", metavar="ROLE=COLUMN")] = None,
    final: Annotated[bool, typer.Option("--final")] = False,
    hand_picked: Annotated[bool, typer.Option("--hand-picked")] = False,
) -> None:
    """Import a file: all of it, or nothing."""
    from workbench.workflows.importing import Choices, import_file

    choices = Choices(dict(pair.partition("=")[::2] for pair in columns or ()))
    access = open_study(context, study)
    outcome = import_file(
        access, holds, file.read_bytes(), file.name, choices, final=final, hand_picked=hand_picked
    )
    for line in (outcome.summary, *outcome.notes):
        say(line)
