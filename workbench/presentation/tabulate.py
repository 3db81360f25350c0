"""Turning figures into a table: of words to read, and of numbers to download."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from workbench.domain.estimate import Estimate
from workbench.domain.phrases import decimal, percent, with_interval


@dataclass(frozen=True, eq=False)
class FigureTable:
    name: str
    """For the file that it downloads as."""
    cells: pd.DataFrame
    """Each is a `Cell`."""
    note: str
    """How to read it, what it left out, and why any figure in it is undefined."""

    @cached_property
    def frame(self) -> pd.DataFrame:
        return as_words(self.cells).fillna("")


class Figure(NamedTuple):
    """An estimate and how to write its numbers. None where it does not apply."""

    estimate: Estimate | None
    write: Callable[[float], str] = decimal
    after: str = ""
    """Words that follow it on screen."""


class Number(NamedTuple):
    """A figure that has no interval, and how to write it."""

    value: float | None
    write: Callable[[float], str] = "{:,}".format


Cell = Figure | Number | str | int | None
_INTERVAL = " (95% interval)"
_IN_FILES = {"graders": {"Judge": "Grader"}, "ranking": {"Tied by the judge": "Tied by the grader"}}
"""By table, the headings that scripts know in a download, where the page has others."""


def share(estimate: Estimate | None) -> Figure:
    return Figure(estimate, percent)


def list_figures(name: str, figures: Mapping[str, Cell], *notes: str) -> FigureTable:
    rows = [
        {
            "Figure": title,
            f"Value{_INTERVAL}": cell,
            "Items": Number(cell.estimate.n) if isinstance(cell, Figure) and cell.estimate else "",
        }
        for title, cell in figures.items()
        if _written(cell) is not None
    ]
    return tabulate(name, rows, *notes)


def tabulate(name: str, rows: Iterable[Mapping[str, object]], *notes: str) -> FigureTable:
    """Columns that apply to no row are dropped."""
    rows = list(rows)
    reasons = [
        _why(str(row.get("Figure", column)), cell.estimate)
        for row in rows
        for column, cell in row.items()
        if isinstance(cell, Figure) and cell.estimate and cell.estimate.reason
    ]
    cells = pd.DataFrame(rows)
    note = " ".join(dict.fromkeys(filter(None, [*notes, *reasons])))
    return FigureTable(name, cells.loc[:, as_words(cells).notna().any()], note)


def as_words(cells: pd.DataFrame) -> pd.DataFrame:
    words = cells.copy()
    for name, column in cells.items():
        if _holds_figures(column):
            words[name] = pd.Series([_written(cell) for cell in column], column.index)
    return words


def row_in_words(row: Mapping[str, Cell]) -> dict[str, str]:
    return {column: str(_written(cell)) for column, cell in row.items()}


def as_numbers(cells: pd.DataFrame, table: str) -> pd.DataFrame:
    """Unrounded, with shares as fractions. An estimate takes a column for each of its parts."""
    columns: dict[object, object] = {}
    for name, column in cells.items():
        columns |= dict(_split(str(name), column)) if _holds_figures(column) else {name: column}
    return pd.DataFrame(columns, index=cells.index).rename(columns=_IN_FILES.get(table, {}))


def _holds_figures(column: pd.Series) -> bool:
    return column.dtype == object and any(isinstance(cell, Figure | Number) for cell in column)


def _split(name: str, column: pd.Series) -> Iterator[tuple[str, pd.Series]]:
    parts = pd.DataFrame([_parts(cell) for cell in column], column.index, dtype=object)
    for part in ("", "low", "high", "n", "note"):
        if part in parts:
            yield f"{name.removesuffix(_INTERVAL)} {part}".rstrip(), parts[part]


def _parts(cell: object) -> dict[str, object]:
    match cell:
        case Figure(Estimate(value, low, high, n)):
            return {"": value, "low": low, "high": high, "n": n}
        case Number():
            return {"": cell.value}
        case int() | float():
            return {"": cell}
    return {"": None, "note": cell} if isinstance(cell, str) and cell else {"": None}


def _why(figure: str, estimate: Estimate) -> str:
    state = "is undefined" if estimate.value is None else "needs care"
    return f'"{figure}" {state} here. {estimate.reason}'


def _written(cell: object) -> object:
    if isinstance(cell, Figure):
        return with_interval(cell.estimate, cell.write) + cell.after if cell.estimate else None
    if isinstance(cell, Number):
        return None if cell.value is None else cell.write(cell.value)
    return cell
