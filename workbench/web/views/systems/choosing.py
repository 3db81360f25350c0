"""Choosing a baseline, a candidate and a margin."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from workbench.analysis.systems.report import SystemsReport
from workbench.domain.errors import WorkbenchError
from workbench.domain.judge import JudgeVersion
from workbench.domain.rubric import Criterion
from workbench.domain.systems import DEFAULT_MARGIN, UNNAMED, measures_of
from workbench.web import text, visit
from workbench.workflows.access import StudyAccess
from workbench.workflows.systems.comparing import load_systems, report_on


def unit_of(criterion: Criterion) -> str:
    return "% of the scale" if measures_of(criterion)[0].is_level else "points"


def pick_comparison(
    criterion: Criterion, judge: JudgeVersion, opening: DeltaGenerator
) -> SystemsReport:
    """The two newest named systems, until the lead chooses. Stops where there are no figures."""
    try:
        evidence = visit.cached(load_systems, criterion.name, judge.reference)
    except WorkbenchError as error:
        with opening:
            text.headline(str(error))
        st.stop()
    if len(evidence.names) < 2:
        return report_on(evidence)
    with st.container(horizontal=True):
        names = sorted(evidence.names, key=lambda name: name != UNNAMED)
        baseline = _pick("Baseline", names, len(names) - 2)
        others = sorted(evidence.rivals_of(baseline), key=names.index)
        candidate = _pick("Candidate", others, len(others) - 1)
        margin = st.number_input(
            f"Margin ({unit_of(criterion)})",
            0.0,
            50.0,
            100 * DEFAULT_MARGIN,
            1.0,
            "%g",
            help="The loss that still counts as no worse.",
            key="systems_margin",
            persist_state="session",
            width=180,
        )
    request = criterion.name, judge.reference, (baseline, candidate), margin / 100
    return visit.cached(_report, *request)


def _pick(label: str, names: list[str], first: int) -> str:
    # A new release changes the key, and so becomes the candidate.
    key = f"systems_{label}_{names}"
    return st.selectbox(label, names, first, key=key, persist_state="session", width=280)


def _report(
    _access: StudyAccess, criterion: str, judge: str, pair: tuple[str, str], margin: float
) -> SystemsReport:
    return report_on(visit.cached(load_systems, criterion, judge), pair, margin)
