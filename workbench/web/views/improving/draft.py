"""Having the app draft the next version, and what came of that."""

from collections.abc import Callable

import streamlit as st

from workbench.analysis.evidence import Judged
from workbench.analysis.improving.mistakes import Review
from workbench.domain.errors import WorkbenchError
from workbench.domain.improving import MOST_EXAMPLES, USUAL_EXAMPLES, Draft, DraftOptions, Fate
from workbench.domain.job import JobKind
from workbench.domain.judge import JudgeVersion, default_versions
from workbench.domain.run import RunState
from workbench.judges.base import Judge
from workbench.judges.kinds import parse_judge
from workbench.judges.kinds.served import ServedJudge
from workbench.presentation.improving import draft as words
from workbench.web import confirm, text, visit
from workbench.web.views.jobs import show_jobs
from workbench.workflows.evidence import judges_of_study
from workbench.workflows.improving import drafting
from workbench.workflows.improving.planning import forecast_draft, plan_draft
from workbench.workflows.improving.usable import load_usable
from workbench.workflows.jobs import list_jobs
from workbench.workflows.judging.files import read_uploaded_judge

_OWN, _FILE, _NOBODY = "The judge's own model", "A judge file", "Nobody: add examples alone"


def is_drafting(judge: JudgeVersion) -> bool:
    """It also shows the drafts that are under way, or that ended early."""
    show_jobs(JobKind.DRAFT)
    own = drafting.job_title(judge.name), RunState.RUNNING
    return any((job.title, job.state) == own for job in list_jobs(visit.access(), JobKind.DRAFT))


def offer_draft(review: Review, judge: ServedJudge, before: Callable[[], None]) -> None:
    """`judge` is the one in the form, so nothing that the lead has typed there is lost."""
    base = review.judged.judge
    with st.container(border=True), text.errors_shown():
        text.subheading("Let the app draft it")
        text.prose(
            "It picks examples from the mistakes, and has an advisor model write guidelines from "
            "them and your critiques. You review the draft before it becomes a version."
        )
        with st.expander("Examples, advisor and caps"):
            advisor, options = _ask_options(review, judge)
        usable = visit.cached(load_usable)
        ahead = visit.cached(forecast_draft, usable, judge, advisor, options)
        text.aside(words.describe_cost(ahead))
        with st.container():
            for caution in words.cautions(ahead):
                text.callout(caution, "warning")
        if st.button("Draft a new version", f"draft_{base.id}", icon=":material/edit_note:"):
            with st.spinner("Starting…"):
                before()
                plan = plan_draft(visit.access(), usable, judge, advisor, options)
                drafting.start_draft(visit.access(), plan, base)
            st.rerun()


def show_draft(draft: Draft, judged: Judged) -> None:
    access = visit.access()

    def discard() -> str:
        drafting.discard_draft(access, judged.judge, judged.criterion.name)
        return "Discarded the draft."

    with st.container(border=True):
        text.subheading("The draft is ready")
        for part in draft.criteria:
            text.prose(words.summary(part))
        text.prose("Edit or untick anything below, and then run it.")
        failed = [t for part in draft.criteria for t in part.trials if t.fate is Fate.NO_HELP]
        if failed:
            with st.expander(f"Guidelines that did not clearly help: {len(failed)}"):
                text.aside("One is kept only if it fixes more than it breaks, by more than luck.")
                for trial in failed:
                    text.prose(trial.rule)
                    text.aside(words.evidence_for(trial))
        text.aside(" ".join(words.closing(draft)))
        confirm.button(
            "Discard the draft",
            of=judged.judge.id,
            question=f"Discard the draft of {judged.judge.name}?",
            consequence="Your edits to it go too. What it paid for is kept for later drafts.",
            act=discard,
        )


def _ask_options(review: Review, judge: ServedJudge) -> tuple[Judge | None, DraftOptions]:
    named = default_versions(visit.cached(judges_of_study))
    chats = {
        f'The model of "{n}"': j for n, j in named.items() if j.kind == "chat" and n != judge.name
    }
    offered = [_OWN, *chats, _FILE, _NOBODY] if judge.kind == "chat" else [_NOBODY, *chats, _FILE]
    left, right = st.columns(2)
    count = left.number_input(
        "Examples to add",
        0,
        MOST_EXAMPLES,
        USUAL_EXAMPLES,
        key="draft_examples",
        persist_state="session",
    )
    choice = right.selectbox(
        "Who writes the guidelines",
        offered,
        key=f"draft_advisor_{judge.kind}",
        persist_state="session",
    )
    calls = left.number_input(
        "Cap on the draft's calls",
        1,
        value=None,
        placeholder="As planned",
        key="draft_calls",
        persist_state="session",
    )
    cost = right.number_input(
        "Cap on the draft's cost, in US dollars",
        0.01,
        value=None,
        placeholder="The judge's own",
        key="draft_cost",
        persist_state="session",
    )
    advisor = parse_judge(chats[choice].definition or {}) if choice in chats else None
    if choice == _FILE:
        file = st.file_uploader(
            "The advisor's judge file", ["toml", "json"], max_upload_size=1, key="draft_file"
        )
        if file is None:
            raise WorkbenchError('Upload the advisor\'s file under "Examples, advisor and caps".')
        advisor = read_uploaded_judge(file.getvalue(), file.name)
    options = DraftOptions(
        criterion=review.judged.criterion.name,
        examples=count,
        guidelines=choice != _NOBODY,
        on_passing=review.on_passing,
        max_calls=calls,
        max_cost=cost,
    )
    return advisor, options
