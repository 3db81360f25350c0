"""The study's judges, and their runs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

import pandas as pd
import streamlit as st

from workbench.domain.derived import is_derived
from workbench.domain.errors import WorkbenchError
from workbench.domain.item import encodable
from workbench.domain.judge import JudgeVersion
from workbench.domain.phrases import counted
from workbench.domain.run import Coverage, JudgeSummary, Run, RunState, UnreadReply
from workbench.formats.settings import write_settings
from workbench.judges.base import Judge
from workbench.judges.derived import DerivedJudge
from workbench.judges.kinds import parse_judge
from workbench.presentation.judging import (
    describe_forecast,
    describe_usage,
    early_end,
    failures,
    tally,
)
from workbench.web import confirm, downloads, tables, text, visit
from workbench.web.views.judges import form
from workbench.web.views.judges.launch import start
from workbench.workflows.judging import overview
from workbench.workflows.judging.trial import forecast


@st.fragment(run_every=1)
def progress_bars(running: Sequence[JudgeSummary]) -> None:
    latest = overview.latest_runs(visit.access())
    for summary in running:
        run = latest.get(summary.judge.id)
        if run is None or not overview.is_running(run):
            st.rerun()
        with st.container(border=True):
            text.subheading(summary.judge.name)
            st.progress(run.done / max(run.total, 1), f"{run.done:,} of {run.total:,} verdicts")
            if run.usage.calls:
                text.aside(f"So far: {describe_usage(run.usage)}.")
            st.button(
                "Cancelling…" if run.cancel_requested else "Cancel",
                key=f"cancel_{run.id}",
                disabled=run.cancel_requested,
                on_click=overview.cancel_run,
                args=(visit.access(), summary.judge.reference),
            )


def judges_table(judges: Sequence[JudgeSummary]) -> None:
    frame = pd.DataFrame(map(_row, judges)).dropna(axis="columns", how="all")
    counts = st.column_config.NumberColumn(format="localized")
    has_versions = any((summary.judge.number or 1) > 1 for summary in judges)
    formats = {
        "Number": "Version number" if has_versions else None,
        "Answered": counts,
        "No answer": counts,
        "Cost": st.column_config.NumberColumn(format="$%.4f"),
        "Seconds a reply": st.column_config.NumberColumn(format="%.2f"),
    }
    tables.table(
        frame, "judges", column_config=formats, height="content" if len(frame) <= 20 else "auto"
    )


def details(judges: Sequence[JudgeSummary], latest: Mapping[int, Run]) -> None:
    """One judge version: the one that ran last, until another is chosen."""
    by_title = {_title(s.judge): s for s in judges}
    run_ids = [latest[s.judge.id].id if s.judge.id in latest else 0 for s in judges]
    last = max(run_ids)
    with st.container(border=True):
        title = st.selectbox("Details of", by_title, run_ids.index(last), key=f"details_{last}")
        summary = by_title[title]
        run = latest.get(summary.judge.id)
        text.prose(f"{tally(summary)}.")
        judge = _runnable(summary)
        if isinstance(judge, DerivedJudge):
            text.aside(judge.recipe())
        if summary.usage and summary.usage.calls:
            text.aside(f"In all: {describe_usage(summary.usage)}.")
        if run:
            _outcome(run, summary)
        for failure in failures(summary):
            text.aside(failure)
        if summary.unread:
            _unread_replies(summary.unread)
        with text.errors_shown():
            _actions(summary, judge, run)


def _title(judge: JudgeVersion) -> str:
    number = f"{judge.number}, " if judge.short_reference != judge.reference else ""
    return f"{judge.name}, version {number}{judge.version}"


def _runnable(summary: JudgeSummary) -> Judge | None:
    try:
        return parse_judge(summary.judge.definition or {})
    except WorkbenchError:
        return None


def _row(summary: JudgeSummary) -> dict[str, object]:
    judge, usage, answered = summary.judge, summary.usage, summary.answered
    return {
        "Judge": judge.name,
        "Number": judge.number,
        "Kind": form.kind_title(judge.kind),
        "Answered": answered,
        "No answer": summary.statuses.total() - answered,
        # A derived judge's own run is free, and says nothing of what its inputs cost.
        "Cost": usage.cost if usage and not is_derived(judge) else None,
        "Seconds a reply": usage and usage.latency,
        "Model": judge.model,
        "Version": judge.version,
        "Note": judge.note or None,
    }


def _outcome(run: Run, summary: JudgeSummary) -> None:
    if run.state not in (RunState.RUNNING, RunState.FINISHED):
        tone: text.Tone = "info" if run.state is RunState.CANCELLED else "error"
        text.callout(early_end(run, summary), tone)
    for note in run.notes:
        text.callout(note, "warning")


def _unread_replies(replies: Sequence[UnreadReply]) -> None:
    with st.expander("Replies that could not be read"):
        text.aside(f"The latest {len(replies)}. Those on held-out items are never shown.")
        for each in replies:
            text.aside(f"Item {each.item_id}, on {each.criterion}. {each.reason}")
            text.quoted("Reply", encodable(each.reply))


def _actions(summary: JudgeSummary, judge: Judge | None, run: Run | None) -> None:
    version, definition = summary.judge, summary.judge.definition
    if definition is None or overview.is_running(run):
        return
    if judge is None:
        text.aside("This judge can only be run from its judge file, on the command line.")
    offers = _ways_to_go_on(summary, judge, run) if judge and run else {}
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, coverage in offers.items():
            key = f"{label}_{run and run.id}"
            kind: Literal["primary", "secondary"] = (
                "secondary" if coverage.retry_errors else "primary"
            )
            if judge and st.button(label, key, type=kind):
                start(judge, coverage, key)
        if judge:
            st.button(
                "Change a copy", f"copy_{version.id}", on_click=form.start_from, args=(definition,)
            )
        if not summary.answered:
            confirm.button(
                "Remove",
                of=version.reference,
                question=f"Remove {version.name}, version {version.version}?",
                consequence="Its settings, its errors and the record of what it cost are deleted.",
                act=partial(_remove, version.reference),
            )
        file_name = f"{version.name}-{version.version}.toml"
        downloads.download_button("Judge file", file_name, partial(write_settings, definition))


def _remove(reference: str) -> str:
    overview.remove_judge(visit.access(), reference)
    return f"Removed {reference}."


def _ways_to_go_on(summary: JudgeSummary, judge: Judge, run: Run) -> dict[str, Coverage]:
    """By the label of its button, each run that would still ask something."""
    try:
        ahead = visit.cached(forecast, judge, run.coverage)
    except WorkbenchError:
        ahead = None
    if ahead is None or ahead.version != summary.judge.version:
        text.aside("Its criteria or the shown columns have changed since. Run a copy to catch up.")
        return {}
    offers = {}
    if ahead.verdicts:
        text.prose(describe_forecast(ahead))
        offers["Resume"] = run.coverage
    if summary.errors_kept:
        with_errors = replace(run.coverage, retry_errors=True)
        again = visit.cached(forecast, judge, with_errors)
        if again.verdicts > ahead.verdicts:
            calls = counted(again.calls, "call") if again.calls else "no cost"
            offers[f"Ask again about the errors ({calls})"] = with_errors
    return offers
