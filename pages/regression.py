import streamlit as st

from workbench.web import navigation, text, visit
from workbench.web.views.regression.new_check import check_form
from workbench.web.views.regression.outcome import show_checks
from workbench.web.views.regression.sets import freeze_form, pick_set, show_ci_command
from workbench.workflows.regression.stored import list_checks, list_sets

st.title("Regression sets")
sets = list_sets(visit.access())
if not sets:
    text.headline(
        "Freeze today's labels and verdicts, to catch any change that makes a judge worse."
    )
    freeze_form()
    st.stop()

headline = st.container()
set_id = pick_set(sets)
checks = list_checks(visit.access(), set_id)
if checks:
    show_checks(set_id, checks, headline)
else:
    with headline:
        text.headline("The set is frozen. Check each change to the judge against it.")

with st.expander("Check in CI", expanded=not checks):
    show_ci_command(set_id)
with st.expander("Check a judge here", expanded=not checks, key=f"check_{set_id}_{len(checks)}"):
    check_form(set_id)
with st.expander("Freeze another set", key=f"freeze_{len(sets)}"):
    freeze_form()
navigation.link_to("triage", "Triage new outputs")
