"""Moving the thresholds, seeing what they do, and saving them."""

from functools import partial

import pandas as pd
import streamlit as st

from workbench.analysis.evidence import Judged
from workbench.analysis.thresholds.analysis import Analysis, obstacle_to
from workbench.analysis.thresholds.choice import Choice
from workbench.analysis.thresholds.drawn_side import limits_in_view
from workbench.analysis.thresholds.trial import promising
from workbench.domain.phrases import counted
from workbench.domain.policy import Policy, SavedPolicy, Side, Zone
from workbench.presentation.tabulate import share
from workbench.presentation.thresholds.advice import after_breach
from workbench.presentation.thresholds.caveats import choice_warnings, evidence_notes
from workbench.presentation.thresholds.promise import best_promise
from workbench.presentation.thresholds.rule import consequences
from workbench.presentation.thresholds.saved import saved_beside_choice, saved_warning, standing
from workbench.presentation.thresholds.wording import always_reviewed, value_name
from workbench.web import confirm, navigation, text, visit
from workbench.web.tables import table
from workbench.web.threshold_charts import error_chart
from workbench.web.views.drill_down import show_items
from workbench.web.views.plot import plot
from workbench.web.views.report.cached import analysis_at, certifying_report
from workbench.web.views.thresholds.confirmation import is_waiting, offer_draw, show_draws
from workbench.web.views.thresholds.controls import ThresholdControl, ask_limits
from workbench.web.views.thresholds.remedies import is_advised_above, show_ways_forward
from workbench.web.views.thresholds.trial import offer_trial
from workbench.workflows.thresholds import choose, save_policy

_DRAWN_BACK = (
    "Some certified thresholds reach into the other side's zone. Of the pairs that do not, the "
    "recommended one decides the most, with the fewest errors."
)
_CHART_ROOM = 8
_MOVED = "Nothing was saved: new labels have just changed the policy. Read it, and save again."
_IF_IN_FORCE = "These figures are for after the trial. "


@st.fragment
def show_chooser(criterion_name: str, reference: str) -> None:
    """Moving a threshold runs this alone, on an analysis that is already made."""
    report = certifying_report(criterion_name, reference)
    if obstacle_to(report.judged):
        st.rerun()
    criterion, judge, in_force = report.criterion, report.judge, report.saved
    scope = repr((criterion.name, judge.id))
    summary = st.container()
    limits = ask_limits(criterion, limits_in_view(report.judged, in_force), scope)
    analysis = analysis_at(criterion.name, judge.reference, limits)
    start = _starting_policy(in_force, analysis)
    controls = {zone: ThresholdControl(analysis, zone, start, scope) for zone in analysis.sides}
    values = {zone: control.value for zone, control in controls.items()}
    choice = choose(analysis, values[Zone.ACCEPT], values.get(Zone.REJECT), in_force)
    with summary:
        _show_summary(choice, in_force, start, controls)
        _offer_next_steps(choice, in_force, controls, scope)
    columns = st.columns(len(controls), gap="large")
    for column, (zone, control) in zip(columns, controls.items(), strict=True):
        with column:
            st.subheader(zone.title())
            description = f"The error at each {zone} threshold, with the certified ones marked."
            if len(analysis.sides[zone].candidates()):
                chart = error_chart(analysis, zone, control.value)
                # The last chart lingers below the new one, and would push the slider from the hand.
                with st.container(height=chart.layout.height + _CHART_ROOM, border=False):
                    plot(chart, description, key=f"{zone}_chart")
            control.show()
            if control.value is not None or not is_waiting(analysis, zone):
                _show_standing(analysis, zone, choice.policy.side(zone), control.recommended)
    text.aside(_how_to_read(analysis))
    if any(analysis.widest(zone) != analysis.recommended(zone) for zone in analysis.sides):
        text.aside(_DRAWN_BACK)
    offer_draw(analysis)
    st.subheader("Where the labelled items go")
    table(
        _zone_table(analysis, choice),
        "zones",
        " ".join(["Brackets hold 95% intervals.", *evidence_notes(analysis)]),
    )
    if not choice.policy.decides:
        _offer_to_save(choice, in_force, scope)
    if not analysis.held_out:
        _show_errors(report.judged, choice)


def _offer_next_steps(
    choice: Choice, in_force: SavedPolicy | None, controls: dict[Zone, ThresholdControl], scope: str
) -> None:
    # Beside the policy that it saves. A policy that decides nothing is seldom wanted.
    if choice.policy.decides:
        _offer_to_save(choice, in_force, scope)
    show_draws(choice.analysis)
    if not (choice.policy.audited_zones or choice.analysis.history.refutations):
        show_ways_forward(choice.analysis, lambda zone, limit: controls[zone].loosen(limit))
    if not choice.policy.decides:
        offer_trial(choice, in_force)


def _show_summary(
    choice: Choice,
    in_force: SavedPolicy | None,
    start: SavedPolicy | None,
    controls: dict[Zone, ThresholdControl],
) -> None:
    analysis = choice.analysis
    text.headline(best_promise(choice))
    if choice.policy.decides:
        on_trial = bool(in_force and in_force.policy.on_trial and not in_force.stale)
        text.prose(_IF_IN_FORCE * on_trial + consequences(choice))
    if in_force:
        is_saved = (
            start
            and start.policy.limits == analysis.limits
            and all(start.policy.side(z).threshold == each.value for z, each in controls.items())
        )
        _show_saved(in_force, analysis, is_chosen=bool(is_saved))
    _show_warnings(choice, controls)
    for zone in analysis.history.refutations:
        if not choice.policy.side(zone).certified:
            _show_way_out(analysis, zone, controls[zone])


