"""Items, labels and verdicts from a file, with no database."""

from collections.abc import Sequence

from workbench.domain.rubric import Criterion
from workbench.formats.records.mapping import Choices, Part, map_columns
from workbench.formats.roles import Holds
from workbench.formats.tables.table import Table


def plan(
    tables: Sequence[Table], holds: Holds, criteria: Sequence[Criterion], choices: Choices
) -> list[Part]:
    return [map_columns(holds, tables[0], choices)]
