"""Each failure mode with its rate, and what a lead can do with it."""

from functools import partial
from uuid import uuid4

import streamlit as st

from workbench.analysis.notes.rates import ErrorAnalysis, Occurrence
from workbench.domain.names import MAX_NAME_LENGTH
from workbench.domain.note import MAX_DESCRIPTION_LENGTH, FailureMode
from workbench.domain.phrases import counted
from workbench.domain.rubric import Criterion
from workbench.presentation.failure_modes import caveats, counts, how_often, method
from workbench.web import confirm, navigation, text, visit
from workbench.web.views.criterion_form import choose_shape, spec_fields
from workbench.workflows import failure_modes
from workbench.workflows.rubric import current_rubric


def modes_section(found: ErrorAnalysis) -> None:
    if not found.occurrences:
        text.prose("Sort some notes first. Each failure mode is then listed here, with its rate.")
        return
    if lines := caveats(found):
        text.callout(" ".join(lines), "warning")
    asked = {criterion.name for criterion in current_rubric(visit.access())}
    for each in found.occurrences:
        others = [other.mode for other in found.occurrences if other is not each]
        _row(each, others, is_asked=each.mode.criterion in asked)
    text.aside(method(found))
    if asked:
        navigation.link_to("label", "Label the items")
        navigation.link_to("team", "Invite annotators")


def _row(each: Occurrence, others: list[FailureMode], *, is_asked: bool) -> None:
    mode = each.mode
    key = f"beside_mode_{mode.id}"
    with st.container(border=True, horizontal=True, vertical_alignment="center", key=key):
        with st.container(gap="xxsmall"):
            text.subheading(mode.name)
            if mode.description:
                text.aside(mode.description)
        with st.container(gap="xxsmall", width=190):
            text.prose(how_often(each))
            text.aside(counts(each))
        with st.container(horizontal=True, width="content", gap="xsmall"):
            if is_asked:
                st.page_link(
                    navigation.page("criteria"),
                    label="Is a criterion",
                    icon=":material/check:",
                    width=150,
                )
            elif st.button("Make a criterion", f"criterion {mode.id}", type="primary", width=150):
                with text.errors_shown():
                    _draft(mode, failure_modes.draft_criterion(visit.access(), mode), uuid4().hex)
            if st.button("Rename", f"rename {mode.id}"):
                _rename(mode, uuid4().hex)
            if st.button("Merge", f"merge {mode.id}", disabled=not others):
                _merge(mode, others)
            confirm.button(
                "Delete",
                of=mode.id,
                question=f"Delete the failure mode “{mode.name}”?",
                consequence=f"This unsorts {counted(each.notes, 'note')}. The notes are kept, and "
                "so is any criterion that was made from it.",
                act=partial(_delete, mode),
            )


# Otherwise the second half of a double click would land on the backdrop, and close it.
@st.dialog("Draft criterion", width="medium", dismissible=False)
def _draft(mode: FailureMode, draft: Criterion, key: str) -> None:
    text.aside(
        "Annotators and judges will read this on every item. The examples are notes, without the "
        "names and figures that would give away their own items. Quote no item of the study."
    )
    kind, count = choose_shape(key, draft)
    with st.form(key, border=False, enter_to_submit=False):
        name = st.text_input("Short name", draft.name, key=f"{key}_name")
        spec = spec_fields(key, kind, count, draft)
        is_saved = _submitted("Add criterion")
    if is_saved:
        with text.errors_shown():
            criterion = Criterion.from_spec(name, spec)
            failure_modes.make_criterion(visit.access(), mode, criterion)
            visit.finish_with(f"Added {criterion.name}. It can be labelled now.")


@st.dialog("Rename", dismissible=False)
def _rename(mode: FailureMode, key: str) -> None:
    with st.form(key, border=False):
        name = st.text_input("Name", mode.name, MAX_NAME_LENGTH)
        description = st.text_area(
            "What it means", mode.description, max_chars=MAX_DESCRIPTION_LENGTH
        )
        is_saved = _submitted("Save")
    if is_saved:
        with text.errors_shown():
            failure_modes.rename_mode(visit.access(), mode, name, description)
            visit.finish_with("Saved.")


@st.dialog("Merge", dismissible=False)
def _merge(mode: FailureMode, others: list[FailureMode]) -> None:
    with st.form(f"merge {mode.id}", border=False):
        text.prose(f"The notes in “{mode.name}” move, and its name goes. This cannot be undone.")
        only = 0 if len(others) == 1 else None
        into = st.selectbox("Merge it into", others, only, format_func=lambda other: other.name)
        is_merged = _submitted("Merge them")
    if is_merged:
        with text.errors_shown():
            failure_modes.merge_modes(visit.access(), mode, into or mode)
            visit.finish_with(f"Merged “{mode.name}” into “{(into or mode).name}”.")


def _submitted(label: str) -> bool:
    with st.container(horizontal=True):
        is_pressed = st.form_submit_button(label, type="primary")
        if st.form_submit_button("Cancel", shortcut="Esc"):
            st.rerun()
    return is_pressed


def _delete(mode: FailureMode) -> str:
    failure_modes.delete_mode(visit.access(), mode)
    return f"Deleted “{mode.name}”."
