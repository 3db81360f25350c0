"""The button that fits a judge, and what that gained."""

from collections.abc import Iterable

import streamlit as st

from workbench.analysis.calibration import has_outcome
from workbench.analysis.judge_report import JudgeReport
from workbench.domain.fit import MAX_CROSS_CERTIFIED
from workbench.presentation.fitting.gain import FITTING
from workbench.web import text, visit
from workbench.web.views.pickers import select_judge
from workbench.web.views.report.sections import show_sections
from workbench.workflows.judging.fitting import fit_judge


def offer_recalibration(report: JudgeReport) -> None:
    """For a fitted judge, what it gained."""
    if report.judge.is_fitted:
        _show_gain(report)
    elif has_outcome(report.judged):
        note = "It learns from the labels what this judge's answers are worth. No call is made."
        _button("Recalibrate this judge", [report], note)


def offer_combining(reports: Iterable[JudgeReport]) -> None:
    """With what the newest fitted judge among them gained."""
    oldest_first = sorted(reports, key=lambda report: report.judge.id)
    inputs = [report for report in oldest_first if not report.judge.is_fitted]
    fitted = [report for report in oldest_first if report.judge.is_fitted]
    chosen = {report.judge for report in inputs}
    made = [report for report in fitted if {each.judge for each in report.inputs} == chosen]
    if len(inputs) > 1 and not made and has_outcome(inputs[0].judged):
        note = "It learns from the labels how far to trust each of them. No call is made."
        if len(inputs) > MAX_CROSS_CERTIFIED:
            note += (
                f" With more than {MAX_CROSS_CERTIFIED}, a certificate needs a held-out part or a "
                "confirmation draw."
            )
        _button("Combine these judges", inputs, note)
    if fitted:
        _show_gain((made or fitted)[-1])


def _show_gain(report: JudgeReport) -> None:
    show_sections(FITTING.page, [FITTING], report)
    if report.gain is None or not report.gain.is_current:
        _button("Fit it again", [report], "That makes a new version, from today's labels.")


def _button(label: str, reports: list[JudgeReport], note: str) -> None:
    criterion, inputs = reports[0].criterion.name, [report.judge.reference for report in reports]
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = st.button(label, key=f"fit {criterion} {inputs}", icon=":material/tune:")
        text.aside(note)
    if pressed:
        with text.errors_shown():
            with st.spinner("Fitting…"):
                judge = fit_judge(visit.access(), criterion, inputs)
            select_judge(criterion, judge)
            visit.finish_with(f"Added the judge {judge.name}.")
