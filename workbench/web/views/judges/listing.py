"""The study's judges, and their runs."""

from collections.abc import Mapping, Sequence
from functools import partial

import pandas as pd
import streamlit as st

from workbench.domain.errors import WorkbenchError
from workbench.domain.judge import split_reference
from workbench.domain.phrases import in_words, percent
from workbench.domain.run import Run, RunState
from workbench.domain.verdict import Status
from workbench.formats.settings import write_settings
from workbench.judges.base import Judge
from workbench.judges.blend import BlendJudge
from workbench.judges.kinds import parse_judge
from workbench.web import downloads, tables, text, visit
from workbench.web.views.judges import form
from workbench.web.views.judges.launch import start
from workbench.workflows.judging import overview
from workbench.workflows.judging.overview import Standing
from workbench.workflows.judging.trial import forecast

_ENDINGS = {
    RunState.CANCELLED: "The run was cancelled.",
    RunState.INTERRUPTED: "The run was interrupted.",
}


@st.fragment(run_every=1)
def progress_bars(running: Sequence[Standing]) -> None:
    latest = overview.latest_runs(visit.access())
    for standing in running:
        run = latest.get(standing.judge.id)
        if run is None or not overview.is_running(run):
            st.rerun()
        with st.container(border=True):
            text.subheading(standing.judge.name)
            st.progress(run.done / max(run.total, 1), f"{run.done:,} of {run.total:,} verdicts")
            if run.usage.calls:
                text.aside(f"So far: {overview.describe_usage(run.usage)}.")
            st.button(
                "Cancelling…" if run.cancel_requested else "Cancel",
                key=f"cancel_{run.id}",
                disabled=run.cancel_requested,
                on_click=overview.cancel_run,
                args=(visit.access(), standing.judge.reference),
            )


def judges_table(judges: Sequence[Standing]) -> None:
    frame = pd.DataFrame(map(_row, judges)).dropna(axis="columns", how="all")
    counts = st.column_config.NumberColumn(format="localized")
    formats = {
        "Answered": counts,
        "No answer": counts,
        "Cost": st.column_config.NumberColumn(format="$%.4f"),
        "Seconds a reply": st.column_config.NumberColumn(format="%.2f"),
    }
    tables.table(
        frame, "judges", column_config=formats, height="content" if len(frame) <= 20 else "auto"
    )


def details(judges: Sequence[Standing], latest: Mapping[int, Run]) -> None:
    """One judge version: the one that ran last, until another is chosen."""
    by_title = {f"{s.judge.name}, version {s.judge.version}": s for s in judges}
    run_ids = [latest[s.judge.id].id if s.judge.id in latest else 0 for s in judges]
    last = max(run_ids)
    with st.container(border=True):
        title = st.selectbox("Details of", by_title, run_ids.index(last), key=f"details_{last}")
        standing = by_title[title]
        run = latest.get(standing.judge.id)
        text.prose(f"{standing.tally}.")
        if standing.judge.kind == "blend":
            text.aside(_recipe(BlendJudge.model_validate(standing.judge.definition)))
        if standing.usage and standing.usage.calls:
            text.aside(f"In all: {overview.describe_usage(standing.usage)}.")
        if run:
            _outcome(run)
        for status, reason, count in standing.failures:
            text.aside(
                f"{count:,} {overview.STATUS_WORDS[status]}: {reason[:400] or 'no reason given'}"
            )
        with text.errors_shown():
            _actions(standing, run)


def _recipe(blend: BlendJudge) -> str:
    total, parts = sum(blend.sources.values()) + blend.rule_weight, []
    for source, weight in blend.sources.items():
        ends = (blend.ranges or {}).get(source)
        scale = f" (scored {ends[0]:g} to {ends[1]:g})" if ends else ""
        parts.append(f"{percent(weight / total)} of {split_reference(source)[0]}{scale}")
    if blend.preset:
        parts.append(f"{percent(blend.rule_weight)} of {form.kind_title(blend.preset)}")
    return f"It blends {in_words(parts)}."


def _row(standing: Standing) -> dict[str, object]:
    judge, usage, answered = standing.judge, standing.usage, standing.statuses[Status.OK]
    return {
        "Judge": judge.name,
        "Kind": form.kind_title(judge.kind),
        "Answered": answered,
        "No answer": standing.statuses.total() - answered,
        # A blend's own run is free, and says nothing of what its parts cost.
        "Cost": usage.cost if usage and judge.kind != "blend" else None,
        "Seconds a reply": usage and usage.latency,
        "Model": judge.model,
        "Version": judge.version,
    }


def _outcome(run: Run) -> None:
    if run.state not in (RunState.RUNNING, RunState.FINISHED):
        tone: text.Tone = "info" if run.state is RunState.CANCELLED else "error"
        reason = run.message or _ENDINGS[run.state]
        text.callout(f"{reason}\n{run.done:,} of {run.total:,} verdicts are saved.", tone)
    for note in run.notes:
        text.callout(note, "warning")


def _actions(standing: Standing, run: Run | None) -> None:
    definition = standing.judge.definition
    if definition is None or overview.is_running(run):
        return
    try:
        judge = parse_judge(definition)
    except WorkbenchError:
        judge = None
        text.aside("This judge can only be run from its judge file, on the command line.")
    is_pending = judge is not None and run is not None and _has_work_left(standing, judge, run)
    with st.container(horizontal=True, vertical_alignment="center"):
        wants_resume = is_pending and st.button("Resume", type="primary")
        if judge:
            st.button("Change a copy", on_click=form.start_from, args=(definition,))
        if not standing.statuses[Status.OK] and st.button("Remove"):
            overview.remove_judge(visit.access(), standing.judge.reference)
            visit.finish_with("Removed.")
        file_name = f"{standing.judge.name}-{standing.judge.version}.toml"
        downloads.download_button("Judge file", file_name, partial(write_settings, definition))
    if judge and run and wants_resume:
        start(judge, run.coverage)


def _has_work_left(standing: Standing, judge: Judge, run: Run) -> bool:
    try:
        ahead = visit.cached(forecast, judge, run.coverage)
    except WorkbenchError:
        ahead = None
    if ahead is None or ahead.version != standing.judge.version:
        text.aside("The criteria or the shown columns have changed since. Run a copy to catch up.")
        return False
    if ahead.verdicts:
        text.prose(ahead.sentence)
    return ahead.verdicts > 0
