from functools import partial

import streamlit as st

from workbench.domain.phrases import counted
from workbench.domain.sample import is_pilot
from workbench.presentation.sampling import PILOT_NOTE, sample_headline
from workbench.web import navigation, text, visit
from workbench.web.downloads import sheet_button
from workbench.web.views.sample import discard_button, draws_tables, sample_form
from workbench.web.views.settings import study_toggle
from workbench.web.views.thresholds.planner import show_planner
from workbench.workflows.labelling.sheets import sample_sheet
from workbench.workflows.rubric import current_rubric
from workbench.workflows.sampling import summarise_sample

st.title("Sample")
summary = visit.cached(summarise_sample)
if not summary.pool:
    text.headline("There are no items to draw from yet.")
    navigation.link_to("data", "Upload the outputs")
    st.stop()

text.headline(sample_headline(summary))
if is_pilot(summary.draws):
    text.aside(PILOT_NOTE)
if summary.labelled_outside:
    text.callout(
        f"Reports leave out {counted(summary.labelled_outside, 'labelled item')} that the draw "
        "did not pick.",
        "warning",
    )
if summary.draws and summary.pool > summary.draws[-1].pool:
    text.callout(
        "Items were imported after the last draw and have had no chance of being picked, so "
        "only the Systems page says anything about them until you top up.",
    )
if visit.cached(current_rubric):
    with st.container(horizontal=True, vertical_alignment="center"):
        navigation.link_to("team", "Invite annotators")
        sheet_button("sample", partial(sample_sheet, visit.access()))
        text.aside("To label in a spreadsheet, fill in its labels and upload it on Data.")
if summary.draws:
    draws_tables(summary)
if summary.can_discard:
    discard_button(summary)

if not summary.draws or summary.size < summary.pool:
    st.subheader("Top up" if summary.draws else "Draw a sample")
    sample_form(summary)

with st.expander("How many labels will I need?"):
    show_planner()

st.subheader("Where the items came from")
study_toggle(
    "hand_picked",
    "These items were picked by hand",
    "Hand-picked items show how a judge does on them, and nothing about other outputs, "
    "so they earn no certified threshold.",
)
