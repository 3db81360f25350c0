"""Which column plays which role."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field, replace

from workbench.domain.errors import WorkbenchError
from workbench.domain.left_out import Omission
from workbench.formats.quoting import quote
from workbench.formats.records import cells
from workbench.formats.records.problems import CellError
from workbench.formats.roles import ESSENCE, ROLES, RowKind, fold, spellings
from workbench.formats.tables.table import Table

_COLUMNS_NAMED = 30


@dataclass(frozen=True)
class Choices:
    """What the user says about a file, beyond what is recognised in it."""

    columns: Mapping[str, str] = field(default_factory=dict)
    """Role to column or path. An empty column leaves the role out."""
    constants: Mapping[str, str] = field(default_factory=dict)
    """Role to the one value that it has in every row, such as the judge's name. The version
    of one criterion among several has the role that `version_role` gives."""
    read_as: Mapping[str, str] = field(default_factory=dict)
    """A word in the file to the label or criterion that it means. Empty means missing.
    `CRITERION:WORD` holds for that criterion alone."""
    metadata: Set[str] = frozenset()
    """Columns that play no role, whatever their headers say."""
    sheet: str | None = None
    """The sheet of a workbook, or the path of a list inside a JSON object."""
    defaults: Mapping[str, str] = field(default_factory=dict)
    """Like `constants`, for roles that no column turns out to play."""
    split: Sequence[str] = ()
    """Columns of lists, whose entries each get a row. The first lists the outputs."""
    is_wide: bool | None = None
    """Whether each person or judge has a column, or each answer a row. None to work it out."""
    keeps_places: bool = False
    """A chosen output stays the first of its pair, because the study holds it so."""

    def constants_of(self, holds: RowKind) -> dict[str, str]:
        return {r: v for r, v in self.constants.items() if r.partition(":")[0] in ROLES[holds]}


def version_role(criterion: str) -> str:
    return f"criterion_version:{criterion}"


@dataclass(frozen=True)
class Part:
    """A table with the meaning of its columns. One file may give several."""

    holds: RowKind
    table: Table
    columns: Mapping[str, str]
    constants: Mapping[str, str] = field(default_factory=dict)
    read_as: Mapping[str, str] = field(default_factory=dict)
    ambiguous: Mapping[str, list[str]] = field(default_factory=dict)
    """The roles that several columns could play."""
    is_wide: bool = False
    """Its rows are items, so an empty cell says only that there is no answer."""
    ignored: frozenset[str] = frozenset()
    """Columns that other parts read, and that are therefore not metadata."""

    def has(self, role: str) -> bool:
        return role in self.columns or role in self.constants

    def without(self, role: str) -> "Part":
        return replace(self, columns={r: c for r, c in self.columns.items() if r != role})

    @property
    def has_essence(self) -> bool:
        return any(self.has(role) or role in self.ambiguous for role in ESSENCE[self.holds])

    @property
    def paths(self) -> set[str]:
        """Those that it reads, with each column of a key."""
        keys = (self.table.key_columns(path) for path in self.columns.values())
        return {*self.columns.values(), *(column for key in keys for column in key)}


def could_hold(table: Table, holds: RowKind | None) -> bool:
    """Whether its headers show rows of that kind or, with None, of any."""
    kinds = [holds] if holds else RowKind
    return any(map_columns(kind, table, Choices()).has_essence for kind in kinds)


def left_out_of(parts: Iterable[Part]) -> list[Omission]:
    """What their tables lack, said once where several come from one source."""
    return list(dict.fromkeys(each for part in parts for each in part.table.left_out))


def map_columns(
    holds: RowKind, table: Table, choices: Choices, reserved: Set[str] = frozenset()
) -> Part:
    """Take the user's choices, and recognise the other roles among the headers not `reserved`."""
    roles = ROLES[holds]
    chosen = {role: path for role, path in choices.columns.items() if role in roles}
    # The choice may be meant for the items that come in the same file.
    is_beside = holds is not RowKind.ITEMS and chosen.get("system")
    system = chosen.pop("system") if is_beside else None
    constants = choices.constants_of(holds)
    columns = {role: find_column(table, path) for role, path in chosen.items() if path}
    ambiguous = {}
    for role in roles:
        if role in chosen or role in constants:
            continue
        taken = {*columns.values(), *reserved, *choices.metadata}
        found = _candidates(holds, role, [c for c in table.columns if c not in taken])
        if role == "confidence":
            found = [column for column in found if holds_probabilities(table, column)]
        if len(found) == 1:
            columns[role] = found[0]
        elif found:
            ambiguous[role] = found
    if system in table.columns:
        columns["system"] = str(system)
    unplayed = set(roles) - {*columns, *constants, *ambiguous}
    # A sheet may be signed on some rows only.
    unplayed |= {"annotator"} & columns.keys() - constants.keys()
    constants |= {role: value for role, value in choices.defaults.items() if role in unplayed}
    if "model" in columns and "judge" not in {*columns, *constants, *ambiguous, *chosen}:
        columns["judge"] = columns["model"]
    return Part(holds, table, columns, constants, choices.read_as, ambiguous)


def holds_probabilities(table: Table, column: str) -> bool:
    """A confidence may also be a word or a grade, which says no chance."""
    given, chances = [row[column] for row in table.head() if column in row], 0
    for cell in given:
        with suppress(CellError):
            cells.probability(cell)
            chances += 1
    return bool(given) and 2 * chances >= len(given)


def _candidates(holds: RowKind, role: str, headers: list[str]) -> list[str]:
    """The headers that are the role's own name or, failing that, a common spelling of it."""
    folded = {header: fold(re.sub(r" \(column \d+\)$", "", header)) for header in headers}
    exact = [header for header in headers if folded[header] == fold(role)]
    return exact or [header for header in headers if folded[header] in spellings(holds, role)]


def find_column(table: Table, path: str) -> str:
    if path in table.columns or table.key_columns(path):
        return path
    alike = [column for column in table.columns if fold(column) == fold(path)]
    if len(alike) == 1:
        return alike[0]
    if next(table.values(path), None) is None:
        raise WorkbenchError(f"{table.name} has no column {quote(path)}. {list_columns(table)}")
    return path


def list_columns(table: Table) -> str:
    paths = table.paths()
    more = " and more" if len(paths) > _COLUMNS_NAMED else ""
    return f"Its columns: {', '.join(map(quote, paths[:_COLUMNS_NAMED])) or 'none'}{more}."
