"""The pieces of the Groups page."""

import re
from collections.abc import Iterable, Mapping
from itertools import chain

import pandas as pd
import streamlit as st

from workbench.analysis.caveats import Weakness
from workbench.analysis.groups.grades import Grades
from workbench.analysis.groups.ranking import Ranking
from workbench.domain.phrases import decimal, percent
from workbench.domain.rubric import About
from workbench.domain.verdict import Status
from workbench.presentation.caveats import WordedCaveat
from workbench.presentation.tabulate import share
from workbench.web import text, visit
from workbench.web.tables import table
from workbench.web.views.item_view import show_item, widest
from workbench.web.views.report.cached import caveats_on, judge_report
from workbench.workflows.groups import CriterionGrade, GradedOutput, inspect_group, worst_groups
from workbench.workflows.rubric import current_rubric

_MOST_CARDS = 32
_MADE_UP_NAME = re.compile(r"(prompt-)?[0-9a-f]{12}")


def caveats_on_judge(judge: str, criteria: Iterable[str]) -> list[WordedCaveat]:
    """Missing verdicts are left to the ranking's own warning."""
    each = (caveats_on(name, judge_report(name, judge), on_ratings=True) for name in criteria)
    return [c for c in dict.fromkeys(chain(*each)) if c.code is not Weakness.MISSING_VERDICTS]


def titled_rankings(grades: Grades) -> dict[str, Ranking]:
    """With one criterion, the reward is that criterion."""
    several = len(grades.criteria) > 1
    return ({"Reward (all criteria)": grades.reward} if several else {}) | grades.criteria


def show_rankings(rankings: Mapping[str, Ranking]) -> None:
    rows = [
        {
            "Rating": name,
            "Same order": share(ranking.concordance),
            "Same best output": share(ranking.best),
            "Groups compared": ranking.concordance.n,
            "Tied by people": ranking.people_tied,
            "Tied by the judge": ranking.grader_tied,
            "Skipped": ranking.skipped,
            "Unlabelled": ranking.unlabelled,
        }
        for name, ranking in rankings.items()
    ]
    table(pd.DataFrame(rows), "ranking")


@st.fragment
def show_groups(grades: Grades) -> None:
    groups = worst_groups(grades)
    if groups.empty:
        return
    place = st.pagination(len(groups), key=f"group_{grades.judge.id}_{len(groups)}")
    name, group = str(groups.index[place - 1]), groups.iloc[place - 1]
    outputs = inspect_group(visit.access(), grades, name)
    named = "" if _MADE_UP_NAME.fullmatch(name) else f": {name}"
    text.subheading(f"Group {place} of {len(groups):,}{named}")
    text.prose(_standing(group))
    first = outputs[0].item
    shared = [
        part
        for part in ("task", "context", "reference")
        if all(getattr(output.item, part) == getattr(first, part) for output in outputs)
    ]
    about = widest(each for each in visit.cached(current_rubric) if each.name in grades.criteria)
    show_item(first, about=about, roles=shared)
    apart = [part for part in ("task", "context", "reference", "output") if part not in shared]
    pages = -(-len(outputs) // _MOST_CARDS)
    page = st.pagination(pages, key=f"outputs_{name}") if pages > 1 else 1
    for output in outputs[(page - 1) * _MOST_CARDS : page * _MOST_CARDS]:
        _show_output(output, apart, about)


def _standing(group: pd.Series) -> str:
    if group["scored"] < 2:
        return "The judge skipped this group."
    tied = " The judge scored them all the same." * bool(group["tied"])
    if group["rated"] < 2:
        return f"Fewer than two of these outputs have a label.{tied}"
    if pd.isna(group["concordance"]):
        return f"People rated these outputs the same.{tied}"
    return f"Agreement with people's order: {percent(group['concordance'])}.{tied}"


def _show_output(output: GradedOutput, parts: list[str], about: About) -> None:
    with st.container(border=True):
        written, graded = st.columns([3, 2], gap="medium")
        with written:
            show_item(output.item, about=about, roles=parts)
            text.aside(f"Item {output.item.id}")
        with graded:
            text.callout(*_placing(output))
            lines = [{"role": name, "content": _graded(g)} for name, g in output.criteria.items()]
            text.quoted("Ratings, from 0 to 1", lines)


def _placing(output: GradedOutput) -> tuple[str, text.Tone]:
    by_people = f"People rank it {output.human_rank}" if output.human_rank else "It has no label"
    if output.reward is None:
        return f"{by_people}, and the judge gave it no reward.", "warning"
    return (
        f"{by_people}, and the judge ranks it {output.grader_rank}.\n"
        f"Reward {decimal(output.reward)}, advantage {output.advantage:+z.2f}."
    ), "info"


def _graded(grade: CriterionGrade) -> str:
    human, judge = ("none" if r is None else decimal(r) for r in (grade.human, grade.grader))
    reasons = [
        verdict.rationale
        if verdict.status is Status.OK
        else f"{verdict.status}: {verdict.rationale}"
        for verdict in grade.verdicts
    ]
    return "\n".join([f"People {human}, judge {judge}", *filter(None, dict.fromkeys(reasons))])
