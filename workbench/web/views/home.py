"""Where each study stands."""

import streamlit as st

from workbench.domain.study import Study
from workbench.web import navigation, text, visit
from workbench.workflows.access import StudyAccess
from workbench.workflows.status import Status, study_status


def steps(study: Study, status: Status) -> None:
    with st.container(border=True, gap="xsmall"):
        text.subheading(study.name)
        for step in status.steps:
            is_next = step is status.next_step
            icon = "check_circle" if step.done else "arrow_circle_right" if is_next else "circle"
            with st.container(horizontal=True, vertical_alignment="center"):
                st.page_link(
                    navigation.page(step.page),
                    label=f"**{step.title}**",
                    icon=f":material/{icon}:",
                    width=160,
                )
                text.prose(step.state)
                if is_next and st.button(step.action, type="primary"):
                    st.switch_page(navigation.page(step.page))


def other_studies(studies: list[Study]) -> None:
    if studies:
        st.subheader("Other studies")
    for study in reversed(studies):
        status = visit.cached(study_status, of=StudyAccess(visit.caller(), study.id))
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            with st.container(gap="xxsmall"):
                text.subheading(study.name)
                text.prose(status.sentence)
            if st.button("Open", key=f"open_{study.id}"):
                visit.open_study(study.name, "home")
