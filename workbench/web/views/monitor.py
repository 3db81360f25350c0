"""The Monitor page."""

from functools import partial

import streamlit as st

from workbench.analysis.monitoring.trend import Grain, Trend, Watched
from workbench.domain.policy import Policy
from workbench.presentation.monitoring.keeping import added_sentence, left_out
from workbench.presentation.monitoring.trend import opening, standing_blocks, trend_table
from workbench.presentation.monitoring.watch import left_to_people, title
from workbench.presentation.regression.draft import frozen_as, set_contents
from workbench.presentation.triage.warnings import warning_sentence
from workbench.web import confirm, navigation, text, visit
from workbench.web.monitor_charts import trend_charts
from workbench.web.views.plot import plot
from workbench.web.views.report.common import show_table
from workbench.web.views.report.sections import show_blocks
from workbench.web.views.settings import study_toggle
from workbench.workflows.monitoring import acting
from workbench.workflows.monitoring.keeping import add_reviews, draft_reviewed_set
from workbench.workflows.monitoring.overview import count_live, load_trends
from workbench.workflows.regression.stored import keep_set, list_sets
from workbench.workflows.triage.results import latest_drift

_GRAIN = "monitor_grain"


def current_trends() -> list[Trend]:
    grain = st.session_state.get(_GRAIN) or Grain.WEEK
    return visit.cached(load_trends, Grain(grain), at=count_live(visit.access()))


def pick_trend(trends: list[Trend]) -> Trend:
    """What needs the lead comes first."""
    named: dict[str, Trend] = {}
    for trend in sorted(trends, key=lambda t: (not t.watched.breached, not t.watched.is_ready)):
        name = title(trend.watched.policy)
        named[f"{name} ({trend.watched.policy.version})" if name in named else name] = trend
    return named[st.selectbox("Policy", named, width=420)] if len(named) > 1 else trends[0]


def show_trend(trend: Trend) -> None:
    watched = trend.watched
    text.headline(opening(trend), is_alarm=bool(watched.breached))
    if watched.is_ready:
        _offer_to_certify(watched)
    elif watched.breached:
        _offer_ways_on(watched)
    elif watched.policy.refuted_zones and not watched.hold:
        _offer_to_pause(watched.policy)
    if not watched.breached:
        warn_of_drift(watched.policy)
    show_blocks(standing_blocks(trend))
    if not trend.periods:
        navigation.link_to("triage", "Triage new outputs")
        return
    st.segmented_control(
        "By", list(Grain), default=Grain.WEEK, required=True, format_func=str.title, key=_GRAIN
    )
    for place, (name, chart) in enumerate(trend_charts(trend)):
        if place % 2 == 0:
            columns = st.columns(2, gap="large")
        with columns[place % 2]:
            text.subheading(name)
            plot(chart, f"{name}. The figures are in the table below.")
    show_table(trend_table(trend))
    _offer_to_keep(watched.policy)


def warn_of_drift(policy: Policy) -> None:
    live = count_live(visit.access())
    if drift := visit.cached(latest_drift, policy, at=live):
        text.callout(f"The newest batch is unlike the sample. {warning_sentence(drift)}", "warning")
        navigation.link_to("triage", "Open the batch")


def _offer_to_keep(policy: Policy) -> None:
    access = visit.access()
    with st.expander("Keep the reviewed outputs"):
        text.prose(
            "They are labelled examples of today's traffic. People saw every review but only some "
            "audits, and both ways of keeping them allow for that. Unfinished batches are left out."
        )
        buttons = st.container(horizontal=True)
        with buttons:
            confirm.button(
                "Add them to the study",
                of=policy.claim,
                question="Add the reviewed outputs to the study's sample?",
                consequence="Every figure and certificate is then worked out with them. Each has "
                "only the verdict that decided it, so run other judges and versions on them. "
                "You can undo this on Data.",
                act=lambda: added_sentence(add_reviews(access)),
            )
        with text.errors_shown():
            if buttons.button("Freeze them as a regression set"):
                draft, kept = draft_reviewed_set(access, f"{policy.judge}@{policy.version}")
                earlier, frozen = list_sets(access), keep_set(access, draft.frozen)
                said = frozen_as(frozen.number, is_new=frozen not in earlier)
                visit.finish_with(f"{said} {set_contents(draft)} {left_out(kept)}".strip())


def breach_setting() -> None:
    study_toggle(
        "review_on_breach",
        "After a breach, send everything to review until a lead acts",
        "This holds for triaged files and for live decisions. Whoever runs the server can also "
        "have each breach posted to a webhook, by setting WORKBENCH_WEBHOOK.",
    )


def _offer_to_certify(watched: Watched) -> None:
    policy = watched.policy
    if st.button("Put it in force", type="primary", key=f"in force {policy.claim}"):
        with text.errors_shown():
            acting.put_in_force(visit.access(), policy)
            visit.finish_with("The policy is in force, certified by its audits.")
    if given_up := left_to_people(watched):
        text.aside(given_up)


def _offer_to_pause(policy: Policy) -> None:
    def pause() -> str:
        acting.put_on_trial(visit.access(), policy, seen=policy.saved_before + 1)
        return "The policy is on trial."

    confirm.button(
        "Put it on trial",
        of=policy.claim,
        question=f"Put the policy of {title(policy)} on trial?",
        consequence="It stops deciding. People review everything, which proves it sooner than "
        "audits alone.",
        act=pause,
    )


def _offer_ways_on(watched: Watched) -> None:
    def clear(on_trial: bool) -> str:
        acting.clear_breach(access, policy, on_trial=on_trial)
        return (
            "The policy is on trial." if on_trial else "The policy decides, and is watched afresh."
        )

    access, policy = visit.access(), watched.policy
    first, then = st.columns([2, 3], border=True)
    with first:
        text.subheading("First, check the labels")
        text.prose(
            "If the audits that went wrong are mislabelled, correcting them ends the breach."
        )
        navigation.link_to("triage", "Read the audits")
    with then:
        text.subheading("If the labels are right")
        text.prose(
            "The unaudited decisions of those batches are as likely to be wrong. For new ones, see "
            "if a stricter threshold would do, or mend the cause and go on with these."
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            navigation.link_to("thresholds", "See the audits at each threshold")
            confirm.button(
                "Start the trial again" if policy.on_trial else "Put it on trial",
                of=policy.claim,
                question=f"Put the policy of {title(policy)} on trial?",
                consequence="People review everything until new outputs prove the policy. The "
                "breached side's audits so far no longer count.",
                act=partial(clear, True),
            )
            if not policy.on_trial:
                confirm.button(
                    "Resume" if watched.hold else "Clear the breach",
                    of=policy.claim,
                    question=f"Let {title(policy)} go on deciding?",
                    consequence="The breach ends, and the side is watched afresh. It has no "
                    "certificate until new audits confirm it.",
                    act=partial(clear, False),
                )
