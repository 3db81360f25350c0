import streamlit as st

from workbench.domain.job import JobKind
from workbench.web import text, visit
from workbench.web.views.jobs import show_jobs
from workbench.web.views.regression.new_check import check_form
from workbench.web.views.regression.outcome import show_checks
from workbench.web.views.regression.pressing import press_waits
from workbench.web.views.regression.sets import freeze_form, pick_set, show_ci_command
from workbench.workflows.regression.stored import list_checks, list_sets

st.title("Regression sets")
sets = list_sets(visit.access())
if not sets:
    text.headline(
        "Freeze today's labels and verdicts, to catch any change that makes a judge worse."
    )
    freeze_form(len(sets))
    st.stop()

headline = st.container()
shown = pick_set(sets)
# The form stands above the progress and the results, so that a press shows beside it.
form = st.container()
with st.container():
    show_jobs(JobKind.CHECK)
checks = list_checks(visit.access(), shown.id)
if checks:
    show_checks(shown, checks, headline)
else:
    with headline:
        text.headline(f"Set {shown.number} is frozen. Check each change to the judge against it.")

with st.expander("Check in CI", expanded=not checks):
    show_ci_command(shown)
with form.expander("Check a judge here", not checks, key=f"check_{shown.id}_{len(checks)}"):
    check_form(shown.id, len(checks))
another = st.expander("Freeze another set", key=f"freeze_{len(sets)}", on_change="rerun")
# The first half of a double click may already have added the set, and so closed the form.
if another.open or press_waits("Freeze"):
    with another:
        freeze_form(len(sets))
