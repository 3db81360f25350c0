"""What pages offer when items share a prompt."""

import streamlit as st

from workbench.domain.phrases import counted
from workbench.web import navigation, text, visit
from workbench.workflows.grouping import (
    REPEATS_WARNING,
    group_by_prompt,
    has_groups,
    repeats_prompts,
)


def link_to_groups() -> None:
    if visit.cached(has_groups):
        navigation.link_to("groups", "See which judge best ranks the outputs for one prompt")


def offer_grouping() -> None:
    if not visit.cached(repeats_prompts):
        return
    text.callout(REPEATS_WARNING, "warning")
    if st.button("Group them by prompt", type="primary"):
        with text.errors_shown():
            visit.finish_with(f"Made {counted(group_by_prompt(visit.access()), 'group')}.")
