"""What the report pages share."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from workbench.analysis.caveats import Weakness
from workbench.analysis.evidence import Judged
from workbench.analysis.people import People
from workbench.domain.rubric import Criterion, Kind
from workbench.presentation.caveats import WordedCaveat
from workbench.presentation.people import people_headline
from workbench.presentation.tabulate import FigureTable
from workbench.web import downloads, tables, text, visit
from workbench.web.views.drill_down import show_items
from workbench.workflows.access import StudyAccess
from workbench.workflows.reporting import load_report

_OPENED = "report_dialogs_closed"
_ROW_HEIGHT = 35


def show_serious(caveats: Iterable[WordedCaveat]) -> None:
    """Which part a page's figures are from, and what could overturn them."""
    for caveat in sorted(caveats, key=lambda caveat: caveat.serious):
        if caveat.serious:
            text.callout(caveat.message, "warning")
        elif caveat.code is Weakness.OPEN_PART:
            text.aside(caveat.message)


def show_opening(headline: str, people: People, caveats: Iterable[WordedCaveat]) -> None:
    """The page's answer and what could overturn it, after any disagreement between people."""
    text.headline(people_headline(people) if people.poor else headline)
    show_serious(caveat for caveat in caveats if caveat.code is not Weakness.PEOPLE_DISAGREE)


def show_ending(caveats: Iterable[WordedCaveat]) -> None:
    st.header("Keep in mind")
    text.asides(caveat.message for caveat in caveats if not caveat.serious)
    offer_report()


def offer_report() -> None:
    write = partial(_written, visit.access(), only_summary=False)
    downloads.download_button("The whole report (HTML)", "judge-report.html", write)


def offer_summary() -> None:
    write = partial(_written, visit.access(), only_summary=True)
    downloads.download_button("One page for a manager", "judge-summary.html", write)


def _written(access: StudyAccess, *, only_summary: bool) -> bytes:
    from workbench.web.report_html import to_html

    return to_html(load_report(access), only_summary=only_summary)


def show_table(table: FigureTable, *, opens: bool = False, rows: int = 16) -> int | None:
    """With `opens`, a click on a row returns its position. Past `rows` it scrolls."""
    options: dict[str, Any] = {"height": 3 + _ROW_HEIGHT * (1 + min(len(table.frame), rows))}
    if opens:
        options |= {
            "key": opener_key(table.name),
            "on_select": "rerun",
            "selection_mode": "single-cell",
        }
    counts = table.cells.select_dtypes("number").columns
    options["column_config"] = dict.fromkeys(
        counts, st.column_config.NumberColumn(format="%,d", alignment="left")
    )
    event = tables.table(table.cells, table.name, table.note, **options)
    return event.selection.cells[0][0] if opens and event.selection.cells else None


def wants_pass_or_fail(criterion: Criterion) -> bool:
    """Ask, where the exact answer and pass or fail are different questions."""
    if criterion.kind is Kind.BINARY or not criterion.passing:
        return False
    views = ("Exact answer", "Pass or fail")
    view = st.segmented_control(
        "Agreement on", views, default=views[0], required=True, key="view", persist_state="session"
    )
    return view == views[1]


def opener_key(name: str) -> str:
    """A key for a widget that opens items. It changes when they close, which clears the widget."""
    return f"open_{name}_{st.session_state.get(_OPENED, 0)}"


def pick_to_open(label: str, options: Sequence[str]) -> int | None:
    """The keyboard's way to what a click on a chart or a table opens."""
    return st.selectbox(
        label,
        range(len(options)),
        index=None,
        format_func=options.__getitem__,
        placeholder=label,
        label_visibility="collapsed",
        key=opener_key(label),
        width=420,
    )


def _closed() -> None:
    st.session_state[_OPENED] = st.session_state.get(_OPENED, 0) + 1


@st.dialog("Items", width="large", on_dismiss=_closed)
def open_items(title: str, judged: Judged, item_ids: Sequence[int]) -> None:
    text.headline(title)
    show_items(judged, item_ids, opener_key("items"))
