import streamlit as st

from workbench.presentation.home import aimed, home_opening
from workbench.web import navigation, text, visit
from workbench.web.views.home import leading_report, next_step, other_studies, show_standing
from workbench.web.views.monitor import warn_of_drift
from workbench.web.views.report.common import offer_report, offer_summary
from workbench.workflows.status import study_status
from workbench.workflows.traits import Trait, study_traits

st.title("Home")
studies = visit.caller().studies()
if not studies:
    text.headline("Find out where an LLM judge agrees with people, and what it may decide alone.")
    text.prose(
        "Load some outputs, have two people label them blind, run a judge on the same items, "
        "and choose thresholds that you can defend."
    )
    navigation.link_to("new_study", "Create your first study")
    st.stop()

status = visit.cached(study_status)
leader = leading_report() if status.can_compare else None
status = aimed(status, leader, has_groups=Trait.GROUPS in visit.cached(study_traits))
for paragraph in home_opening(status, leader):
    (text.headline if paragraph.style == "lead" else text.aside)(paragraph.text)
if leader and leader.saved and not (status.next_step and status.next_step.is_urgent):
    warn_of_drift(leader.saved.policy)
with st.container(horizontal=True, vertical_alignment="center"):
    next_step(status)
    if status.can_compare:
        offer_summary()
        offer_report()
show_standing(status, leader)
if others := [study for study in studies if study.id != visit.access().study_id]:
    other_studies(others)
