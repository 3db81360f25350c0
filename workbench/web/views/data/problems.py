"""What kept a file from being imported, with a way to explain its unknown words on the spot."""

import re

import pandas as pd
import streamlit as st

from workbench.formats.records.problems import FileProblemsError, Unknown
from workbench.web import text
from workbench.web.tables import frame_button

_LEAVE_OUT = "(treat as missing)"
_MAX_WORDS = 30
_SHOWN_UNSCROLLED = 6
_COMMAND_LINE_HINT = re.compile(r" \(--[a-z-]+( [^)]*)?\)")


def without_options(message: str) -> str:
    """The page has a control for each option that a message names."""
    return _COMMAND_LINE_HINT.sub("", message)


def show_problems(error: FileProblemsError) -> None:
    lines = [f"• {without_options(str(problem))}" for problem in error.problems]
    is_long = len(lines) > _SHOWN_UNSCROLLED
    with st.container(height=300 if is_long else "content", border=False):
        text.callout("\n".join([error.summary, *lines]), "error")
    if is_long:
        rows = [
            (p.file, p.named_rows, p.column, without_options(p.message)) for p in error.problems
        ]
        problems = pd.DataFrame(rows, columns=["File", "Rows", "Column", "Problem and fix"])
        frame_button("problems", lambda: problems, "These problems, as {}")


def explain_words(unknown: list[Unknown], key: str) -> dict[str, str]:
    """What the lead says each word means on each criterion, with an empty text for "missing"."""
    asked: dict[tuple[str | None, str], dict[str, None]] = {}
    for word, options, criterion in unknown:
        asked.setdefault((criterion, word), {}).update(dict.fromkeys(options))
    meanings = {}
    with st.container(horizontal=True):
        for criterion, word in list(asked)[:_MAX_WORDS]:
            written = f"{criterion}:{word}" if criterion else word
            where = f"On {text.plain(criterion)}, " if criterion else ""
            meaning = st.selectbox(
                f"{where}“{text.plain(word[:60])}” means",
                [*asked[criterion, word], _LEAVE_OUT],
                index=None,
                key=f"{key}_means_{written}",
                width=240,
            )
            if meaning is not None:
                meanings[written] = "" if meaning == _LEAVE_OUT else meaning
    return meanings
