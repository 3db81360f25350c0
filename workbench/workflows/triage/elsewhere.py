"""Reviews that are made outside the app: the sheet to send out, and the labels that come back."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from workbench.analysis.triage.final import final_decisions
from workbench.domain.imports import Imported
from workbench.formats.roles import RowKind
from workbench.formats.tables.table import Table
from workbench.judges.case import criteria_for
from workbench.presentation.imports import how_it_was_read
from workbench.store import criteria, triages
from workbench.workflows.access import StudyAccess
from workbench.workflows.importing import Choices, import_files, read_incoming
from workbench.workflows.labelling.sheets import sheet_to_label
from workbench.workflows.triage.evidence import load_outputs, read_batch


def review_sheet(access: StudyAccess, triage_id: int) -> Table:
    """The queued outputs that still lack an answer, in order, with no sign of a verdict."""
    with access.read() as (session, study, _):
        row = triages.numbered_triage(session, study.id, triage_id)
        batch = read_batch(session, row, queued_only=True)
        rubric = list(criteria.current_criteria(session, study.id).values())

    final, is_pair = final_decisions(batch), batch.decisions["is_pair"].to_dict()
    asked = {pair: {each.name for each in criteria_for(pair, rubric)} for pair in (False, True)}
    queue = [key for key in batch.queue if asked[is_pair[key]] - final[key].answers.keys()]
    outputs = partial(load_outputs, access, triage_id, queue)
    return sheet_to_label(outputs, rubric, study.shown_metadata)


def import_reviews(
    access: StudyAccess,
    triage_id: int,
    content: Path | bytes,
    name: str,
    annotator: str = "",
    read_as: Mapping[str, str] | None = None,
) -> Imported:
    """`annotator` gave those labels that name nobody."""
    choices = Choices(defaults={"annotator": annotator} if annotator else {}, read_as=read_as or {})
    file = read_incoming(access, RowKind.LABELS, content, name, choices)
    # The sheet's texts are the batch's own, and no items to import.
    reading = how_it_was_read(replace(file.layout, others=[]))
    return import_files(access, [replace(file, reading=reading)], batch=triage_id)[0]
