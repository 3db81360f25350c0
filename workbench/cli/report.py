"""The report command."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from workbench.cli.common import StudyName, open_study, say, show
from workbench.cli.terminal import working
from workbench.domain.errors import WorkbenchError
from workbench.formats.paths import replacing

commands = typer.Typer()


@contextmanager
def _uncollected() -> Iterator[None]:
    """A report keeps nearly all that it makes, so looking for garbage in it is wasted."""
    gc.disable()
    try:
        yield
    finally:
        # This makes every object old, or the next allocation would have them all walked.
        gc.freeze()
        gc.unfreeze()
        gc.enable()


@commands.command()
@_uncollected()
def report(
    context: typer.Context,
    study: StudyName,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE", dir_okay=False, help="Write one file that opens offline."),
    ] = None,
    summary: Annotated[
        bool, typer.Option("--summary", help="Only the one page for a manager.")
    ] = False,
    criterion: Annotated[
        str | None, typer.Option(metavar="NAME", help="Report on this criterion alone.")
    ] = None,
    judge: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="NAME or NAME@VERSION. Repeat it to compare judges."),
    ] = None,
    slice_by: Annotated[
        list[str] | None,
        typer.Option(
            "--slice",
            metavar="COLUMN",
            help="Show agreement for each value of a column. It may be repeated.",
            show_default="columns with few values",
        ),
    ] = None,
    bands: Annotated[
        str | None,
        typer.Option(
            metavar="EDGES",
            help="The edges of the probability bands.",
            show_default="0.1,0.3,0.5,0.7,0.9",
        ),
    ] = None,
) -> None:
    """Say how far people agree, how far each judge agrees with them, and what it may decide."""
    import pydantic_core

    from workbench.analysis.calibration import DEFAULT_EDGES
    from workbench.cli.report_text import print_blocks, report_blocks
    from workbench.presentation.calibration import read_edges
    from workbench.presentation.report import to_json
    from workbench.workflows.reporting import load_report

    if summary and as_json:
        raise WorkbenchError("The summary is for reading. Give --summary or --json, not both.")
    with working("Working it out…"):
        access = open_study(context, study)
        found = load_report(
            access,
            criterion=criterion,
            judges=judge or (),
            slice_by=slice_by or (),
            edges=DEFAULT_EDGES if bands is None else read_edges(bands),
            with_trends=bool(html) or not as_json,
        )
        # Findings are worked out when first asked for, which is best done under the spinner.
        fields = to_json(found) if as_json else None
        blocks = [] if as_json or html else report_blocks(found, only_summary=summary)
        if html:
            from workbench.web.report_html import to_html

            with replacing(html) as file:
                file.write(to_html(found, only_summary=summary))
    if html:
        say(f"Wrote {html}.")
    if as_json:
        show(
            pydantic_core.to_json(fields, indent=2, ensure_ascii=True, inf_nan_mode="null").decode()
        )
    else:
        print_blocks(blocks)
