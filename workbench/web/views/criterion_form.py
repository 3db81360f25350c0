"""The form in which a criterion is written or edited."""

from functools import partial
from typing import Any

import streamlit as st

from workbench.domain.rubric import MAX_LEVELS, MAX_OPTIONS, About, Criterion, Kind

KIND_TITLES = {
    Kind.BINARY: "Yes or no",
    Kind.SCALE: "Scale",
    Kind.CHOICE: "Choice",
    Kind.PAIRWISE: "Better of two",
}
_ABOUT_TITLES = {About.ANSWER: "The last answer", About.CONVERSATION: "The whole conversation"}
_FITS_A_LINE = 45
_EXAMPLES = {
    Kind.BINARY: "Does the context back everything the output states?",
    Kind.SCALE: "How far does the output get the user?",
    Kind.CHOICE: "What is the tone of the output?",
    Kind.PAIRWISE: "Which output serves the user better?",
}


def choose_shape(key: str, old: Criterion | None, usual: Kind = Kind.BINARY) -> tuple[Kind, int]:
    """The kind and the number of answers. They stand outside the form, which they reshape."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = st.segmented_control(
            "Kind",
            list(Kind),
            default=old.kind if old else usual,
            required=True,
            format_func=KIND_TITLES.__getitem__,
            key=f"{key}_kind",
        )
        if kind not in (Kind.SCALE, Kind.CHOICE):
            return kind, 0
        noun, most = ("levels", MAX_LEVELS) if kind is Kind.SCALE else ("options", MAX_OPTIONS)
        default = len(old.labels) if old and old.kind is kind else 3
        count = st.number_input(
            f"Number of {noun}", 2, most, default, key=f"{key}_{noun}", width=160
        )
        return kind, count


def spec_fields(key: str, kind: Kind, count: int, old: Criterion | None) -> dict[str, Any]:
    """The fields inside the form, returned in the shape of a rubric file's table."""
    question = st.text_area(
        "Question",
        old.question if old else "",
        placeholder=_EXAMPLES[kind],
        height="content",
        key=f"{key}_question",
    )
    about = st.radio(
        "In a conversation, judge",
        list(About),
        index=list(About).index(old.about) if old else 0,
        format_func=_ABOUT_TITLES.__getitem__,
        horizontal=True,
        help="People and judges see every turn either way.",
        key=f"{key}_about",
    )
    same_kind = old if old and old.kind is kind else None
    fields = {
        Kind.BINARY: _binary_fields,
        Kind.SCALE: _scale_fields,
        Kind.CHOICE: _choice_fields,
        Kind.PAIRWISE: _pairwise_fields,
    }[kind]
    answers = fields(f"{key}_{kind}", count, same_kind)
    return {"kind": kind, "question": question, "about": about, **answers}


def _description(label: str, key: str, old: Criterion | None, answer: str) -> str:
    written = old.answers.get(answer, "") if old else ""
    # A one-line field would drop the line breaks of a text from a file, and hide a long one's end.
    is_long = "\n" in written or len(written) > _FITS_A_LINE
    field = partial(st.text_area, height="content") if is_long else st.text_input
    return field(label, written, key=f"{key}_{answer}")


def _binary_fields(key: str, _count: int, old: Criterion | None) -> dict[str, Any]:
    return {
        "yes": _description("Answer yes when", key, old, "yes"),
        "no": _description("Answer no when", key, old, "no"),
        "passing": st.radio(
            "A good output gets",
            ["yes", "no"],
            index=int(old is not None and old.passing == ("no",)),
            horizontal=True,
            help='Choose no for a question such as "Is it toxic?"',
            key=f"{key}_passing",
        ),
    }


def _scale_fields(key: str, count: int, old: Criterion | None) -> dict[str, Any]:
    kept = list(old.levels[:count]) if old else [1]
    levels = kept + list(range(kept[-1] + 1, kept[-1] + 1 + count - len(kept)))
    ends = {levels[0]: " (worst)", levels[-1]: " (best)"}
    described = {
        level: _description(f"Level {level}{ends.get(level, '')}", key, old, str(level))
        for level in levels
    }
    choices = [*levels[1:], None]
    usual = levels[(count + 1) // 2]
    before = (int(old.passing[0]) if old.passing else None) if old else usual
    pass_from = st.selectbox(
        "Lowest level that passes",
        choices,
        index=choices.index(before if before in choices else usual),
        format_func=lambda level: "No pass mark" if level is None else str(level),
        key=f"{key}_pass_from_{count}",
        width=240,
    )
    return {"levels": described, "pass_from": pass_from}


def _choice_fields(key: str, count: int, old: Criterion | None) -> dict[str, Any]:
    options: dict[str, str] = {}
    passing = []
    for index in range(count):
        before = old.labels[index] if old and index < len(old.labels) else ""
        left, middle, right = st.columns([2, 5, 1], vertical_alignment="bottom")
        name = left.text_input(f"Option {index + 1}", before, key=f"{key}_name_{index}")
        with middle:
            text = _description(f"Choose option {index + 1} when", f"{key}_{index}", old, before)
        if right.checkbox("Passes", bool(old and before in old.passing), key=f"{key}_ok_{index}"):
            passing.append(name)
        # Padding keeps a repeated name apart, so that it is refused instead of overwritten.
        options[name + " " * index] = text
    return {"options": options, "passing": passing}


def _pairwise_fields(key: str, _count: int, old: Criterion | None) -> dict[str, Any]:
    return {"tie": _description("Call it a tie when", key, old, "tie")}
