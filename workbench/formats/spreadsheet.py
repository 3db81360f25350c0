"""Tables written for a spreadsheet to open, in which text never becomes a formula."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

# Text that already begins with the guard gets another, so that taking one off is always right.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")


def guard(text: str) -> str:
    return "'" + text if _FORMULA.match(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def cell_text(value: Any) -> str:
    """Any value as the text of one cell."""
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False, default=str)


def csv_lines(
    columns: Sequence[str], rows: Iterable[Iterable[Any]], delimiter: str = ","
) -> Iterator[bytes]:
    # Without the byte-order mark, Excel reads UTF-8 as the computer's own code page.
    line = io.StringIO("\ufeff")
    line.seek(1)
    # Quoting all text keeps a cell whole in a spreadsheet that splits on another delimiter.
    writer = csv.writer(line, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC)
    for row in chain([columns], rows):
        writer.writerow(map(_csv_cell, row))
        yield line.getvalue().encode(errors="replace")
        line.seek(0)
        line.truncate()


def to_csv(frame: "pd.DataFrame") -> bytes:
    cells = frame.astype(object).where(frame.notna(), None)
    return b"".join(csv_lines(list(map(str, frame.columns)), cells.itertuples(index=False)))


def _csv_cell(value: Any) -> Any:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value
    return guard(cell_text(value) if isinstance(value, bool | list | dict | None) else str(value))
