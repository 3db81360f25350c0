"""Sending a batch's reviews out as a file, and taking their labels back."""

from functools import partial

import streamlit as st

from workbench.presentation.imports import import_lines
from workbench.web import text, visit
from workbench.web.downloads import sheet_button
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
        if st.button("Import the labels", disabled=file is None, key=f"{key} import") and file:
            with text.errors_shown():
                outcome = import_reviews(
                    access, batch, file.getvalue(), file.name, annotator.strip()
                )
                st.session_state[_IMPORTED] += 1
                visit.finish_with(" ".join(import_lines(outcome)))
