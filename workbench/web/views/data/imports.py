"""The study's imports, each with a way back."""

from functools import partial

import streamlit as st

from workbench.domain.imports import ImportRecord, UndoPlan
from workbench.domain.phrases import moment
from workbench.presentation.imports import brought, undo_question, undone
from workbench.web import confirm, text, visit
from workbench.workflows.importing.undoing import list_imports, plan_undo, undo_import

_SHOWN_UNSCROLLED = 5
# It cuts through a row, which shows that there are more.
_SCROLLED_HEIGHT = 368


def imports_section() -> None:
    records = list_imports(visit.access())
    if not records:
        return
    st.subheader("Imports")
    is_long = len(records) > _SHOWN_UNSCROLLED
    with st.container(
        height=_SCROLLED_HEIGHT if is_long else "content", border=True, key="imports"
    ):
        for record in reversed(records):
            _row(record)


def _row(record: ImportRecord) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key=f"import_{record.id}"):
        with st.container(gap=None):
            text.prose(f"{record.file}: {brought(record)}")
            text.aside(f"Import {record.id}, by {record.imported_by}, {moment(record.imported_at)}")
        pressed = st.button("Undo", key=f"undo_{record.id}")
    if pressed:
        with text.errors_shown():
            plan = plan_undo(visit.access(), record.id)
            question, lines = undo_question(plan)
            consequence, act = "\n".join(lines), partial(_undo, plan)
            confirm.ask("Undo the import", question=question, consequence=consequence, act=act)


def _undo(plan: UndoPlan) -> str:
    return undone(undo_import(visit.access(), plan).record)
