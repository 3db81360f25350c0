"""JSON and JSON Lines."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any

from workbench.domain.errors import WorkbenchError
from workbench.formats import limits
from workbench.formats.quoting import quote
from workbench.formats.roles import KNOWN_HEADERS, fold
from workbench.formats.tables.table import NumberedRecord, Record, Table

_LINES_NAME = re.compile(r"\.(jsonl|ndjson)(\.gz)?$", re.IGNORECASE)
_ARRAY = re.compile(r"[\s\ufeff]*\[")
_GAP = re.compile(r"[\s\ufeff]*")
_SEPARATOR = re.compile(r"[\s\ufeff,]*")
_LISTS_OF_ROWS = ("items", "labels", "verdicts", "data", "rows", "records", "results", "examples")


def _finite(number: str) -> float | None:
    return value if math.isfinite(value := float(number)) else None


# Python and Inspect write a missing number as a bare NaN.
_DECODER = json.JSONDecoder(parse_constant=_finite, parse_float=_finite, strict=False)


def parse_json(text: str) -> Any:
    """The value that a cell holds as JSON, or None."""
    try:
        value = _DECODER.decode(text)
        limits.check_field(value, "")
    except (ValueError, RecursionError, WorkbenchError):
        return None
    return value


def read_json(text: str, file_name: str) -> Table:
    """An array of objects, or objects one after another, which are numbered by their line."""
    if text.count("\n{") > limits.MAX_ROWS:
        limits.check_rows(text.count("\n{"), file_name)
    columns: Record = {}
    count = 0
    for count, (number, record, span) in enumerate(_records(text, file_name), 1):
        columns |= record
        limits.check_rows(count, file_name)
        limits.check_columns(len(columns), file_name)
        if _may_pass_a_limit(text, *span):
            for column, value in record.items():
                limits.check_field(value, f"{file_name}, row {number}, column {quote(column)}")
    is_document = count == 1 and not _LINES_NAME.search(file_name) and not _ARRAY.match(text)
    if is_document and (rows := _rows_inside(columns)):
        limits.check_rows(len(rows), file_name)
        return Table.of(file_name, list(enumerate(rows, 1)))

    def read_rows() -> Iterator[NumberedRecord]:
        return ((number, record) for number, record, _ in _records(text, file_name) if record)

    return Table(file_name, list(columns), read_rows)


def _may_pass_a_limit(text: str, start: int, end: int) -> bool:
    brackets = text.count("{", start, end) + text.count("[", start, end)
    return brackets > limits.MAX_NESTING or end - start > limits.MAX_FIELD_CHARACTERS


def _records(text: str, file_name: str) -> Iterator[tuple[int, Record, tuple[int, int]]]:
    in_array = bool(_ARRAY.match(text))
    position = _skip(_GAP, text, _skip(_ARRAY, text, 0))
    number = previous = 0
    while position < len(text):
        if in_array and text[position] == "]":
            if _skip(_GAP, text, position + 1) == len(text):
                return
            raise WorkbenchError(f"{file_name} goes on after its array ends. Keep to one array.")
        number = number + 1 if in_array else (number or 1) + text.count("\n", previous, position)
        record, end = _record_at(text, position, f"{file_name}, row {number}")
        yield number, record, (position, end)
        previous, position = position, _skip(_SEPARATOR, text, end)
    if in_array:
        raise WorkbenchError(f"{file_name} ends before its array does. Export it again.")


def _record_at(text: str, position: int, place: str) -> tuple[Record, int]:
    try:
        record, end = _DECODER.raw_decode(text, position)
    except RecursionError:
        limits.refuse_nesting(place)
    except ValueError as error:
        raise WorkbenchError(
            f"{place} is not valid JSON ({error}). Correct it, or export the file again."
        ) from error
    if not isinstance(record, dict):
        raise WorkbenchError(f'{place} is not an object. Write each row as {{"column": value}}.')
    return record, end


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


def _rows_inside(document: Record) -> list[Record] | None:
    """The rows of a document such as `{"data": [...]}`, unless it is one row itself."""
    lists = {
        key: value
        for key, value in document.items()
        if isinstance(value, list) and value and all(isinstance(row, dict) for row in value)
    }
    if len(lists) != 1:
        return None
    [(key, rows)] = lists.items()
    is_a_row = key == "messages" or any(fold(name) in KNOWN_HEADERS for name in document)
    return rows if key in _LISTS_OF_ROWS or not (is_a_row or "eval" in document) else None
