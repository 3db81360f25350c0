"""Checking a judge against a set."""

from collections.abc import Callable

import streamlit as st

from workbench.domain.regression_set import JudgeRun, RegressionSet
from workbench.web import text, visit
from workbench.web.views.progress import judging_bar
from workbench.workflows.evidence import judge_names, judges_of_study
from workbench.workflows.judging.files import read_uploaded_judge
from workbench.workflows.regression import stored
from workbench.workflows.regression.candidates import ask_judge, read_judge
from workbench.workflows.rubric import current_rubric

Candidate = Callable[[], JudgeRun]
_AFRESH = "It will be asked afresh about every item of the set, on today's criteria."


def check_form(set_id: int) -> None:
    frozen = visit.cached(stored.load_set, set_id)
    sources = {
        "A judge of this study": _study_judge,
        "A judge file": _judge_file,
        "A file of verdicts": _verdict_file,
    }
    source = st.radio("What to check", sources, horizontal=True)
    candidate = sources[source](frozen)
    if st.button("Check", type="primary", disabled=candidate is None) and candidate:
        with text.errors_shown():
            found = stored.record_check(visit.access(), set_id, candidate())
            visit.finish_with(f"Result: {found.result}.")


def _study_judge(frozen: RegressionSet) -> Candidate | None:
    judges = judge_names(visit.cached(judges_of_study))
    if not judges:
        return None
    judge = judges[st.selectbox("Judge to check", judges, width=320)]
    text.aside(_AFRESH if judge.definition else "Its recorded verdicts will be used.")
    return lambda: stored.run_of_study_judge(visit.access(), frozen, judge.reference, judging_bar())


def _judge_file(frozen: RegressionSet) -> Candidate | None:
    file = st.file_uploader("Judge file", ["toml", "json"], max_upload_size=1)
    text.aside(_AFRESH)
    if file is None:
        return None
    return lambda: ask_judge(
        frozen,
        read_uploaded_judge(file.getvalue(), file.name),
        current_rubric(visit.access()),
        judging_bar(),
    )


def _verdict_file(frozen: RegressionSet) -> Candidate | None:
    file = st.file_uploader("Verdicts on the set's items")
    judge = st.text_input("Whose verdicts, if the file has several judges", width=320).strip()
    if file is None:
        return None
    return lambda: read_judge(frozen, file.getvalue(), file.name, judge or None, None)
