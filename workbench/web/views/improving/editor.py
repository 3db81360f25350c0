"""Changing a judge, and running it on the open part."""

from collections.abc import Callable, Mapping
from functools import partial

import streamlit as st

from workbench.analysis.improving.mistakes import Review
from workbench.domain.errors import WorkbenchError
from workbench.domain.hashing import fingerprint
from workbench.domain.judge import JudgeVersion
from workbench.domain.run import Run
from workbench.judges.base import Judge
from workbench.judges.kinds import parse_judge
from workbench.judges.kinds.coaching import Example
from workbench.judges.kinds.served import ServedJudge
from workbench.presentation.judging import describe_forecast, failures
from workbench.web import navigation, text, visit
from workbench.web.views.improving.coaching import edit_coaching
from workbench.web.views.improving.draft import is_drafting, offer_draft, show_draft
from workbench.web.views.improving.runs import PROVING, show_early_end, show_running
from workbench.web.views.judges.form import edit_judge
from workbench.web.views.judges.launch import once
from workbench.workflows.evidence import judges_of_study
from workbench.workflows.improving import versions
from workbench.workflows.improving.drafting import discard_draft, waiting_draft
from workbench.workflows.improving.examples import unpick
from workbench.workflows.improving.review import load_critiques
from workbench.workflows.judging.overview import judge_summaries
from workbench.workflows.judging.trial import forecast


def show_editor(review: Review, runs: Mapping[int, Run]) -> None:
    current = review.judged.judge
    own = [each for each in visit.cached(judges_of_study) if each.name == current.name]
    # A run on the held-out part shows where it was started.
    if not st.session_state.get(PROVING) and show_running(runs, {each.id for each in own}):
        return
    with st.container():
        _show_last_run(own[-1], runs)
    if current.definition is None:
        text.prose(
            "This judge's verdicts were recorded elsewhere. Change it there, and upload the new "
            "verdicts with a judge_version column. They can then be compared below."
        )
        navigation.link_to("data", "Upload verdicts")
        return
    try:
        parse_judge(current.definition)
    except WorkbenchError:
        text.prose(
            "This judge can only be changed in its judge file, and run with `workbench run`."
        )
        return
    with st.container():
        _show_critiques(review)
    with st.container():
        if is_drafting(current):
            return
    _edit(review, own, max((run.id for run in runs.values()), default=0))


def _edit(review: Review, own: list[JudgeVersion], last_run: int) -> None:
    """A waiting draft fills the form in, so that it is reviewed and run like any other change."""
    access, judged = visit.access(), review.judged
    current, criterion = judged.judge, judged.criterion.name
    draft = waiting_draft(access, current, criterion)
    # An edit whose run got nowhere is not lost.
    start = current if own[-1].has_answered or own[-1].definition is None else own[-1]
    definition = draft.definition if draft else start.definition or {}
    key = f"improve_{start.id}_{len(own)}_{fingerprint(definition)}"
    drafting, coaching = st.container(), st.container()
    judge = edit_judge(key, definition)
    if draft:
        with drafting:
            show_draft(draft, judged)
    rejected: list[Example] = []
    with text.errors_shown():
        if isinstance(judge, ServedJudge):
            with coaching:
                judge, rejected = edit_coaching(key, judged, judge, draft)
            if not draft:
                with drafting:
                    offer_draft(review, judge, partial(unpick, access, judged, rejected))

        def settle() -> None:
            unpick(access, judged, rejected)
            discard_draft(access, current, criterion)

        if judge:
            _offer_run(judge, review, own, f"{key}_{last_run}", settle)


def _show_last_run(latest: JudgeVersion, runs: Mapping[int, Run]) -> None:
    show_early_end(runs, latest.id)
    if not latest.has_answered:
        summary = next(s for s in visit.cached(judge_summaries) if s.judge == latest)
        reasons = "\n".join([f"{latest.short_reference} answered nothing.", *failures(summary)])
        text.callout(reasons, "error")


def _show_critiques(review: Review) -> None:
    written = load_critiques(visit.access(), review.judged).values()
    if critiques := list(dict.fromkeys(each.text for each in written if each.text)):
        text.quoted("Your critiques", "\n".join(f"• {critique}" for critique in critiques))


def _offer_run(
    judge: Judge, review: Review, own: list[JudgeVersion], key: str, after: Callable[[], None]
) -> None:
    ahead = visit.cached(forecast, judge, versions.OPEN_PART)
    same = next((each for each in own if each.version == ahead.version), None)
    where = "the open part" if review.is_open_part else "the sample"
    with st.container(horizontal=True, vertical_alignment="bottom", key="beside_run"):
        note = st.text_input(
            "A note on this version (optional)",
            key=f"{key}_note",
            max_chars=versions.MAX_NOTE_LENGTH,
        )
        # It is never disabled: the press that ends an edit arrives before the edit has been read.
        pressed = st.button(
            f"Run it on {where}", f"{key}_run", type="primary", icon=":material/play_arrow:"
        )
    if same and not ahead.verdicts:
        unchanged = (
            f"These are the settings of {same.short_reference}. Change one to make a new version."
        )
        (text.callout if pressed else text.aside)(unchanged)
        return
    text.aside(describe_forecast(ahead))
    if pressed:
        with st.spinner("Starting…"):
            started = once(
                f"{key}_run", partial(versions.start_version, visit.access(), judge, note)
            )
            after()
        visit.finish_with(f"Started {started.short_reference}.")
