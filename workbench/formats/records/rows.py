"""Reading a part's cells by their role, and noting where each problem lies."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, TypeVar

from workbench.domain.left_out import Reason
from workbench.formats import limits
from workbench.formats.quoting import quote
from workbench.formats.records import cells
from workbench.formats.records.mapping import Part, list_columns
from workbench.formats.records.problems import CellError, Problems, Unknown
from workbench.formats.spreadsheet import cell_text
from workbench.formats.tables.delimited import SURPLUS
from workbench.formats.tables.table import Getter, Record

T = TypeVar("T")
_WRAPPERS = (list, dict)


class Cursor:
    """Stands on one row at a time."""

    def __init__(self, part: Part, problems: Problems) -> None:
        self.part = part
        self.number = 0
        self.record: Record = {}
        self.is_sound = True
        """No problem has been found in this row."""
        self._problems = problems
        self.getters = {role: part.table.getter(path) for role, path in part.columns.items()}
        self.getters |= {
            role: _or_else(self.getters[role], value) if role in self.getters else _always(value)
            for role, value in part.constants.items()
        }
        self._decimal_mark = cache(self._find_decimal_mark)
        self._day_first = cache(self._find_day_first)

    def rows(self) -> Iterator[None]:
        for number, record in self.part.table.rows():
            self.number, self.record, self.is_sound = number, record, True
            if SURPLUS in self.record:
                self.refuse(
                    None,
                    "There are more cells than the header has. Put quotation marks around "
                    f"any cell that holds {quote(self.record[SURPLUS])}.",
                )
            else:
                yield

    def raw(self, role: str) -> Any:
        value = self.getters[role](self.record) if role in self.getters else None
        if isinstance(value, _WRAPPERS):
            self.check_length(self.part.columns[role], value)
        return value

    def check_length(self, column: str, value: list[Any] | dict[str, Any]) -> None:
        """A list or an object that is kept whole is one field, as it is in an export."""
        if len(cell_text(value)) > limits.MAX_FIELD_CHARACTERS:
            limits.refuse_length(
                f"{self.part.table.name}, row {self.number}, column {quote(column)}"
            )

    def read(self, role: str, parse: Callable[..., T], *arguments: Any) -> T | None:
        """The parsed cell, or None when it is empty or has been noted as a problem."""
        if role not in self.getters or cells.is_blank(value := self.raw(role)):
            return None
        try:
            return parse(value, *arguments)
        except CellError as error:
            self.refuse(role, str(error), error.unknown)
            return None

    def require(self, role: str, parse: Callable[..., T], *arguments: Any) -> T | None:
        if cells.is_blank(self.raw(role)):
            self.refuse(role, f"The {role.replace('_', ' ')} is missing. Fill it in.")
        return self.read(role, parse, *arguments)

    def large_number(self, role: str) -> float | None:
        return self.read(role, cells.number, lambda: self._decimal_mark(role))

    def moment(self, role: str) -> Any:
        return self.read(role, cells.moment, lambda: self._day_first(role))

    def refuse(self, role: str | None, message: str, unknown: Unknown | None = None) -> None:
        self.is_sound = False
        column = self.part.columns.get(role or "")
        self._problems.add(self.part.table.name, self.number, column, message, unknown)

    def leave_out(self, reason: Reason) -> None:
        self._problems.left_out.add(reason, self.number)

    def has_columns(self, *needs: tuple[str, ...]) -> bool:
        """Whether the mapping is settled, and has one of the roles in each of `needs`."""
        table, ambiguous = self.part.table, self.part.ambiguous
        messages = [
            f"{' and '.join(map(quote, columns))} could each be the {role}. "
            f"Choose one (--map {role}=COLUMN)."
            for role, columns in ambiguous.items()
        ]
        for roles in needs:
            if not any(self.part.has(role) or role in ambiguous for role in roles):
                messages.append(self._lacks(roles))
        for message in messages:
            self._problems.add(table.name, None, None, message)
        return not messages

    def _lacks(self, roles: tuple[str, ...]) -> str:
        role, constants = roles[0], self.part.constants
        if self.part.is_wide and role == "criterion":
            who = next(
                (f"{r}:{constants[r]}" for r in ("annotator", "judge") if r in constants),
                "adjudicated",
            )
            column = next(path for each, path in self.part.columns.items() if each != "item_id")
            return f"Say which criterion {quote(column)} answers (--map {who}:CRITERION=COLUMN)."
        fix = f'Head it "{role}", or choose it on import (--map {role}=COLUMN)'
        if role in ("annotator", "judge", "criterion"):
            fix += f", or give one name for the whole file (--set {role}=NAME)"
        if role == "annotator":
            fix += ", or mark the labels as adjudicated (--final)"
        what = " or ".join(each for each in roles if each not in ("final", "status"))
        return f"No column is the {what.replace('_', ' ')}. {fix}. {list_columns(self.part.table)}"

    def _find_decimal_mark(self, role: str) -> str | None:
        values = list(self._column(role))
        marks = cells.decimal_marks(values)
        has_comma = any("," in str(value) for value in values)
        if not marks and not has_comma and not self.part.table.may_use_decimal_comma:
            return "."
        if not marks and has_comma and self.part.table.may_use_decimal_comma:
            return None if any("." in str(value) for value in values) else ","
        return marks.pop() if len(marks) == 1 else None

    def _find_day_first(self, role: str) -> bool | None:
        orders = cells.date_orders(self._column(role))
        return orders.pop() if len(orders) == 1 else None

    def _column(self, role: str) -> Iterator[Any]:
        path = self.part.columns.get(role)
        return self.part.table.values(path) if path else iter([self.raw(role)])


def _or_else(get: Getter, value: str) -> Getter:
    """Where a role has a column too, the value is for its empty cells."""
    return lambda record: value if cells.is_blank(own := get(record)) else own


def _always(value: str) -> Getter:
    return lambda _record: value
