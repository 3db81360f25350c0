"""Finding a judge's verdicts on new outputs: in a file of their own, or beside the outputs."""

from collections.abc import Sequence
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
    """The `given` file or else the outputs' own, if that names each judge that cannot be run here.

    `tables` are the outputs'. A remembered mapping serves only a file that is unreadable without.
    """
    rubric, needed = list(triager.rubric.values()), triager.recorded_elsewhere
    if not (given or needed):
        return None
    file, holds = outputs, None
    if given and given[0] != outputs.source:
        file, tables, holds = DataFile(*given, Choices()), read_tables(*given), RowKind.VERDICTS

    def suits(choices: Choices) -> bool:
        try:
            parts = lay_out(tables, RowKind.VERDICTS, rubric, choices).parts
        except WorkbenchError:
            return False
        if given:
            return all(part.has_essence and part.has("item_id") for part in parts)
        # A bare column of scores may be anyone's, so it is used only when asked for.
        named = {part.constants.get("judge", "").casefold() for part in parts if part.is_wide}
        return named.issuperset(map(str.casefold, needed))

    if suits(file.choices):
        return file
    recalled = recall_mapping(access, tables, holds, rubric, file.choices).choices
    return file._replace(choices=recalled) if suits(recalled) else given and file
