"""Finding a judge's verdicts on new outputs: in a file of their own, or beside the outputs."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from workbench.domain.errors import WorkbenchError
from workbench.formats.layout import lay_out
from workbench.formats.reading import Source
from workbench.formats.records.mapping import Choices
from workbench.formats.roles import RowKind
from workbench.formats.tables import read_tables
from workbench.formats.tables.table import Table
from workbench.workflows.access import StudyAccess
from workbench.workflows.importing.recalling import recall_mapping
from workbench.workflows.triage.deciding import Triager


class DataFile(NamedTuple):
    source: Source
    name: str
    choices: Choices


def verdict_file(
    access: StudyAccess,
    triager: Triager,
    outputs: DataFile,
    tables: Sequence[Table],
    given: tuple[Path | bytes, str] | None,
) -> DataFile | None:
    """The `given` file, mapped as the study's last one like it. `tables` are the outputs'.

    Without one, the outputs' own file will do if it names each judge that cannot be run here.
    """
    rubric = list(triager.rubric.values())
    if given and given[0] != outputs.source:
        recalled = recall_mapping(access, read_tables(*given), RowKind.VERDICTS, rubric)
        return DataFile(*given, recalled.choices)
    if not (given or triager.recorded_elsewhere):
        return None
    choices = recall_mapping(access, tables, None, rubric, outputs.choices).choices
    named = set()
    with suppress(WorkbenchError):
        parts = lay_out(tables, RowKind.VERDICTS, rubric, choices).parts
        named = {part.constants.get("judge") for part in parts if part.is_wide}
    # A bare column of scores may be anyone's, so it is used only when asked for.
    has_them = given or named >= triager.recorded_elsewhere
    return outputs._replace(choices=choices) if has_them else None
