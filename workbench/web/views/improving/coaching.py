"""A judge's guidelines and examples, each to keep, edit or take out."""

import streamlit as st

from workbench.analysis.evidence import Judged
from workbench.domain.hashing import fingerprint
from workbench.domain.improving import Draft
from workbench.domain.phrases import counted
from workbench.judges.kinds.coaching import Example
from workbench.judges.kinds.served import ServedJudge
from workbench.presentation.improving.draft import evidence_for
from workbench.web import text, visit
from workbench.web.views.item_view import show_item
from workbench.workflows.improving.examples import with_picks
from workbench.workflows.improving.usable import load_usable


def edit_coaching(
    key: str, judged: Judged, judge: ServedJudge, draft: Draft | None
) -> tuple[ServedJudge, list[Example]]:
    """The judge as the lead leaves it, and the examples that they took out."""
    name = judged.criterion.name
    picked = with_picks(visit.access(), visit.cached(load_usable), judged, judge)
    key, examples = f"{key} {name}", picked.judge.examples_on(name)
    with st.container():
        rules = _edit_guidelines(key, judge.guidelines_on(name), draft)
    kept = _edit_examples(key, examples) if examples else []
    if picked.unusable:
        text.callout(
            f"Left out: {counted(picked.unusable, 'example')}. An example needs an agreed label, "
            "must fit in a request, and cannot share its prompt with a held-out item.",
            "warning",
        )
    edited = picked.judge.with_guidelines(name, rules).with_examples(name, kept)
    return edited, [each for each in examples if each not in kept]


def _edit_examples(key: str, examples: list[Example]) -> list[Example]:
    # By their texts, since a new pick may take another's place in the list.
    keyed = {fingerprint(each.model_dump(exclude={"label", "reason"})): each for each in examples}
    with st.expander(f"Examples: {len(keyed)}"):
        text.aside(
            "Untick any whose label is wrong. The judge is shown these with their labels, so its "
            "figures leave them out."
        )
        return [
            each
            for place, (own, each) in enumerate(keyed.items(), 1)
            if _is_kept(f"{key} example {own}", place, each)
        ]


def _edit_guidelines(key: str, rules: list[str], draft: Draft | None) -> list[str]:
    trials = {t.rule: t for part in draft.criteria for t in part.trials} if draft else {}
    if rules:
        text.subheading("Guidelines")
    kept = []
    for place, rule in enumerate(rules, 1):
        with st.container(horizontal=True, key=f"beside_guideline_{place}"):
            is_kept = _keep(f"Use guideline {place}", f"{key} use {place}")
            with st.container(gap=None):
                typed = st.text_area(
                    f"Guideline {place}",
                    rule,
                    key=f"{key} guideline {place}",
                    height="content",
                    disabled=not is_kept,
                    label_visibility="collapsed",
                    persist_state="session",
                )
                if rule in trials:
                    edited = " That was before your edit." * (typed != rule)
                    text.aside(evidence_for(trials[rule]) + edited)
        kept += [typed or ""] * is_kept
    return kept


def _is_kept(key: str, place: int, example: Example) -> bool:
    with st.container(horizontal=True, key=f"beside_example_{place}"):
        is_kept = _keep(f"Use example {place}", f"{key} use")
        title = f'{example.id or "An item"}, labelled "{example.label}"'
        box = st.expander(text.plain(title), key=key, on_change="rerun")
        if box.open:
            with box:
                show_item(example.item, key=key)
                if example.reason:
                    text.quoted("Shown with it", example.reason)
    return is_kept


def _keep(label: str, key: str) -> bool:
    return st.checkbox(label, True, key=key, persist_state="session", width=150)
