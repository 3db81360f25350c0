"""Commands that set a study up."""

from pathlib import Path
from typing import Annotated

import typer

from workbench.cli.common import StudyName, open_study, owner, say
from workbench.cli.serving import DEFAULT_PORT, LOOPBACK
from workbench.domain.phrases import counted
from workbench.domain.study import Role

commands = typer.Typer()
PersonName = Annotated[str, typer.Argument(metavar="NAME", help="The name on their labels.")]


@commands.command()
def create(
    context: typer.Context,
    study: StudyName,
    rubric: Annotated[
        Path, typer.Option(exists=True, dir_okay=False, help="The criteria, in TOML or JSON.")
    ],
) -> None:
    """Create a study from a rubric file."""
    from workbench.formats.rubric_file import read_rubric
    from workbench.workflows.studies import create_study

    criteria = read_rubric(rubric.read_bytes(), rubric.name)
    create_study(owner(context), study, criteria)
    say(f'Created "{study}" with {counted(len(criteria), "criterion", "criteria")}.')


@commands.command()
def invite(
    context: typer.Context,
    study: StudyName,
    name: PersonName,
    role: Annotated[Role, typer.Option(help="A lead sees all of this study.")] = Role.ANNOTATOR,
    base_url: Annotated[
        str, typer.Option(help="The address at which they reach the app.")
    ] = f"http://{LOOPBACK}:{DEFAULT_PORT}",
) -> None:
    """Print a person's sign-in link, which replaces any earlier one."""
    from workbench.workflows import invites

    typer.echo(invites.invite(open_study(context, study), name, role, base_url))


@commands.command()
def revoke(context: typer.Context, study: StudyName, name: PersonName) -> None:
    """End a person's link. Their labels stay."""
    from workbench.workflows import invites

    invites.revoke(open_study(context, study), name)
    say(f"The link of {name} no longer works.")
