"""The report in a terminal."""

from collections.abc import Iterable

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from workbench.analysis.agreement import Scorecard
from workbench.analysis.report import Report
from workbench.cli.common import printable
from workbench.presentation.agreement import confusion_table
from workbench.presentation.report import first_page, outline, provenance
from workbench.presentation.section import Block, Facts, Frontier, Heading, Paragraph
from workbench.presentation.tabulate import FigureTable
from workbench.presentation.thresholds.promise import frontier_table

_STYLES = {"lead": "bold", "plain": "", "note": "dim", "warning": "yellow"}
_WIDTH_IN_A_FILE = 200


def report_blocks(report: Report, *, only_summary: bool) -> list[Block]:
    if only_summary:
        return list(first_page(report))
    ending = [Heading(2, "What was measured"), *provenance(report)] if report.criteria else []
    return [*outline(report), *ending]


def print_blocks(blocks: Iterable[Block]) -> None:
    console = Console()
    if not console.is_terminal:
        console.width = _WIDTH_IN_A_FILE
    for block in blocks:
        match block:
            case Heading(level, text):
                console.print(_text(f"\n{'#' * level} {text}", "bold cyan"), soft_wrap=True)
            case Paragraph(text, style):
                mark = "Warning: " if style == "warning" else ""
                console.print(_text(mark + text, _STYLES[style]), soft_wrap=True)
            case Facts():
                console.print(*map(_text, block.lines), sep="\n", soft_wrap=True)
            case Scorecard():
                _print_table(console, confusion_table(block))
            case Frontier(analysis):
                _print_table(console, frontier_table(analysis))
            case FigureTable():
                _print_table(console, block)


def _print_table(console: Console, table: FigureTable) -> None:
    drawn = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column, kind in table.frame.dtypes.items():
        drawn.add_column(
            _text(str(column)), justify="right" if kind == "int64" else "left", overflow="fold"
        )
    for row in table.frame.itertuples(index=False):
        drawn.add_row(*(_text(cell if isinstance(cell, str) else f"{cell:,}") for cell in row))
    console.print("", drawn)
    if table.note:
        console.print(_text(table.note, "dim"), soft_wrap=True)


def _text(text: str, style: str = "") -> Text:
    """A user's words carry no markup, and no escape codes."""
    return Text(printable(text), style)
