"""One item at a time, with what the lead can make of it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import streamlit as st

from workbench.analysis.evidence import Judged
from workbench.analysis.improving.mistakes import Review, is_right
from workbench.domain.answer import Basis
from workbench.domain.errors import WorkbenchError
from workbench.domain.phrases import counted
from workbench.presentation.improving.review import corrections_sentence
from workbench.web import navigation, text, visit
from workbench.web.views.drill_down import show_example
from workbench.workflows.drill_down import Example
from workbench.workflows.improving import review as reviewing
from workbench.workflows.improving.examples import takes_examples
from workbench.workflows.improving.review import Lesson
from workbench.workflows.labelling.submissions import MAX_NOTE_LENGTH

T = TypeVar("T")
_REFUSAL = "improve_refusal"
_DISAGREEMENTS, _MARKED = "Disagreements", "Marked by you"


def show_disagreements(review: Review) -> None:
    judged = review.judged
    if judged.basis is Basis.SCORE and is_right(judged, review.on_passing).empty:
        navigation.link_to("calibration", "Recalibrate it, to turn its scores into answers")
        return
    written = reviewing.load_critiques(visit.access(), judged)
    corrected = judged.evidence.corrected
    marked = sorted({*written, *corrected}.intersection(judged.items.index))
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        shown = st.segmented_control(
            "Items to read",
            [_DISAGREEMENTS, _MARKED],
            default=_DISAGREEMENTS,
            required=True,
            key="improve_list",
            label_visibility="collapsed",
        )
        critiques = sum(bool(each.text) for each in written.values())
        text.aside(
            f"Your own so far: {counted(critiques, 'critique')}, "
            f"{counted(sum(each.is_example for each in written.values()), 'example')} and "
            f"{counted(len(corrected), 'corrected label')}."
        )
    item_ids = review.disagreements if shown == _DISAGREEMENTS else marked
    with st.container():
        if item_ids:
            # Without it, nothing says whether "yes" is praise or blame.
            text.prose(judged.criterion.question)
            _show_one_of(judged, item_ids, f"{shown} {judged.judge.id} {judged.criterion.name}")
        elif shown == _DISAGREEMENTS:
            text.prose("This version has no disagreement with people here.")
        else:
            text.prose("Items with a critique, examples and corrected labels will be listed here.")
    if sentence := corrections_sentence(review):
        text.aside(sentence)


def _show_one_of(judged: Judged, item_ids: Sequence[int], key: str) -> None:
    place = st.pagination(len(item_ids), key=f"improve {key}") if len(item_ids) > 1 else 1
    wanted = item_ids[min(place, len(item_ids)) - 1]
    for lesson in reviewing.load_lessons(visit.access(), judged, [wanted]):
        show_example(
            Example(lesson.item, lesson.opinions, lesson.verdicts),
            judged.judge.name,
            "review",
            judged.criterion.about,
        )
        _remedies(judged, lesson)


def _remedies(judged: Judged, lesson: Lesson) -> None:
    access, row = visit.access(), lesson.row_id
    # Keys name the item, so that a late press cannot land on the next one.
    scope = f"{judged.criterion.name} {judged.judge.name} {row}"
    judge_side, people_side = st.columns([3, 2], gap="medium")
    with judge_side:
        _bound(
            partial(
                st.text_area,
                max_chars=MAX_NOTE_LENGTH,
                height=80,
                placeholder="Saved when you leave the box.",
            ),
            "If the judge is wrong, say why",
            f"critique {scope}",
            lesson.critique.text,
            lambda typed: reviewing.write_critique(
                access, judged, row, typed, seen=lesson.critique.text
            ),
        )
        if takes_examples(judged.judge):
            _bound(
                partial(st.checkbox, help="The next version is shown this item, with its label."),
                "Make it an example",
                f"example {scope}",
                lesson.critique.is_example,
                lambda wanted: reviewing.pick_example(access, judged, row, wanted=wanted),
            )
    with people_side:
        _offer_correction(judged, lesson, scope)
    with st.container():
        if refusal := st.session_state.pop(_REFUSAL, None):
            text.callout(refusal, "error")


def _offer_correction(judged: Judged, lesson: Lesson, scope: str) -> None:
    correct = partial(reviewing.correct_label, visit.access(), judged, lesson.row_id)
    is_corrected = lesson.row_id in judged.evidence.corrected
    text.prose("If people are wrong, correct the label.")
    # The buttons stay put, so that the second half of a double click undoes nothing.
    with st.container(horizontal=True):
        for label in judged.criterion.labels:
            st.button(
                text.plain(f'Correct to "{label}"'),
                f"correct {scope} {label}",
                on_click=_saving,
                args=(correct, label),
                disabled=label == lesson.label,
            )
        if is_corrected:
            st.button("Take it back", f"undo {scope}", on_click=_saving, args=(correct, None))
    done = f'Corrected to "{lesson.label}", and' if is_corrected else "A correction is"
    text.aside(f"{done} recorded as not blind.")


def _bound(
    widget: Callable[..., object], label: str, key: str, stored: T, save: Callable[[T], None]
) -> None:
    """A widget that shows what is stored, and saves each change. A refused one keeps its input."""
    if _REFUSAL not in st.session_state and st.session_state.get(key) != stored:
        st.session_state[key] = stored
    widget(label, key=key, on_change=lambda: _saving(save, st.session_state[key]))


def _saving(save: Callable[[T], None], value: T) -> None:
    try:
        save(value)
    except WorkbenchError as error:
        st.session_state[_REFUSAL] = str(error)
