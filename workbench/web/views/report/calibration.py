"""A judge's probabilities beside what people did."""

from contextlib import suppress

import streamlit as st

from workbench.analysis.abstention import DEFAULT_MIDDLE, abstention
from workbench.analysis.calibration import DEFAULT_EDGES, Band, Calibration, bands, items_in_band
from workbench.analysis.judge_report import JudgeReport
from workbench.domain.errors import WorkbenchError
from workbench.domain.phrases import counted, with_interval
from workbench.presentation.calibration import (
    abstention_headline,
    band_name,
    bands_table,
    calibration_table,
    outcome_words,
    read_edges,
)
from workbench.web import text
from workbench.web.report_charts import reliability_chart
from workbench.web.views.plot import plot
from workbench.web.views.report.common import (
    open_items,
    opener_key,
    pick_to_open,
    show_table,
)

_EDGES = "band_edges"
_DEFAULT_TEXT = ", ".join(f"{edge:g}" for edge in DEFAULT_EDGES[1:-1])


def show_curve(report: JudgeReport, found: Calibration) -> int | None:
    """Returns the band that was clicked."""
    clicked = []
    curve, figures = st.columns(2, gap="large")
    if found.curve:
        with curve:
            clicked = plot(
                reliability_chart(report.criterion, found, _bands(report)),
                "Reliability curve",
                key=opener_key("curve"),
                on_select="rerun",
                selection_mode="points",
            ).selection.points
    with figures if found.curve else curve:
        show_table(calibration_table(found))
    return next((point["customdata"][0] for point in clicked if "customdata" in point), None)


def show_bands(report: JudgeReport, clicked: int | None) -> None:
    judged, edges, found = report.judged, _edges(), _bands(report)
    if not found or not any(band.n for band in found):
        return
    st.header("Probability bands")
    row = show_table(bands_table(found, judged.criterion), opens=True)
    forecast, _ = outcome_words(judged.criterion)
    names = [f"{forecast} {band_name(band)}: {counted(band.n, 'item')}" for band in found]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        picked = pick_to_open("Click a band, or choose one, to read its items", names)
        typed = st.text_input(
            "Band edges", _DEFAULT_TEXT, key=_EDGES, persist_state="session", width=280
        )
    with text.errors_shown():
        read_edges(typed)
    band = next((choice for choice in (clicked, row, picked) if choice is not None), None)
    if band is not None:
        title = f"{names[band]}, the most surprising first"
        open_items(title, judged, items_in_band(judged, edges, band))


@st.fragment
def show_abstention(report: JudgeReport) -> None:
    found = report.abstention
    if found is None:
        return
    st.header("When it may abstain")
    if found.middle:
        middle = st.slider(
            "Too near the middle to count", 0.0, 1.0, DEFAULT_MIDDLE, 0.05, width=420
        )
        found = abstention(report.judged, middle) or found
    text.prose(abstention_headline(report.judge.name, found))
    text.aside(
        f"Kappa on the decided items: {with_interval(found.kappa)}. {found.kappa.reason or ''}"
    )


def _bands(report: JudgeReport) -> list[Band] | None:
    return report.bands if _edges() == report.edges else bands(report.judged, _edges())


def _edges() -> tuple[float, ...]:
    """The edges last typed, or the default ones while those cannot be read."""
    with suppress(WorkbenchError):
        return read_edges(st.session_state.get(_EDGES, _DEFAULT_TEXT))
    return DEFAULT_EDGES
