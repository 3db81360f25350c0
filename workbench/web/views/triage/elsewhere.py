"""Sending a batch's reviews out as a file, and taking their labels back."""

from functools import partial

import streamlit as st

from workbench.formats.records.problems import FileProblemsError
from workbench.presentation.imports import import_lines
from workbench.web import text, visit
from workbench.web.downloads import sheet_button
from workbench.web.views.data.problems import explain_words, show_problems
from workbench.workflows.triage.elsewhere import import_reviews, review_sheet

_IMPORTED = "reviews_imported"


def offer_reviews_elsewhere(batch: int) -> None:
    # The key changes with each import, which empties the form once it has been used.
    key, access = f"reviews {batch} {st.session_state.setdefault(_IMPORTED, 0)}", visit.access()
    with st.expander("Reviews made elsewhere"):
        text.prose(
            "The sheet holds this batch's open reviews and audits, with no sign of the verdicts. "
            "Fill in its labels from the top, or upload any file with an item_id and a label."
        )
        sheet_button(f"batch-{batch}-reviews", partial(review_sheet, access, batch))
        file = st.file_uploader("Labels for this batch", key=f"{key} file")
        annotator = st.text_input(
            "Who gave them, if the file does not say", key=f"{key} by", width=320
        )
        refusals = st.session_state.setdefault(f"refusals {file and file.file_id}", [])
        if refusals:
            show_problems(refusals[-1])
        unknown = [p.unknown for error in refusals for p in error.problems if p.unknown]
        read_as = explain_words(unknown, key) if unknown else {}
        if st.button("Import the labels", disabled=file is None, key=f"{key} import") and file:
            sheet = file.getvalue(), file.name
            with text.errors_shown():
                try:
                    outcome = import_reviews(access, batch, *sheet, annotator.strip(), read_as)
                except FileProblemsError as error:
                    refusals.append(error.with_traceback(None))
                    st.rerun()
                st.session_state[_IMPORTED] += 1
                visit.finish_with(" ".join(import_lines(outcome)))
