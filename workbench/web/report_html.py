"""The report as one HTML file that opens offline, and prints."""

import json
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from workbench.analysis.report import Report
from workbench.presentation.glossary import TERMS
from workbench.presentation.report import first_page, outline, provenance
from workbench.presentation.section import Block, Facts, Heading, Paragraph
from workbench.presentation.tabulate import FigureTable
from workbench.web import charts
from workbench.web.drawings import charts_of

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "assets"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def to_html(report: Report, *, only_summary: bool = False) -> bytes:
    page = _TEMPLATES.get_template("report.html").render(
        study=report.study,
        only_summary=only_summary,
        body=_laid_out(first_page(report) if only_summary else outline(report)),
        provenance=_laid_out(provenance(report)),
        terms=TERMS,
        made=f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
        version=version("judge-workbench"),
        plotly=get_plotlyjs,
        config=charts.CONFIG,
    )
    return page.encode(errors="replace")


def _laid_out(blocks: Iterable[Block]) -> Iterator[tuple[str, Any]]:
    for block in blocks:
        if isinstance(block, Heading | Paragraph | Facts | FigureTable):
            yield type(block).__name__, block
        else:
            yield (
                "Charts",
                [(words, json.loads(chart.to_json())) for words, chart in charts_of(block)],
            )
