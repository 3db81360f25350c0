"""One batch: its decisions, and how they are holding up."""

from functools import partial

import pandas as pd
import streamlit as st

from workbench.analysis.triage.warnings import UnsettledReviews
from workbench.domain.item import TEXT_ROLES
from workbench.domain.phrases import counted, moment
from workbench.domain.policy import Zone
from workbench.formats.spreadsheet import cell_text
from workbench.presentation.triage.batch import audit_row, queue_sentence, rate_sentence
from workbench.presentation.triage.saving import saving_sentence
from workbench.presentation.triage.warnings import warning_sentence
from workbench.web import confirm, navigation, text, visit
from workbench.web.downloads import FORMATS, table_button
from workbench.web.tables import height_for, table
from workbench.web.views.triage.elsewhere import offer_reviews_elsewhere
from workbench.web.views.triage.reviews import show_reviews
from workbench.workflows.access import StudyAccess
from workbench.workflows.triage import batches
from workbench.workflows.triage.batches import Batch
from workbench.workflows.triage.results import BatchResult, decisions_table

_PREVIEW_ROWS, _PREVIEW_CHARACTERS = 200, 300
_TEXT_WIDTH = 240
_PICKED = "batch"
_ALWAYS_FRESH = 1_000


def pick_batch(found: list[Batch], just_made: int | None) -> Batch:
    """A tab stays on its batch as others come and go, until a triage of its own ends."""
    by_id = {batch.id: batch for batch in found}
    if just_made in by_id or st.session_state.get(_PICKED) not in by_id:
        st.session_state[_PICKED] = just_made if just_made in by_id else found[0].id
    titles = {b.id: f"Batch {b.id}: {b.name}, {moment(b.created_at)}" for b in found}
    return by_id[
        st.selectbox("Batch", titles, format_func=titles.__getitem__, key=_PICKED, width=520)
    ]


def size_shown(batch: Batch) -> int | None:
    """What a live batch is cached under. A large one is not worked out anew at every click."""
    count = batch.live_count
    return count if count is None or count <= _ALWAYS_FRESH else _size_lately(batch.id, count)


@st.cache_resource(ttl=20, show_spinner=False)
def _size_lately(batch: int, _count: int) -> int:
    return _count


def show_batch(batch: Batch, result: BatchResult) -> None:
    access, tally = visit.access(), result.tally
    for warning in result.warnings:
        text.callout(warning_sentence(warning), "warning")
    if result.saving:
        text.prose(saving_sentence(result.saving))
    for rate in result.pass_rates:
        text.prose(rate_sentence(rate))
    may_measure = result.offers_sample and not tally.is_to_send
    if may_measure and st.button("Measure the true pass rate", key=f"sample_{batch.id}"):
        batches.queue_sample(access, batch.id)
        visit.finish_with("The few outputs that it needs are now first in the queue.")
    _decisions(access, batch.id, tally.final.total())

    st.subheader("Reviews and audits")
    text.prose(queue_sentence(tally))
    if not tally.is_to_send:
        if tally.still_open:
            navigation.link_to("label", "Label some yourself")
    elif st.button("Send to the annotators' queue", type="primary", key=f"queue_{batch.id}"):
        batches.queue_batch(access, batch.id)
        visit.finish_with("They are at the front of every annotator's queue.")
    is_unsettled = any(isinstance(each, UnsettledReviews) for each in result.warnings)
    if tally.is_queued or tally.by_people or is_unsettled:
        show_reviews(batch.id, size_shown(batch), is_breached=bool(result.errors_in_breach))
    offer_reviews_elsewhere(batch.id)
    if result.audits:
        st.subheader("Real error, beside the promise")
        audits = pd.DataFrame(map(audit_row, result.audits, result.pooled_audits))
        table(
            audits,
            f"batch-{batch.id}-audit",
            "Each audited output has one person's label. Intervals are 95%.",
            # A phone has room for three columns.
            column_order=list(dict.fromkeys(["Criterion", "Decision", "Real error", *audits])),
        )
        navigation.link_to("monitor", "Follow the policy over time")
    confirm.button(
        "Delete this batch",
        of=batch.id,
        question=f"Delete batch {batch.id}, {batch.name}?",
        consequence=_lost_with(batch, result),
        act=partial(_delete, access, batch.id),
    )


def _lost_with(batch: Batch, result: BatchResult) -> str:
    lost = (
        "Its decisions and verdicts go, and so do the labels that people gave on it. Its audits "
        "then count toward no proof and no breach."
    )
    if errors := result.errors_in_breach:
        lost = (
            f"This may erase the breach, since it holds {counted(errors, 'wrong audit')} on a "
            "breached side. The policy would then go on as if they had never been found. To "
            f"answer the breach, use Monitor. {lost}"
        )
    if batch.live_count is None:
        return lost
    if in_review := result.tally.final[Zone.REVIEW]:
        waiting = counted(in_review, "output")
        lost += f" The application will get no final decision on the {waiting} still in review."
    return f"{lost} Its ids could then be posted and decided anew."


def _delete(access: StudyAccess, batch: int) -> str:
    batches.delete_batch(access, batch)
    return f"Deleted batch {batch}."


def _decisions(access: StudyAccess, batch: int, total: int) -> None:
    st.dataframe(
        visit.cached(_preview, batch, at=min(total, _PREVIEW_ROWS)),
        hide_index=True,
        height=height_for(total),
        column_config={role: st.column_config.Column(width=_TEXT_WIDTH) for role in TEXT_ROLES},
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, ending in FORMATS.items():
            name = f"batch-{batch}-decisions.{ending}"
            table_button(label, name, partial(decisions_table, access, batch))
        if total > _PREVIEW_ROWS:
            text.aside(f"The first {_PREVIEW_ROWS} are shown. The files hold all {total:,}.")


def _preview(access: StudyAccess, batch: int) -> pd.DataFrame:
    rows = decisions_table(access, batch, _PREVIEW_ROWS)
    preview = pd.DataFrame(rows.head(_PREVIEW_ROWS), columns=rows.columns, dtype=object)
    preview = preview.dropna(axis="columns", how="all").fillna("")
    # The reason states each pass value. It goes last, where it leaves the text in view.
    preview["reason"] = preview.pop("reason")
    preview = preview.loc[:, ~preview.columns.str.endswith(("_pass_value", "_reviewed_version"))]
    return preview.map(lambda cell: cell_text(cell)[:_PREVIEW_CHARACTERS])
