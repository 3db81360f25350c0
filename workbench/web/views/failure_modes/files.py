"""Notes and failure modes, as a file."""

from functools import partial

import streamlit as st

from workbench.presentation.imports import import_lines
from workbench.web import text, visit
from workbench.web.downloads import FORMATS, download_button
from workbench.workflows.note_files import export_notes, import_notes

_OUTCOME = "notes_imported"


def files_section() -> None:
    access = visit.access()
    text.prose(
        "One table holds the notes, the flags and the failure modes. You can fill in its "
        "failure_mode column in a spreadsheet, and import it again."
    )
    with st.container(horizontal=True):
        for label, ending in FORMATS.items():
            name = f"notes.{ending}"
            download_button(label, name, write=partial(export_notes, access, name))
    file = st.file_uploader("Notes from a file, with the columns item_id and note", width=640)
    if file and st.button("Import notes", type="primary"):
        with text.errors_shown():
            lines = import_lines(import_notes(access, file.getvalue(), file.name))
            st.session_state[_OUTCOME] = "\n".join(lines)
            st.rerun()
    if outcome := st.session_state.pop(_OUTCOME, None):
        text.callout(outcome, "good")
    text.aside("The Data page lists every import, and can undo it.")