def _show_way_out(analysis: Analysis, zone: Zone, control: ThresholdControl) -> None:
    text.prose(after_breach(analysis, zone))
    if (threshold := promising(analysis, zone)) is not None and threshold != control.value:
        control.offer(threshold)


def _show_saved(saved: SavedPolicy, analysis: Analysis, *, is_chosen: bool) -> None:
    policy = saved.policy
    tone: text.Tone = "good" if is_chosen else "info"
    if saved_warning(saved):
        tone = "error"
    elif policy.provisional or not policy.certified:
        tone = "warning"
    text.callout(saved_beside_choice(saved, analysis, is_chosen=is_chosen), tone)
    if policy.refuted_zones and not saved.stale:
        navigation.link_to("monitor", "See the audits")


def _show_warnings(choice: Choice, controls: dict[Zone, ThresholdControl]) -> None:
    for warning in choice_warnings(choice):
        text.callout(warning, "warning")
    for zone, edge in choice.weak_edges.items():
        controls[zone].offer(edge.threshold)


def _starting_policy(in_force: SavedPolicy | None, analysis: Analysis) -> SavedPolicy | None:
    """The page opens on the saved policy, while that is for this judge, wording and confidence."""
    if in_force is None:
        return None
    policy = in_force.policy
    applies = policy.is_for(analysis.judge.version, analysis.criterion.fingerprint)
    return in_force if applies and policy.confidence == analysis.limits.confidence else None


def _how_to_read(analysis: Analysis) -> str:
    reviewed = always_reviewed(analysis.criterion, analysis.basis)
    return (
        f"Thresholds apply to {value_name(analysis.criterion, analysis.basis)}"
        + (f", and {reviewed} are left for review" if reviewed else "")
        + ". Each dot is the error seen at a threshold, and the dots are evenly spaced. One is "
        "certified when even its upper bound is within the limit, and you may pick any of those."
    )


def _show_standing(analysis: Analysis, zone: Zone, side: Side, recommended: float | None) -> None:
    if side.certified:
        name = standing(side).capitalize() + ", and recommended" * (side.threshold == recommended)
        found = f"{counted(side.errors, 'error')} in {counted(side.n, 'item')}"
        text.callout(f"{name}: {found}.", "good")
    elif zone in analysis.history.refutations:
        text.callout(f"Since the breach, only fresh audits can certify the {zone} side.", "warning")
    elif side.threshold is None and recommended is not None:
        text.callout(f"The {zone} side is left to people.")
    # The reject side's ways are worked out only if asked for.
    elif side.threshold is None and zone is Zone.ACCEPT and is_advised_above(analysis, zone):
        text.callout("The accept side is not certified yet. The ways forward are above.", "warning")
    else:
        text.callout(f"The {zone} side is not certified. {side.reason}", "warning")


def _zone_table(analysis: Analysis, choice: Choice) -> pd.DataFrame:
    rows = [
        {
            "Zone": zone.title(),
            "Items": figures.n,
            "Share": share(figures.share) if figures.n else "",
            "Errors": figures.errors if figures.n else None,
            "Error rate": share(figures.error_rate) if figures.error_rate and figures.n else "",
            "Disputed": figures.disputed,
        }
        for zone, figures in choice.zones.items()
        if zone is Zone.REVIEW or zone in analysis.sides
    ]
    return pd.DataFrame(rows).astype({"Errors": "Int64"})


def _offer_to_save(choice: Choice, in_force: SavedPolicy | None, scope: str) -> None:
    policy, drawn = choice.policy, f"drawn{scope}"
    evidence = [side.certificate.curve.errors.tobytes() for side in choice.analysis.sides.values()]
    seen, seen_on = st.session_state.get(drawn, (policy, evidence))
    st.session_state[drawn] = policy, evidence
    uncertified = policy.decides and not policy.certified
    label = "Save the policy, marked not certified" if uncertified else "Save the policy"
    is_saved = in_force and not in_force.stale and in_force.policy.claim == policy.claim
    is_due = policy.decides and not is_saved
    if in_force and in_force.policy.on_trial and not in_force.stale and policy.decides:
        _offer_to_end_trial(policy)
    elif st.button(
        label, key="save_policy", type="primary" if is_due else "secondary", icon=":material/save:"
    ):
        if seen_on != evidence and seen.claim != policy.claim:
            text.callout(_MOVED, "warning")
        else:
            with text.errors_shown():
                save_policy(visit.access(), policy, seen=seen.saved_before)
                visit.finish_with("The policy is saved.")
    if policy.decides:
        offer_trial(choice, in_force)


def _offer_to_end_trial(policy: Policy) -> None:
    confirm.button(
        "End the trial, and save",
        of=policy.claim,
        question=f"End the trial of {policy.judge} on {policy.criterion}?",
        consequence="The thresholds on this page start to decide at once, in triage and for "
        "applications, without the trial's proof. To wait for that, follow the trial on Monitor.",
        act=partial(_end_trial, policy),
    )


def _end_trial(policy: Policy) -> str:
    save_policy(visit.access(), policy, seen=policy.saved_before)
    return "The trial is over, and the policy is saved."


def _show_errors(judged: Judged, choice: Choice) -> None:
    if choice.mistakes:
        section = st.expander(
            "The items that it would get wrong", key="mistakes", on_change="rerun"
        )
        if section.open:
            with section:
                show_items(judged, choice.mistakes, "threshold_mistakes")
