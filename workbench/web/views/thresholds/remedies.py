"""The best that can be promised, and the ways to promise more, each one click."""

from collections.abc import Callable
from functools import cache, partial

import streamlit as st

from workbench.analysis.thresholds.analysis import Analysis
from workbench.analysis.thresholds.remedies import (
    Remedies,
    Remedy,
    Way,
    remedies,
    sides_to_remedy,
)
from workbench.domain.policy import Limits, Zone
from workbench.domain.run import Coverage
from workbench.presentation.judging import describe_forecast
from workbench.presentation.thresholds.promise import has_frontier
from workbench.presentation.thresholds.remedies import is_in_the_sample, remedies_title, worded
from workbench.web import confirm, navigation, text, visit
from workbench.web.threshold_charts import frontier_chart
from workbench.web.views.pickers import select_judge
from workbench.web.views.plot import plot
from workbench.web.views.report.cached import analysis_at, certifying_reports
from workbench.web.views.thresholds.confirmation import ask_to_draw
from workbench.workflows.access import StudyAccess
from workbench.workflows.improving.versions import stored_judge
from workbench.workflows.judging.fitting import fit_judge
from workbench.workflows.judging.run import start_judge
from workbench.workflows.judging.trial import forecast
from workbench.workflows.thresholds.pool import pool_to_forecast

Loosen = Callable[[Zone, float], None]


def show_frontier(analysis: Analysis) -> None:
    if has_frontier(analysis):
        plot(frontier_chart(analysis), "The share decided alone at each error limit.")


def show_ways_forward(analysis: Analysis, loosen: Loosen) -> None:
    """The frontier beside the accept side's remedies. The reject side's are worked out if asked."""
    zones = sides_to_remedy(analysis)
    if Zone.ACCEPT in zones and has_frontier(analysis):
        ways, chart = st.columns([4, 3], gap="large")
    else:
        ways = chart = st.container()
    with chart:
        show_frontier(analysis)
    if Zone.ACCEPT in zones:
        with ways:
            _show_remedies(analysis, Zone.ACCEPT, loosen)
    if Zone.REJECT in zones:
        section = st.expander("Ways to reject as well", key="reject_remedies", on_change="rerun")
        if section.open:
            with section:
                _show_remedies(analysis, Zone.REJECT, loosen)


def is_advised_above(analysis: Analysis, zone: Zone) -> bool:
    """Whether the ways forward have more to offer than the side's own reason."""
    return zone in sides_to_remedy(analysis) and _ways(analysis, zone).looks_beyond_sample


def _ways(analysis: Analysis, zone: Zone) -> Remedies:
    about = analysis.criterion.name, analysis.judge.reference
    return visit.cached(_remedies, *about, analysis.limits, zone)


def _show_remedies(analysis: Analysis, zone: Zone, loosen: Loosen) -> None:
    about, found = (analysis.criterion.name, analysis.judge.reference), _ways(analysis, zone)
    text.subheading(remedies_title(found))
    if found.needs_better_judge:
        navigation.link_to("improve", "Improve the judge from its mistakes")
    for place, remedy in enumerate(found.ways):
        action, outcome = worded(remedy, found)
        is_loosening = remedy.way is Way.LOOSEN
        with st.container(gap="xxsmall"):
            # The key names the judge and the offer, so a late click never takes another.
            pressed = st.button(
                action,
                key=f"remedy {about} {zone} {remedy.way} {remedy.max_error} {remedy.labels}",
                type="primary" if place == 0 and not is_loosening else "secondary",
                on_click=loosen if is_loosening else None,
                args=(zone, remedy.max_error),
            )
            text.prose(outcome)
        if pressed:
            with text.errors_shown():
                _take(remedy, found)


def _remedies(
    access: StudyAccess, criterion: str, judge: str, limits: Limits, zone: Zone
) -> Remedies:
    judges = [report.judged for report in certifying_reports(criterion).judges.values()]
    analysis = analysis_at(criterion, judge, limits)
    return remedies(analysis, zone, cache(partial(pool_to_forecast, access)), judges)


def _take(remedy: Remedy, found: Remedies) -> None:
    analysis, criterion = found.analysis, found.analysis.criterion.name
    match remedy.way:
        case Way.FINISH_RUN if analysis.judge.definition:
            _ask_to_finish(analysis)
        case Way.MORE_LABELS if is_in_the_sample(remedy, found):
            st.switch_page(navigation.page("team"))
        case Way.FINISH_RUN | Way.MORE_LABELS:
            st.switch_page(navigation.page("data"))
        case Way.SETTLE:
            st.switch_page(navigation.page("disputes"))
        case Way.CONFIRM:
            ask_to_draw(analysis, found.zone, remedy.labels)
        case Way.COMBINE:
            with st.spinner("Fitting…"):
                judge = fit_judge(visit.access(), criterion, [j.reference for j in remedy.judges])
            select_judge(criterion, judge)
            visit.finish_with(f"Added the judge {judge.name}.")
        case Way.USE_FITTED:
            select_judge(criterion, remedy.judges[0])
            st.rerun()


def _ask_to_finish(analysis: Analysis) -> None:
    access = visit.access()
    judge = stored_judge(access, analysis.judge.reference)

    def start() -> str:
        start_judge(access, judge, Coverage())
        return f"Started {judge.name}. The Judges page shows its progress."

    confirm.ask(
        "Finish the run",
        question=f"Run {judge.name} on the items that it has not answered?",
        consequence=describe_forecast(forecast(access, judge, Coverage()), None),
        act=start,
    )
