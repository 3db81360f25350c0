"""Drawing a sample, and showing how it was drawn."""

import pandas as pd
import streamlit as st

from workbench.analysis.sampling import HARD_OVERSAMPLING, SampleSummary
from workbench.domain.phrases import counted
from workbench.domain.sample import PILOT_SIZE, Method, SampleDesign, makes_pilot
from workbench.presentation.sampling import PILOT_ADVICE, draw_outcome
from workbench.web import confirm, text, visit
from workbench.web.tables import table
from workbench.workflows.sampling import discard_sample, draw_sample
from workbench.workflows.studies import metadata_columns
from workbench.workflows.traits import Trait, study_traits

USUAL_SIZE = 300
_SEEN, _DRAWS_HERE = "_sample_seen", "_sample_draws_here"
METHOD_TITLES = {
    Method.RANDOM: "At random",
    Method.GROUPS: "By whole groups",
    Method.STRATIFIED: "Stratified by a column",
    Method.HARD: "More hard cases",
}
_ADVICE = {
    Method.RANDOM: "Every item has the same chance. Choose this when in doubt.",
    Method.GROUPS: "Keeps the outputs for one prompt together, so that they can be ranked.",
    Method.STRATIFIED: "Makes sure that every language, topic or system is there.",
    Method.HARD: f"Items where a judge is unsure, or judges disagree, get {HARD_OVERSAMPLING} "
    "times the chance. Run a judge on the pool first.",
}


def discard_button(summary: SampleSummary) -> None:
    def discard() -> str:
        discard_sample(visit.access(), summary.size)
        return "All items are in the sample again."

    confirm.button(
        "Discard this sample",
        of=summary.draws,
        question=f"Discard the sample of {counted(summary.size, 'item')}?",
        consequence=f"People will be asked to label all {summary.pool:,} until you draw another. "
        "No item, label or verdict is deleted.",
        act=discard,
    )


def sample_form(summary: SampleSummary) -> None:
    # A press is about the page as it was last drawn, which another tab may have outdated.
    seen = st.session_state.get(_SEEN, summary.drawn)
    remaining, draws_here = summary.pool - summary.drawn, st.session_state.get(_DRAWS_HERE, 0)
    has_groups = Trait.GROUPS in visit.cached(study_traits)
    methods = [method for method in METHOD_TITLES if has_groups or method is not Method.GROUPS]
    method = st.radio(
        "How to draw",
        methods,
        format_func=METHOD_TITLES.__getitem__,
        captions=[_ADVICE[method] for method in methods],
        key=visit.study_key("draw_method"),
    )
    column, equal = None, False
    may_be_pilot = not summary.draws and makes_pilot(PILOT_SIZE, summary.pool, ())
    with st.form(visit.study_key("draw"), border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            usual = min(PILOT_SIZE if summary.draws or may_be_pilot else USUAL_SIZE, remaining)
            count = st.number_input(
                "Items to add" if summary.draws else "Items",
                min_value=1,
                # Empty after a draw, so that the second half of a double click asks for nothing.
                value=None if draws_here else usual,
                placeholder=f"Up to {remaining:,}",
                key=visit.study_key(f"sample count {draws_here}"),
                width=160,
            )
            seed = st.number_input(
                "Seed", 0, 2**31, help="The same seed draws the same items.", width=160
            )
            if method is Method.STRATIFIED:
                columns = [*visit.cached(metadata_columns), "system"]
                column = st.selectbox("Column", columns, width=200)
                equal = st.checkbox("As many from each value", help="Otherwise, in proportion.")
        if may_be_pilot:
            text.aside(PILOT_ADVICE)
        label = "Top up the sample" if summary.draws else "Draw the sample"
        pressed = st.form_submit_button(label, key="draw sample", type="primary")
    if pressed and count is None:
        text.callout("Type how many items to draw.")
    elif pressed and count:
        design = SampleDesign(min(seen + count, summary.pool), seed, method, column, equal)
        with text.errors_shown():
            with st.spinner("Drawing…"):
                added = draw_sample(visit.access(), design, seen)
            st.session_state[_DRAWS_HERE] = draws_here + 1
            visit.finish_with(draw_outcome(added, count, summary.pool - seen))
    st.session_state[_SEEN] = summary.drawn


def draws_tables(summary: SampleSummary) -> None:
    draws = [
        {
            "Method": METHOD_TITLES[draw.design.method] if draw.design else "Imported",
            "Column": draw.design and draw.design.column,
            "Seed": draw.design and draw.design.seed,
            "Drawn": draw.drawn,
            "Pool": draw.pool,
        }
        for draw in summary.draws
    ]
    strata = summary.strata.fillna({"stratum": "All"}).set_axis(
        ["Stratum", "Chance of being drawn", "Items"], axis="columns"
    )
    left, right = st.columns(2)
    with left:
        table(pd.DataFrame(draws).dropna(axis="columns", how="all"), "draws")
    with right:
        chance = st.column_config.NumberColumn(format="percent")
        table(strata, "strata", column_config={"Chance of being drawn": chance})
    text.aside("Reports weight each item by 1 over its chance, so they speak for the whole pool.")
