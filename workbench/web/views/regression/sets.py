"""Freezing a set, and choosing among those that are frozen."""

from functools import partial

import streamlit as st

from workbench.domain.errors import WorkbenchError
from workbench.domain.phrases import counted, moment
from workbench.web import navigation, text, visit
from workbench.web.downloads import download_button
from workbench.web.views.pickers import pick_any_judge
from workbench.workflows.regression import stored
from workbench.workflows.regression.freezing import draft_set
from workbench.workflows.thresholds import saved_policies

FILE_NAME = "regression-set.jsonl"


def freeze_form() -> None:
    saved = saved_policies(visit.access())
    judge = pick_any_judge(saved[-1].policy.judge if saved else None)
    try:
        draft = visit.cached(draft_set, judge.reference)
    except WorkbenchError as obstacle:
        text.callout(str(obstacle), "warning")
        navigation.link_to("home", "See the study's next step")
        return
    text.prose(draft.sentence)
    if draft.warnings:
        text.callout("\n".join(draft.warnings), "warning")
    if st.button("Freeze", type="primary"):
        stored.keep_set(visit.access(), draft.frozen)
        visit.finish_with("Frozen. Download the file, and commit it.")
    if not draft.frozen.policies:
        navigation.link_to("thresholds", "Save a policy first")


def pick_set(sets: list[stored.StoredSet]) -> int:
    titles = {
        each.id: f"Set {len(sets) - age}: {each.judge.partition('@')[0]}, "
        f"{counted(each.item_count, 'item')}, {moment(each.created_at)}"
        for age, each in enumerate(sets)
    }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox("Set", titles, format_func=titles.__getitem__, width=520)
        download_button(
            "Download the file", FILE_NAME, partial(stored.set_file, visit.access(), chosen)
        )
    for note in visit.cached(stored.stale_notes, chosen):
        text.callout(note, "warning")
    return chosen


def show_ci_command() -> None:
    text.prose(
        "Commit the file beside your judge file, and run this on every change. It needs no "
        "database, and exits with 0 on a pass, 1 on a fail, 2 on an error and 3 if inconclusive."
    )
    command = f"workbench check {FILE_NAME} --judge-file judge.toml --junit judge-check.xml"
    st.code(command, language=None, wrap_lines=True)
