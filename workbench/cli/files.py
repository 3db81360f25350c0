"""Commands that move a study's data in and out."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from workbench.cli.common import StudyName, open_study, pairs_of, say
from workbench.cli.confirm import Yes, ask_first
from workbench.cli.monitor import alert
from workbench.cli.terminal import working
from workbench.domain.errors import WorkbenchError
from workbench.formats.paths import replacing
from workbench.formats.roles import RowKind

commands = typer.Typer()
_Pairs = list[str] | None
Afresh = Annotated[
    bool, typer.Option("--afresh", help="Ignore how the study's earlier files were mapped.")
]


class What(StrEnum):
    ITEMS = "items"
    LABELS = "labels"
    VERDICTS = "verdicts"
    NOTES = "notes"
    ALL = "all"

    @property
    def holds(self) -> RowKind | None:
        return None if self is What.ALL else RowKind(self)


@commands.command("import")
def import_(
    context: typer.Context,
    what: Annotated[
        What,
        typer.Argument(
            metavar="items|labels|verdicts|notes|all",
            help="With all, whatever the file holds, as for a sheet with a column for each person.",
        ),
    ],
    study: StudyName,
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            help="CSV, TSV, Excel, Parquet, JSON, JSON Lines or another tool's export.",
        ),
    ],
    columns: Annotated[
        _Pairs,
        typer.Option(
            "--map",
            metavar="ROLE=COLUMN",
            help="A column's role: output=reply, task=data.text, id=id+model, annotator:ana=Ana.",
        ),
    ] = None,
    constants: Annotated[
        _Pairs,
        typer.Option("--set", metavar="ROLE=VALUE", help="One value for every row: judge=gpt-4."),
    ] = None,
    read_as: Annotated[
        _Pairs,
        typer.Option(
            "--read-as",
            metavar="WORD=MEANING",
            help="The label or criterion that a word stands for: good=yes. Empty means missing.",
        ),
    ] = None,
    sheet: Annotated[
        str | None,
        typer.Option(
            "--sheet",
            "--list",
            metavar="NAME",
            help="The sheet of a workbook, or the list in a JSON object.",
        ),
    ] = None,
    split: Annotated[
        _Pairs,
        typer.Option(
            metavar="COLUMN",
            help="A column of lists, to make an item of each entry. Name the outputs first.",
        ),
    ] = None,
    final: Annotated[bool, typer.Option("--final", help="The labels are adjudicated.")] = False,
    hand_picked: Annotated[
        bool, typer.Option("--hand-picked", help="Mark the whole study as no random sample.")
    ] = False,
    batch: Annotated[
        int | None, typer.Option(metavar="N", help="The labels are reviews of this triaged batch.")
    ] = None,
    afresh: Afresh = False,
    yes: Yes = False,
) -> None:
    """Import files: all of them, or nothing. Items that the study has gain any new columns."""
    from workbench.domain.imports import ImportCode, Imported, UnconfirmedError
    from workbench.presentation.import_files import lines_of_files
    from workbench.presentation.imports import HAND_PICKED_WARNING, amending_question, import_lines
    from workbench.presentation.sampling import REPEATS_WARNING
    from workbench.workflows.grouping import repeats_prompts
    from workbench.workflows.importing import Choices, import_files, read_incoming
    from workbench.workflows.note_files import import_notes

    _check_label_options(what, final=final, batch=batch, hand_picked=hand_picked)
    if what is What.NOTES and (read_as or split or hand_picked or len(files) > 1):
        raise WorkbenchError("Notes are imported one file at a time, with --map, --set or --sheet.")
    choices = Choices(
        columns=pairs_of("--map", columns),
        constants=pairs_of("--set", constants),
        read_as=pairs_of("--read-as", read_as),
        sheet=sheet,
        split=split or (),
    )
    access = open_study(context, study)
    if what is What.NOTES:
        say("\n".join(import_lines(import_notes(access, files[0], files[0].name, choices))))
        return
    if hand_picked and not access.study().hand_picked:
        say(HAND_PICKED_WARNING)

    with working("Reading…"):
        incoming = [
            read_incoming(access, what.holds, f, f.name, choices, final=final, recalls=not afresh)
            for f in files
        ]

    def attempt(*, confirmed: bool) -> list[Imported]:
        with working("Reading…") as show:
            return import_files(
                access,
                incoming,
                hand_picked=hand_picked,
                confirmed=confirmed,
                on_progress=show,
                batch=batch,
            )

    try:
        outcomes = attempt(confirmed=yes)
    except UnconfirmedError as asked:
        # That doubt changes nothing that is stored, so a script that cannot answer goes on.
        is_advice = {note.code for note in asked.consequences} == {
            ImportCode.PROBABILITY_CONTRADICTS
        }
        ask_first(*amending_question(asked), yes=is_advice and not sys.stdin.isatty())
        outcomes = attempt(confirmed=True)
    for line in lines_of_files([file.name for file in files], outcomes):
        say(line)
    if batch is not None:
        alert(access)
    if any(outcome.added[RowKind.ITEMS] for outcome in outcomes) and repeats_prompts(access):
        say(f"{REPEATS_WARNING} Run `workbench configure STUDY --group-by-prompt`.")


def _check_label_options(what: What, *, final: bool, batch: int | None, hand_picked: bool) -> None:
    if final and what is not What.LABELS:
        raise WorkbenchError("--final marks labels as adjudicated. Use it with `import labels`.")
    if batch is not None and (what is not What.LABELS or hand_picked):
        raise WorkbenchError("--batch is for reviews. Use it with `import labels` alone.")


@commands.command()
def export(
    context: typer.Context,
    what: Annotated[
        What,
        typer.Argument(
            metavar="items|labels|verdicts|notes|all",
            help="With all, the study as an Excel workbook.",
        ),
    ],
    study: StudyName,
    out: Annotated[
        Path,
        typer.Option(
            metavar="FILE", help="Ends in .jsonl (exact), .csv, .tsv, .xlsx, .parquet or .json."
        ),
    ],
    batch: Annotated[
        int | None,
        typer.Option(metavar="N", help="With items: this batch's reviews, as a sheet to fill in."),
    ] = None,
    sample: Annotated[
        bool, typer.Option("--sample", help="With items: the sample, as a sheet to fill in.")
    ] = False,
) -> None:
    """Write a file that can be imported again."""
    from workbench.formats.writing import writer_for
    from workbench.workflows.exporting import export_table, export_workbook
    from workbench.workflows.labelling.sheets import sample_sheet
    from workbench.workflows.note_files import export_notes
    from workbench.workflows.triage.elsewhere import review_sheet

    if batch is not None and what is not What.ITEMS:
        raise WorkbenchError("--batch writes the outputs to review. Use it with `export items`.")
    if sample and (what is not What.ITEMS or batch is not None):
        raise WorkbenchError(
            "--sample writes the items to label. Use it with `export items` alone."
        )
    if what is What.ALL and out.suffix.lower() != ".xlsx":
        raise WorkbenchError("The whole study is written as a workbook. End the name in .xlsx.")
    access = open_study(context, study)
    with replacing(out) as file, working("Writing…"):
        if batch is not None:
            writer_for(out.name)(review_sheet(access, batch), file)
        elif sample:
            writer_for(out.name)(sample_sheet(access), file)
        elif what is What.NOTES:
            export_notes(access, out.name, file)
        elif what.holds:
            export_table(access, what.holds, out.name, file)
        else:
            export_workbook(access, file)
    say(f"Wrote {out}.")


@commands.command()
def delete(
    context: typer.Context,
    study: StudyName,
    yes: Yes = False,
) -> None:
    """Delete a study with all its items, labels, verdicts and links."""
    from workbench.presentation.imports import listed
    from workbench.workflows.contents import count_contents, delete_study

    access = open_study(context, study)
    confirmation = study
    if not yes:
        held = listed(count_contents(access)) or "no items"
        say(f"This cannot be undone. The study holds {held}.")
        try:
            confirmation = typer.prompt("Type its name to delete it", err=True)
        except typer.Abort:
            confirmation = ""
    delete_study(access, confirmation)
    say(f'Deleted "{study}".')
