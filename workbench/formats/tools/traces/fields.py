"""Reading a record's fields, which each tool names and writes in its own way."""

from typing import Any

from workbench.formats.records.cells import short_text
from workbench.formats.tables.json_records import parse_json
from workbench.formats.tables.table import value_at


def first(record: Any, *paths: str) -> Any:
    """The value at the first of these paths that has one."""
    found = (value_at(record, path) for path in paths)
    return next((value for value in found if value not in (None, "")), None)


def text(record: Any, *paths: str) -> str:
    return short_text(first(record, *paths))


def graded(value: Any) -> Any:
    """A score as the number that it is, which a sheet holds as text."""
    number = parse_json(value.strip().replace(",", ".")) if isinstance(value, str) else None
    return number if type(number) in (int, float) else value
