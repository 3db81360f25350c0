"""Freezing a set, and choosing among those that are frozen."""

import shlex
from functools import partial

import streamlit as st

from workbench.domain.errors import WorkbenchError
from workbench.domain.judge import split_reference
from workbench.domain.phrases import counted, moment
from workbench.formats.settings import write_settings
from workbench.presentation.regression.draft import draft_warnings, frozen_as, set_contents
from workbench.web import navigation, text, visit
from workbench.web.downloads import download_button, saved_name
from workbench.web.views.pickers import pick_any_judge
from workbench.web.views.regression.pressing import pressed_after
from workbench.workflows.regression import stored
from workbench.workflows.regression.freezing import draft_set, preview_set
from workbench.workflows.regression.study_checks import changed_rubric_file
from workbench.workflows.thresholds import saved_policies

_SHOWN, _JUST_FROZEN = "regression_set", "just_frozen"


def freeze_form(sets_shown: int) -> None:
    saved = saved_policies(visit.access())
    judge = pick_any_judge(saved[-1].policy.judge if saved else None)
    try:
        preview = visit.cached(preview_set, judge.reference)
    except WorkbenchError as obstacle:
        text.callout(str(obstacle), "warning")
        navigation.link_to("home", "See the study's next step")
        return
    text.prose(set_contents(preview))
    if warnings := "\n".join(draft_warnings(preview)):
        text.callout(warnings, "warning")
    if (seen := pressed_after("Freeze", sets_shown)) is not None:
        with text.errors_shown():
            with st.spinner("Freezing…"):
                draft = draft_set(visit.access(), judge.reference)
                kept = stored.keep_set(visit.access(), draft.frozen)
            st.session_state[_JUST_FROZEN] = kept.id
            visit.finish_with(frozen_as(kept.number, is_new=kept.number > seen))
    if not preview.policy_count:
        navigation.link_to("thresholds", "Save a policy first")


def pick_set(sets: list[stored.StoredSet]) -> stored.StoredSet:
    """The newest, until the lead picks or freezes another."""
    by_id = {each.id: each for each in sets}
    if _JUST_FROZEN in st.session_state:
        st.session_state[_SHOWN] = st.session_state.pop(_JUST_FROZEN)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = by_id[
            st.selectbox(
                "Set", by_id, format_func=lambda key: _title(by_id[key]), key=_SHOWN, width=520
            )
        ]
        _offer_file("Download the file", chosen)
    for note in visit.cached(stored.stale_notes, chosen.id):
        text.callout(note, "warning")
    return chosen


def _title(kept: stored.StoredSet) -> str:
    return (
        f"Set {kept.number}: {split_reference(kept.judge)[0]}, "
        f"{counted(kept.item_count, 'item')}, {moment(kept.created_at)}"
    )


def _offer_file(label: str, kept: stored.StoredSet) -> str:
    name = f"set-{kept.number}.jsonl"
    download_button(label, name, write=partial(stored.copy_set, visit.access(), kept.id))
    return saved_name(name)


def show_ci_command(kept: stored.StoredSet) -> None:
    judge = stored.load_set(visit.access(), kept.id).baseline
    if judge.definition:
        text.prose("Commit these files, and run this on every change to the judge file.")
    else:
        text.prose(
            "Commit the set. On every change, write the judge's verdicts, and run this. The "
            "verdicts exported from Data show the columns and item ids to use."
        )
    if rubric := changed_rubric_file(visit.access(), kept.id):
        text.prose(
            "The criteria have changed since this set was frozen. A check on this page uses "
            "today's, so the command takes them as a file."
        )
    with st.container(horizontal=True):
        command = ["workbench", "check", _offer_file("The set", kept)]
        if judge.definition:
            name = f"set-{kept.number}-judge.toml"
            download_button("Its judge", name, partial(write_settings, judge.definition))
            command += ["--judge-file", saved_name(name)]
        else:
            command += ["--verdicts", "verdicts.csv"]
        if rubric:
            download_button("Today's criteria", "rubric.toml", lambda: rubric)
            command += ["--rubric", saved_name("rubric.toml")]
    st.code(shlex.join([*command, "--junit", "check.xml"]), None, wrap_lines=True)
    is_local = (judge.definition or {}).get("kind") == "entailment"
    text.aside(
        "It needs no database, and exits with 0 on a pass, 1 on a fail, 2 on an error and 3 if "
        "inconclusive. The docs on regression sets have a GitHub Actions workflow to copy."
        + " Install Judge Workbench there with its local extra."
        * is_local
    )
