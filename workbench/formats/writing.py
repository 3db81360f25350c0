"""Tables written as files that can be imported again."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import PurePath
from typing import IO, TYPE_CHECKING, Any

from workbench.domain.errors import WorkbenchError
from workbench.formats.label_sheet import is_label_sheet
from workbench.formats.quoting import quote
from workbench.formats.spreadsheet import cell_text, csv_lines
from workbench.formats.tables.table import Record, Table

if TYPE_CHECKING:
    import pandas as pd

_EXCEL_ROWS, _EXCEL_CHARACTERS = 1_048_575, 32_767
_WIDEST_COLUMN = 45
_ROW_GROUP_CHARACTERS = 2**24
# What XML cannot hold or would alter, and the underscore of text that looks like an escape.
_NEEDS_ESCAPE = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")

Writer = Callable[[Table, IO[bytes]], None]


def writer_for(file_name: str) -> Writer:
    """The writer for the format that the name's ending stands for."""
    writers: dict[str, Writer] = {
        ".jsonl": _write_json_lines,
        ".json": _write_json,
        ".csv": partial(_write_delimited, ","),
        ".tsv": partial(_write_delimited, "\t"),
        ".xlsx": lambda table, file: write_workbook({table.name: table}, file),
        ".parquet": _write_parquet,
    }
    suffix = PurePath(file_name).suffix.lower()
    if suffix not in writers:
        raise WorkbenchError(f"End the name {quote(file_name)} in one of {', '.join(writers)}.")
    return writers[suffix]


def to_bytes(write: Callable[[IO[bytes]], object]) -> bytes:
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def to_excel(frame: "pd.DataFrame") -> bytes:
    cells = frame.astype(object).where(frame.notna(), None).rename(columns=str)
    # Through JSON, an infinity or a date becomes its text. Excel has no cell for the first.
    rows = json.loads(json.dumps(cells.to_dict("records"), default=str), parse_constant=str)
    table = Table("table", list(cells.columns), lambda: enumerate(rows, 1))
    return to_bytes(partial(write_workbook, {table.name: table}))


def write_workbook(sheets: Mapping[str, Table], file: IO[bytes]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment
    from openpyxl.utils import get_column_letter

    def cell(sheet: Any, value: Any, wraps: bool = False) -> Any:
        # Excel keeps 15 digits, so a longer whole number is written as text.
        if value in (None, "") or (isinstance(value, int) and abs(value) < 10**15):
            return None if value == "" else value
        # Set past the library, which would round a number, and make a formula of a text.
        written = WriteOnlyCell(sheet)
        if isinstance(value, float):
            written._value = repr(value)
            return written
        written._value = _NEEDS_ESCAPE.sub(lambda m: f"_x{ord(m[0]):04X}_", cell_text(value))
        written.data_type, written.quotePrefix = "s", written._value[0] in "=+-@"
        if wraps:
            written.alignment = wrapped
        return written

    wrapped = Alignment(wrap_text=True, vertical="top")
    for table in sheets.values():
        _check_fits_excel(table)
    workbook = Workbook(write_only=True)
    for title, table in sheets.items():
        sheet = workbook.create_sheet(title)
        sheet.freeze_panes = "A2"
        is_to_read = is_label_sheet(table)
        for place, width in enumerate(_widths(table) if is_to_read else (), 1):
            sheet.column_dimensions[get_column_letter(place)].width = width
        sheet.append([cell(sheet, column) for column in table.columns])
        for row in _cells(table):
            sheet.append([cell(sheet, value, is_to_read) for value in row])
    workbook.save(file)


def _widths(table: Table) -> Iterator[int]:
    """In characters, going by the first rows."""
    head = table.head()
    for column in table.columns:
        longest = max(len(cell_text(text)) for text in [column, *(r.get(column) for r in head)])
        yield min(longest + 2, _WIDEST_COLUMN)


def _check_fits_excel(table: Table) -> None:
    for count, (number, record) in enumerate(table.rows(), 1):
        if count > _EXCEL_ROWS:
            raise WorkbenchError(
                f"Excel has too few rows for the {table.name}. Export CSV or JSON Lines."
            )
        for column, value in record.items():
            if not isinstance(value, int | float) and len(cell_text(value)) > _EXCEL_CHARACTERS:
                raise WorkbenchError(
                    f"Row {number} of the {table.name} has more in {quote(column)} than the "
                    f"{_EXCEL_CHARACTERS:,} characters of an Excel cell. Export CSV or JSON Lines."
                )


def _cells(table: Table) -> Iterable[list[Any]]:
    return ([record.get(column) for column in table.columns] for _, record in table.rows())


def _json_rows(table: Table) -> Iterable[bytes]:
    for row in _cells(table):
        record: Record = dict(zip(table.columns, row, strict=True))
        line = json.dumps(record, ensure_ascii=False)
        # Some readers take these for line ends.
        yield re.sub("[\x85\u2028\u2029]", lambda m: f"\\u{ord(m[0]):04x}", line).encode()


def _write_json_lines(table: Table, file: IO[bytes]) -> None:
    file.writelines(line + b"\n" for line in _json_rows(table))


def _write_json(table: Table, file: IO[bytes]) -> None:
    file.write(b"[")
    file.writelines((b",\n" if n else b"\n") + line for n, line in enumerate(_json_rows(table)))
    file.write(b"\n]\n")


def _write_delimited(delimiter: str, table: Table, file: IO[bytes]) -> None:
    file.writelines(csv_lines(table.columns, _cells(table), delimiter))


def _write_parquet(table: Table, file: IO[bytes]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    arrow_types = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
    arrow_types[list] = pa.list_(pa.string())
    kinds: list[set[type]] = [set() for _ in table.columns]
    for row in _cells(table):
        for found, value in zip(kinds, row, strict=True):
            if value is not None:
                found.add(_kind(value))
    # A column has one type, so any mixture is written as JSON text.
    types = [arrow_types.get(found.pop()) if len(found) == 1 else None for found in kinds]
    schema = pa.schema(
        zip(table.columns, [pa.string() if t is None else t for t in types], strict=True)
    )
    with pq.ParquetWriter(file, schema) as writer:
        for rows in _row_groups(table):
            columns = [
                [None if v is None else cell_text(v) for v in values] if kind is None else values
                for kind, values in zip(types, zip(*rows, strict=True), strict=True)
            ]
            writer.write_table(pa.table(columns, schema=schema))


def _kind(value: Any) -> type:
    """The value's type, or `object` where a Parquet column of that type could not hold it."""
    is_mixed = isinstance(value, list) and not all(type(entry) is str for entry in value)
    return object if is_mixed or (isinstance(value, int) and abs(value) >= 2**63) else type(value)


def _row_groups(table: Table) -> Iterator[list[list[Any]]]:
    rows, size = [], 0
    for row in _cells(table):
        rows.append(row)
        size += sum(len(str(value)) for value in row)
        if size >= _ROW_GROUP_CHARACTERS:
            yield rows
            rows, size = [], 0
    if rows:
        yield rows
