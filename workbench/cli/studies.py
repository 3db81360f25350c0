"""Commands that set a study up."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from workbench.cli.common import StudyName, open_study, owner, say
from workbench.cli.confirm import Yes, ask_first
from workbench.cli.serving import DEFAULT_PORT, LOOPBACK
from workbench.cli.terminal import printable, working
from workbench.domain.errors import WorkbenchError
from workbench.domain.phrases import counted
from workbench.domain.sample import Method, SampleDesign, is_pilot
from workbench.domain.study import Role
from workbench.formats.paths import read_file

commands = typer.Typer()
RubricFile = Annotated[Path, typer.Option(metavar="FILE", help="The criteria, in TOML or JSON.")]
PersonName = Annotated[str, typer.Argument(metavar="NAME", help="The name on their labels.")]


@commands.command()
def create(
    context: typer.Context,
    study: StudyName,
    rubric: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The criteria, in TOML or JSON."),
    ] = None,
) -> None:
    """Create a study. With no rubric, start by reading its items, or import a workbook."""
    from workbench.formats.rubric_file import read_rubric
    from workbench.workflows.studies import create_study

    criteria = read_rubric(read_file(rubric), rubric.name) if rubric else []
    create_study(owner(context), study, criteria)
    say(f'Created "{study}" with {counted(len(criteria), "criterion", "criteria")}.')


@commands.command()
def revise(
    context: typer.Context,
    study: StudyName,
    rubric: RubricFile,
    typo: Annotated[
        bool, typer.Option("--typo", help="The meaning is the same, so keep the labels.")
    ] = False,
) -> None:
    """Add or change criteria. Other words start a new version; another pass mark does not."""
    from workbench.formats.rubric_file import read_rubric
    from workbench.presentation.rubric import restated_verdicts, saved
    from workbench.workflows.rubric import revise_criteria

    criteria = read_rubric(read_file(rubric), rubric.name)
    changed = revise_criteria(open_study(context, study), criteria, same_meaning=typo)
    lines = [line for each in changed for line in (saved(each), *restated_verdicts(each))]
    say("\n".join(lines) or "Nothing has changed.")


@commands.command()
def configure(
    context: typer.Context,
    study: StudyName,
    annotators_per_item: Annotated[
        int | None, typer.Option(metavar="N", help="How many people label each item.")
    ] = None,
    show: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help='Metadata that people and judges see; "" for none.'),
    ] = None,
    hand_picked: Annotated[
        bool | None, typer.Option(help="Whether the items are not a random sample.")
    ] = None,
    high_stakes: Annotated[
        bool | None, typer.Option(help="Whether a policy may only order the review queue.")
    ] = None,
    review_on_breach: Annotated[
        bool | None, typer.Option(help="Whether a breach sends everything to review.")
    ] = None,
    group_by_prompt: Annotated[
        bool, typer.Option("--group-by-prompt", help="Group the items with one task and context.")
    ] = False,
) -> None:
    """Change a study's settings, and print them."""
    from workbench.workflows import grouping, studies

    access = open_study(context, study)
    studies.configure(
        access,
        annotators_per_item=annotators_per_item,
        shown_metadata=None if show is None else list(filter(None, show)),
        hand_picked=hand_picked,
        high_stakes=high_stakes,
        review_on_breach=review_on_breach,
    )
    if group_by_prompt:
        say(f"Made {counted(grouping.group_by_prompt(access), 'group')}.")
    now = access.study()
    typer.echo(
        f"Annotators for each item: {now.annotators_per_item}\n"
        f"Metadata shown: {printable(', '.join(now.shown_metadata)) or 'none'}\n"
        f"Hand-picked: {'yes' if now.hand_picked else 'no'}\n"
        f"High stakes: {'yes' if now.high_stakes else 'no'}\n"
        f"Review everything after a breach: {'yes' if now.review_on_breach else 'no'}"
    )


@commands.command()
def sample(
    context: typer.Context,
    study: StudyName,
    size: Annotated[int, typer.Option(min=1, help="The size in all; a larger one tops it up.")],
    seed: Annotated[int, typer.Option(min=0, help="The same seed draws the same items.")] = 0,
    groups: Annotated[bool, typer.Option("--groups", help="Draw whole groups.")] = False,
    hard: Annotated[
        bool, typer.Option("--hard", help="Oversample where judges are unsure or disagree.")
    ] = False,
    by: Annotated[str | None, typer.Option(metavar="COLUMN", help="Stratify by this.")] = None,
    equal: Annotated[
        bool, typer.Option("--equal", help="With --by, draw as many from each value.")
    ] = False,
) -> None:
    """Draw the items that people will label: at random, unless told otherwise."""
    from workbench.presentation.sampling import PILOT_NOTE, sample_headline
    from workbench.workflows.sampling import draw_sample, summarise_sample

    asked = {Method.GROUPS: groups, Method.HARD: hard, Method.STRATIFIED: by is not None}
    methods = [method for method, chosen in asked.items() if chosen] or [Method.RANDOM]
    if len(methods) > 1 or (equal and by is None):
        raise WorkbenchError("Give at most one of --groups, --hard and --by; --equal needs --by.")
    access = open_study(context, study)
    with working("Drawing…"):
        added = draw_sample(access, SampleDesign(size, seed, methods[0], by, equal))
    summary = summarise_sample(access)
    say(f"Drew {counted(added, 'item')}. {sample_headline(summary)}")
    if is_pilot(summary.draws):
        say(PILOT_NOTE)


@commands.command()
def invite(
    context: typer.Context,
    study: StudyName,
    name: PersonName,
    role: Annotated[Role, typer.Option(help="A lead sees all of this study.")] = Role.ANNOTATOR,
    base_url: Annotated[
        str | None,
        typer.Option(help="The address at which they reach the app. By default, the last served."),
    ] = None,
    yes: Yes = False,
) -> None:
    """Print a person's sign-in link, which replaces any earlier one."""
    from workbench.workflows import invites

    access = open_study(context, study)
    if known := invites.find_teammate(access, name):
        replaced = " The new link replaces theirs." if known.has_link else ""
        say(f"{known.name} is already in this study, and keeps their labels.{replaced}")
        # Scripts, and the name exactly as it is known, renew a link without being asked.
        if known.name != name and sys.stdin.isatty() and sys.stdout.isatty():
            ask_first("Is this the same person?", [], yes=yes)
    if base_url is None:
        base_url = invites.served_at(access) or f"http://{LOOPBACK}:{DEFAULT_PORT}"
    typer.echo(invites.invite_as_seen(access, name, role, base_url, seen=known))


@commands.command()
def revoke(context: typer.Context, study: StudyName, name: PersonName) -> None:
    """End a person's link. Their labels stay."""
    from workbench.workflows import invites

    invites.revoke(open_study(context, study), name)
    say(f"The link of {name} no longer works.")
