"""A study's settings, each on the page that it bears on."""

from typing import Any, Literal

import streamlit as st

from workbench.web import text, visit
from workbench.workflows.studies import configure


def study_toggle(
    setting: Literal["hand_picked", "high_stakes", "review_on_breach"], label: str, explanation: str
) -> None:
    """A switch that is saved as soon as it is moved."""
    was = getattr(visit.access().study(), setting)
    now = st.toggle(label, was)
    text.aside(explanation)
    if now != was:
        change: dict[str, Any] = {setting: now}
        configure(visit.access(), **change)
        visit.finish_with("Saved.")
