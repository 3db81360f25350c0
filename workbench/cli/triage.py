"""The command that applies saved policies to new outputs."""

from pathlib import Path
from typing import Annotated

import typer

from workbench.cli.common import JudgeName, StudyName, open_study, pairs_of, say, show
from workbench.cli.files import Afresh
from workbench.cli.terminal import cancel_on_interrupt, judging_progress
from workbench.domain.decision import DEFAULT_AUDIT_SHARE
from workbench.domain.errors import WorkbenchError
from workbench.formats.paths import replacing

commands = typer.Typer()


@commands.command()
def triage(
    context: typer.Context,
    study: StudyName,
    file: Annotated[Path, typer.Argument(help="New outputs, in the columns of items.")],
    judge: JudgeName,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Each output with its decision.")],
    verdicts: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Use these, and do not run the judge.")
    ] = None,
    judge_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="For a judge that names code or a key.")
    ] = None,
    columns: Annotated[
        list[str] | None, typer.Option("--map", metavar="ROLE=COLUMN", help="As for import.")
    ] = None,
    sheet: Annotated[
        str | None, typer.Option("--sheet", "--list", metavar="NAME", help="As for import.")
    ] = None,
    afresh: Afresh = False,
    queue: Annotated[
        bool, typer.Option("--queue", help="Send the reviews and audits to the annotators.")
    ] = False,
    sample: Annotated[
        bool, typer.Option("--sample", help="Queue them, led by a small sample for the pass rate.")
    ] = False,
    audit_share: Annotated[
        float | None,
        typer.Option(
            min=0,
            max=1,
            help=f"The share of automated decisions to audit: {DEFAULT_AUDIT_SHARE} at first.",
        ),
    ] = None,
) -> None:
    """Accept, review or reject each new output by a judge's saved policies."""
    from workbench.formats.reading import stream_tables
    from workbench.formats.records.mapping import Choices
    from workbench.formats.remembered import Recalled
    from workbench.formats.roles import RowKind
    from workbench.formats.tables import read_tables
    from workbench.formats.writing import writer_for
    from workbench.presentation.import_files import mapped_as
    from workbench.presentation.imports import left_out_lines
    from workbench.presentation.triage.batch import audit_sentence, queue_sentence, rate_sentence
    from workbench.presentation.triage.saving import saving_sentence
    from workbench.presentation.triage.warnings import warning_sentence
    from workbench.workflows.importing.recalling import recall_mapping, remember_triaged
    from workbench.workflows.jobs import run_job
    from workbench.workflows.judging.files import load_judge_file
    from workbench.workflows.triage import batches, results
    from workbench.workflows.triage.deciding import triager_for
    from workbench.workflows.triage.running import triage_job
    from workbench.workflows.triage.verdict_files import DataFile, verdict_file

    if verdicts and judge_file:
        raise WorkbenchError("Give --verdicts or --judge-file, not both.")
    access, write = open_study(context, study), writer_for(out.name)
    triager = triager_for(access, judge)
    tables, given = read_tables(file, file.name), Choices(pairs_of("--map", columns), sheet=sheet)
    read = Recalled(given) if afresh else recall_mapping(access, tables, RowKind.ITEMS, (), given)
    items = stream_tables(tables, read.choices)
    for line in ([mapped_as(read.file)] if read.file else []) + left_out_lines(items.left_out):
        say(line)
    outputs = DataFile(file, file.name, read.choices)
    named = (verdicts, verdicts.name) if verdicts else None
    recorded = None if judge_file else verdict_file(access, triager, outputs, tables, named)
    if recorded and not verdicts:
        say(f"The verdicts are read from {file.name}.")
    # Opened first, so that a bad path is found before any call is paid for.
    with replacing(out) as written:
        job = triage_job(
            access,
            triager,
            file.name,
            items,
            verdicts=recorded,
            judge=load_judge_file(judge_file) if judge_file else None,
            audit_share=audit_share,
        )
        with judging_progress() as on_progress:
            batch = run_job(access, *job, on_progress, cancel_on_interrupt())
        write(results.decisions_table(access, batch), written)
    remember_triaged(access, file.name, tables, read.choices)
    if sample:
        batches.queue_sample(access, batch)
    elif queue:
        batches.queue_batch(access, batch)
    result = results.batch_result(access, batch)
    rates = map(rate_sentence, result.pass_rates)
    audits = [audit_sentence(a) for a in result.audits if a.error.n]
    saved = [saving_sentence(result.saving)] if result.saving else []
    show("\n".join([result.sentence, *saved, *rates, *audits]))
    for warning in result.warnings:
        say(f"Warning: {warning_sentence(warning)}")
    if result.offers_sample:
        say("Add --sample to send that sample to the annotators.")
    say(f"Wrote {out}, as batch {batch}. {queue_sentence(result.tally)}")
