"""The prompts on which the candidate did worse, with the two outputs side by side."""

import streamlit as st

from workbench.analysis.systems.comparison import Comparison, WorsePrompt
from workbench.domain.item import TEXT_ROLES
from workbench.presentation.items import JudgeSaid, label_lines, verdict_lines
from workbench.web import text, visit
from workbench.web.views.item_view import show_item
from workbench.workflows.systems.comparing import ReadOutput, read_output

_PAGE_SIZE = 3
_GIVEN = TEXT_ROLES[:3]


@st.fragment
def show_worse(compared: Comparison) -> None:
    pages = -(-len(compared.worse) // _PAGE_SIZE)
    key = f"worse {compared.baseline!r} {compared.candidate!r} {pages}"
    page = st.pagination(pages, key=key) if pages > 1 else 1
    for prompt in compared.worse[(page - 1) * _PAGE_SIZE : page * _PAGE_SIZE]:
        _show_prompt(compared, prompt)


def _show_prompt(compared: Comparison, prompt: WorsePrompt) -> None:
    evidence, about = compared.evidence, compared.evidence.criterion.about
    old, new = (read_output(visit.access(), evidence, row_id) for row_id in prompt[:2])
    if old is None or new is None:
        return
    with st.container(border=True):
        if old.item.is_pair:
            pair, answers = st.columns([3, 1], gap="medium")
            with pair:
                show_item(old.item, key="worse", about=about)
                text.aside(
                    f"Item {old.item.id}. A is by {old.item.system_a}, B by {old.item.system_b}."
                )
            with answers:
                _show_answers(old, evidence.judge.name)
            return
        alike = [role for role in _GIVEN if getattr(old.item, role) == getattr(new.item, role)]
        if any(getattr(old.item, role) for role in alike):
            show_item(old.item, key="worse", about=about, roles=alike)
        own = [role for role in TEXT_ROLES if role not in alike]
        titles = f"Baseline: {compared.baseline}", f"Candidate: {compared.candidate}"
        for read, title, column in zip(
            (old, new), titles, st.columns(2, gap="medium"), strict=True
        ):
            with column:
                text.subheading(title)
                show_item(read.item, key="worse", about=about, roles=own)
                _show_answers(read, evidence.judge.name)
                text.aside(f"Item {read.item.id}")


def _show_answers(read: ReadOutput, judge: str) -> None:
    if read.labels:
        text.quoted("People", label_lines(read.labels))
    text.quoted("Judge", verdict_lines(JudgeSaid(judge, read.verdicts)) or "No verdict.")
