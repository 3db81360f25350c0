"""Commands that freeze a calibration and hold later judges to it."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from workbench.cli.common import (
    EXIT_FAILED,
    EXIT_INCONCLUSIVE,
    JudgeName,
    StudyName,
    explained,
    open_study,
    owner,
    pairs_of,
    printable,
    say,
    show,
)
from workbench.cli.terminal import judging_progress
from workbench.domain.regression_set import Result, Tolerances
from workbench.formats.paths import replacing

commands = typer.Typer()
SetFile = Annotated[Path, typer.Argument(metavar="FILE", help="A file that freeze wrote.")]
_USUAL = Tolerances()
_LIBRARY_BYTES = 350_000_000
_EXIT_CODES = {Result.PASS: 0, Result.FAIL: EXIT_FAILED, Result.INCONCLUSIVE: EXIT_INCONCLUSIVE}


def _file_option(about: str) -> typer.models.OptionInfo:
    return typer.Option(metavar="FILE", help=about)


@commands.command()
def freeze(
    context: typer.Context,
    study: StudyName,
    judge: JudgeName,
    out: Annotated[Path, _file_option("The file to write and commit, such as set.jsonl.")],
    reviews: Annotated[
        bool, typer.Option("--reviews", help="Freeze its reviewed outputs, in place of the sample.")
    ] = False,
    batches: Annotated[
        list[int] | None, typer.Option("--batch", metavar="N", help="Only this batch's reviews.")
    ] = None,
) -> None:
    """Write the labelled items, a judge's verdicts and its policies as a regression set."""
    from workbench.presentation.monitoring.keeping import left_out
    from workbench.presentation.regression.draft import draft_warnings, frozen_as, set_contents
    from workbench.workflows.monitoring.keeping import draft_reviewed_set
    from workbench.workflows.regression.freezing import draft_set
    from workbench.workflows.regression.stored import keep_set, list_sets

    access = open_study(context, study)
    if reviews or batches:
        draft, taken = draft_reviewed_set(access, judge, batches or ())
        say(f"Each output is weighted by its chance of being labelled. {left_out(taken)}".strip())
    else:
        draft = draft_set(access, judge)
    for warning in draft_warnings(draft):
        say(warning)
    earlier = list_sets(access)
    kept = keep_set(access, draft.frozen, out)
    say(f"Wrote {out}. {set_contents(draft)}")
    say(frozen_as(kept.number, is_new=kept not in earlier))


@commands.command()
def load(context: typer.Context, study: StudyName, file: SetFile) -> None:
    """Create a study from a regression set."""
    from workbench.formats.regression_file import read_set
    from workbench.workflows.regression.stored import create_study_from_set

    frozen = read_set(file, file.name)
    create_study_from_set(owner(context), study, frozen)
    say(f'Created "{study}" from {file.name}.')


@commands.command()
def check(
    file: SetFile,
    judge_file: Annotated[Path | None, _file_option("A judge to ask afresh.")] = None,
    verdicts: Annotated[Path | None, _file_option("Verdicts made elsewhere.")] = None,
    judge: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose verdicts, where the file has several.")
    ] = None,
    columns: Annotated[
        list[str] | None,
        typer.Option("--map", metavar="ROLE=COLUMN", help="A column's role among the verdicts."),
    ] = None,
    rubric: Annotated[Path | None, _file_option("Today's criteria, if they may differ.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    junit: Annotated[Path | None, _file_option("Write JUnit XML.")] = None,
    markdown: Annotated[Path | None, _file_option("Write a summary in Markdown.")] = None,
    floor: Annotated[float, typer.Option(help="A smaller drop never fails.")] = _USUAL.floor,
    class_floor: Annotated[float, typer.Option(help="The same in a class.")] = _USUAL.class_floor,
    margin: Annotated[float, typer.Option(help="A pass rules out this drop.")] = _USUAL.margin,
    class_margin: Annotated[float, typer.Option(help="The same in a class.")] = _USUAL.class_margin,
    fail_on_lost_certificate: Annotated[
        bool,
        typer.Option(
            "--fail-on-lost-certificate",
            help="Also fail if a frozen threshold is no longer certified.",
        ),
    ] = False,
) -> None:
    """Test whether a judge got worse. Exits 0 on pass, 1 on fail and 3 if inconclusive."""
    with _errors_reported(junit, markdown):
        _require_room_for_libraries()
        from workbench.presentation.regression import ci_files
        from workbench.presentation.regression.check import check_json, check_lines
        from workbench.workflows.regression.candidates import check_file

        # What a python judge prints must not end up in the JSON.
        with redirect_stdout(sys.stderr), judging_progress() as on_progress:
            found = check_file(
                file,
                Tolerances(floor, class_floor, margin, class_margin, fail_on_lost_certificate),
                judge_file=judge_file,
                verdicts=verdicts,
                judge=judge,
                rubric_file=rubric,
                on_progress=on_progress,
                columns=pairs_of("--map", columns),
            )
        if as_json:
            printed = json.dumps(check_json(found), indent=2, allow_nan=False)
        else:
            printed = "\n".join(map(printable, check_lines(found)))
        _write(junit, ci_files.to_junit(found))
        _write(markdown, ci_files.to_markdown(found).encode())
    show(printed)
    raise typer.Exit(_EXIT_CODES[found.result])


def _require_room_for_libraries() -> None:
    """OpenBLAS hangs, or exits with 1, if it cannot reserve each thread's buffer as it loads."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Reserved and never touched, so it costs nothing, and raises MemoryError under too low a cap.
    bytes(_LIBRARY_BYTES)


@contextmanager
def _errors_reported(junit: Path | None, markdown: Path | None) -> Iterator[None]:
    """Whatever ends the check, even a kill, CI is never left with the files of an earlier pass."""
    from workbench.presentation.ci_formats import error_as_junit, error_as_markdown

    def report(message: str) -> None:
        # If one of the files cannot be written, the other still is.
        try:
            _write(junit, error_as_junit(message))
        finally:
            _write(markdown, error_as_markdown(message).encode())

    report("The check did not finish. It was stopped, or ran out of memory.")
    try:
        yield
    except Exception as error:
        report(explained(error))
        raise


def _write(path: Path | None, content: bytes) -> None:
    if path:
        with replacing(path) as file:
            file.write(content)
