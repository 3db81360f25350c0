"""Settling or correcting what people said of a queued output."""

import streamlit as st

from workbench.domain.errors import ChangedMeanwhileError
from workbench.presentation.triage.decisions import standing
from workbench.web import text, visit
from workbench.web.views.item_view import show_item, widest
from workbench.workflows.triage.reviews import Review, list_reviews, open_review, settle_review

_SAVES = "reviews_settled"


def show_reviews(batch: int, size: int | None, *, is_breached: bool) -> None:
    names, unsettled, overturned = visit.cached(list_reviews, batch, at=size)
    # Only a new key moves the browser's list on to the next output.
    key = f"unsettled {batch} {st.session_state.setdefault(_SAVES, 0)}"
    if listed := _listed(names, unsettled, key):
        text.subheading("People could not settle these")
        _pick(batch, listed, "Unsettled output", key, 0)
    key = f"overturned {batch}"
    if listed := _listed(names, overturned, key):
        with st.expander("Read the audits that went wrong", expanded=is_breached):
            _pick(batch, listed, "Output on which people overturned the policy", key, 0)
    if names:
        with st.expander("Read or correct any review"):
            _pick(batch, names, "Queued output", f"queued {batch}", None)


def _listed(names: dict[int, str], among: set[int], key: str) -> dict[int, str]:
    # The one on screen stays if another lead settles it, so that a save here is not dropped unseen.
    on_screen = st.session_state.get(key)
    return {n: names[n] for n in names if n in among or n == on_screen}


def _pick(batch: int, names: dict[int, str], label: str, key: str, index: int | None) -> None:
    item_id = st.selectbox(
        label, names, index, names.__getitem__, key, placeholder="Its id", width=520
    )
    if item_id is not None:
        with st.container(border=True), text.errors_shown():
            review = open_review(visit.access(), batch, item_id)
            shown, answers = st.columns([3, 2], gap="medium")
            with shown:
                show_item(review.item, key=key, about=widest(review.questions.values()))
            with answers:
                _answer(batch, item_id, review, f"{key} {item_id}")


def _answer(batch: int, item_id: int, review: Review, key: str) -> None:
    # A press draws the page before it is handled, so what the lead saw is from the run before.
    seen = st.session_state.get(f"seen {key}", review.revision)
    st.session_state[f"seen {key}"] = review.revision
    text.prose(standing(review.final))
    if said := [
        {"role": f"{o.annotator} on {o.criterion}", "content": o.said} for o in review.opinions
    ]:
        text.quoted("Answers so far", said)
    with st.form(f"settle {key}", border=False):
        chosen = {
            criterion_id: st.radio(
                text.plain(f"{criterion.name}: {criterion.question}"),
                criterion.labels,
                None,
                text.plain,
                f"answer {key} {criterion_id}",
                captions=[text.plain(meaning) for meaning in criterion.answers.values()],
            )
            for criterion_id, criterion in review.questions.items()
        }
        if not st.form_submit_button("Save as final", type="primary"):
            return
    if not (answers := {criterion_id: label for criterion_id, label in chosen.items() if label}):
        text.callout("Choose an answer first.", "warning")
        return
    try:
        settle_review(visit.access(), batch, item_id, answers, seen)
    except ChangedMeanwhileError as change:
        text.callout(str(change), "warning")
    else:
        st.session_state[_SAVES] += 1
        visit.finish_with("Saved.")
