"""Tables written as files that can be imported again."""

import io
import json
import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import PurePath
from typing import IO, Any

from workbench.domain.errors import WorkbenchError
from workbench.formats.quoting import quote
from workbench.formats.spreadsheet import cell_text, csv_lines
from workbench.formats.tables.table import Record, Table

_EXCEL_ROWS, _EXCEL_CHARACTERS = 1_048_575, 32_767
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


def write_workbook(sheets: Mapping[str, Table], file: IO[bytes]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def cell(sheet: Any, value: Any) -> Any:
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
        return written

    for table in sheets.values():
        _check_fits_excel(table)
    workbook = Workbook(write_only=True)
    for title, table in sheets.items():
        sheet = workbook.create_sheet(title)
        sheet.freeze_panes = "A2"
        sheet.append([cell(sheet, column) for column in table.columns])
        for row in _cells(table):
            sheet.append([cell(sheet, value) for value in row])
    workbook.save(file)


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

    def column(values: list[Any]) -> pa.Array:
        kinds = {type(value) for value in values if value is not None}
        is_texts = kinds == {list} and all(type(e) is str for v in values for e in v or ())
        is_huge = kinds == {int} and any(abs(value or 0) >= 2**63 for value in values)
        if is_texts or (len(kinds) == 1 and kinds < {str, int, float, bool} and not is_huge):
            return pa.array(values)
        # A column has one type, so any mixture is written as JSON text.
        return pa.array([None if v is None else cell_text(v) for v in values], pa.string())

    records = [record for _, record in table.rows()]
    arrays = [column([record.get(name) for record in records]) for name in table.columns]
    pq.write_table(pa.table(arrays, names=table.columns), file)
