"""Making a confirmation draw, and following it."""

from functools import partial

import streamlit as st

from workbench.analysis.thresholds.analysis import Analysis
from workbench.analysis.thresholds.confirmation import (
    Attempt,
    DrawState,
    attempts_on,
    other_attempts,
)
from workbench.analysis.thresholds.confirmation_plan import NoPlan
from workbench.analysis.thresholds.risk import usual_size
from workbench.domain.confirmation import MAX_SIZE, ConfirmationPlan
from workbench.domain.hashing import shuffle_key
from workbench.domain.job import JobKind
from workbench.domain.policy import Zone
from workbench.presentation.thresholds import confirmation as words
from workbench.web import confirm, downloads, navigation, text, visit
from workbench.web.views import jobs
from workbench.web.views.simulated import offer_simulated_labels
from workbench.workflows.labelling.sheets import sheet_of
from workbench.workflows.thresholds import confirming


def show_draws(analysis: Analysis) -> None:
    """Any run on the pool, and every draw that is waiting for people."""
    if number := jobs.show_jobs(JobKind.CONFIRMATION):
        visit.finish_with(_drawn(number))
    for attempt in attempts_on(analysis.judged):
        if attempt.is_under_way:
            _show_progress(attempt)


def is_waiting(analysis: Analysis, zone: Zone) -> bool:
    return any(attempt.is_under_way for attempt in analysis.attempts[zone])


def offer_draw(analysis: Analysis) -> None:
    """Every attempt so far, and a new one of any size, on either side."""
    scope = repr((analysis.criterion.name, analysis.judge.id))
    section = st.expander("Confirmation draws", key="confirmation", on_change="rerun")
    if not section.open:
        return
    with section:
        text.prose(words.PURPOSE)
        _list_attempts(analysis)
        with st.container(horizontal=True, gap="medium"):
            zone = Zone.ACCEPT
            if len(analysis.sides) > 1:
                zone = st.radio(
                    "Side",
                    analysis.sides,
                    format_func=str.title,
                    key=f"draw_side{scope}",
                    horizontal=True,
                )
            usual, key = usual_size(analysis.judged, zone, analysis.limits), f"draw_size{scope}"
            size = st.number_input(
                "Items to label", 1, MAX_SIZE, usual, 50, key=key + zone, width=180
            )
        with text.errors_shown():
            outlook = _outlook(analysis, zone, size)
            if isinstance(outlook.plan, NoPlan):
                why = words.why_no_plan(outlook.plan, analysis.judged, zone, analysis.limits)
                text.callout(why)
                return
            text.prose(words.forecast(outlook.plan, analysis.criterion))
            for note in _notes(analysis, outlook.plan, outlook):
                text.callout(note, "warning")
            confirm_button(analysis, zone, size, key="own_draw")


def confirm_button(analysis: Analysis, zone: Zone, size: int, *, key: str) -> None:
    """ "Confirm with N items". It says what will happen, and draws once the lead agrees."""
    if st.button(f"Confirm with {size:,} items", key=key, type="primary"):
        with text.errors_shown():
            ask_to_draw(analysis, zone, size)


def ask_to_draw(analysis: Analysis, zone: Zone, size: int) -> None:
    outlook = _outlook(analysis, zone, size)
    plan, access = outlook.plan, visit.access()
    if isinstance(plan, NoPlan):
        text.callout(words.why_no_plan(plan, analysis.judged, zone, analysis.limits), "warning")
        return
    request = access, plan.criterion, analysis.judge.reference, zone, analysis.limits, size

    def draw() -> str:
        if outlook.pool_run:
            jobs.follow(JobKind.CONFIRMATION, confirming.start_confirmation(*request))
            return "The judge is answering the pool. The draw follows by itself."
        return _drawn(confirming.draw_confirmation(*request, shown=plan).number)

    confirm.ask(
        "Judge the pool, and draw" if outlook.pool_run else "Draw",
        question=f"Draw {size:,} items to confirm the {zone} side of {plan.judge}?",
        consequence=" ".join(
            [words.forecast(plan, analysis.criterion), *_notes(analysis, plan, outlook)]
        ),
        act=draw,
    )


def _outlook(analysis: Analysis, zone: Zone, size: int) -> confirming.Outlook:
    about = analysis.criterion.name, analysis.judge.reference
    return visit.cached(confirming.confirmation_outlook, *about, zone, analysis.limits, size)


def _notes(analysis: Analysis, plan: ConfirmationPlan, outlook: confirming.Outlook) -> list[str]:
    side, run = analysis.sides[plan.zone], outlook.pool_run
    given_up = 0 if analysis.draw_on(plan.zone) else side.share(analysis.widest(plan.zone))
    first = [words.pool_run_sentence(run.verdicts, run.calls)] if run else []
    return first + words.plan_warnings(plan, given_up)


def _drawn(number: int) -> str:
    return f"The items of confirmation draw {number} are in the annotators' queue."


def _show_progress(attempt: Attempt) -> None:
    plan = attempt.plan
    with st.container(border=True):
        text.subheading(f"Confirmation draw {attempt.number}, on the {plan.zone} side")
        said = f"{attempt.labelled:,} of {plan.size:,} labelled"
        if begun := int(attempt.drawn.items["begun"].sum()) - attempt.labelled:
            said += f", and {begun:,} waiting for another person's label"
        st.progress(attempt.labelled / plan.size, said)
        text.aside(words.WHILE_WAITING)
        offer_simulated_labels(attempt.number)
        with st.container(horizontal=True, vertical_alignment="center"):
            if attempt.state is DrawState.DISPUTED:
                navigation.link_to("disputes", "Settle the disputes")
            else:
                navigation.link_to("label", "Label items")
                navigation.link_to("team", "Invite annotators")
                _offer_sheet(attempt)
            _offer_to_abandon(attempt)
        if attempt.state is not DrawState.DISPUTED:
            text.aside("To label elsewhere, fill in the sheet's labels and upload it on Data.")


def _offer_sheet(attempt: Attempt) -> None:
    items = attempt.drawn.items
    ids = items.loc[~items["closed"], "external_id"].map(shuffle_key).sort_values().index.tolist()
    sheet = partial(sheet_of, visit.access(), ids, attempt.plan.criterion)
    downloads.sheet_button(f"draw-{attempt.number}", sheet)


def _list_attempts(analysis: Analysis) -> None:
    own = [(each, words.attempt_sentence) for each in attempts_on(analysis.judged)]
    others = [(each, words.attempt_for) for each in other_attempts(analysis.judged)]
    for attempt, sentence in own + others:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            text.prose(sentence(attempt, analysis.criterion))
            is_shown_above = attempt.is_under_way and sentence is words.attempt_sentence
            if attempt.stands and not is_shown_above:
                _offer_to_abandon(attempt)


def _offer_to_abandon(attempt: Attempt) -> None:
    confirm.button(
        "Abandon",
        of=attempt.number,
        question=f"Abandon confirmation draw {attempt.number}?",
        consequence=words.abandoning(attempt),
        act=partial(_abandon, attempt.number),
    )


def _abandon(number: int) -> str:
    confirming.abandon_confirmation(visit.access(), number)
    return f"Confirmation draw {number} is abandoned."
