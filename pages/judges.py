import streamlit as st

from workbench.presentation.judging import headline
from workbench.web import navigation, text, visit
from workbench.web.views.judges import form, launch, listing
from workbench.workflows.judging import overview
from workbench.workflows.judging.trial import profile_study

st.title("Judges")
profile = visit.cached(profile_study)
if profile is None:
    text.headline("A judge needs items to read and criteria to answer.")
    navigation.link_to("data", "Load the outputs")
    navigation.link_to("criteria", "Write the criteria")
    st.stop()

# Runs first: one that ends in between is then drawn as running, and redraws the page itself.
latest = overview.latest_runs(visit.access())
judges = visit.cached(overview.judge_summaries)
running = [summary for summary in judges if overview.is_running(latest.get(summary.judge.id))]
text.headline(headline(judges, running))

with st.container():
    if running:
        listing.progress_bars(running)
    if at_rest := [summary for summary in judges if summary not in running]:
        listing.judges_table(at_rest)
        listing.details(at_rest, latest)

if not judges or form.is_open():
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.subheader("Add a judge")
        if judges:
            st.button("Close the form", icon=":material/close:", on_click=form.close)
    with st.container(), text.errors_shown():
        if judge := form.describe_judge(profile):
            launch.launch(judge)
else:
    st.button("Add a judge", icon=":material/add:", on_click=form.start_from, args=({},))

navigation.link_to("data", "Upload verdicts recorded elsewhere")
if any(summary.answered for summary in judges):
    navigation.link_to("agreement", "See where the judges agree with people")
