"""What kept a file from being imported, with a way to explain its unknown words on the spot."""

import re

import pandas as pd
import streamlit as st

from workbench.formats.records.problems import FileProblemsError, Unknown
from workbench.web import text
from workbench.web.tables import table

_LEAVE_OUT = "(treat as missing)"
_MAX_WORDS = 30
_SHOWN_IN_FULL = 6
_COMMAND_LINE_HINT = re.compile(r" \(--[a-z-]+( [^)]*)?\)")


def without_options(message: str) -> str:
    """The page has a control for each option that a message names."""
    return _COMMAND_LINE_HINT.sub("", message)


def show_problems(error: FileProblemsError) -> None:
    lines = [without_options(str(problem)) for problem in error.problems]
    if len(lines) <= _SHOWN_IN_FULL:
        text.callout("\n".join([error.summary, *(f"• {line}" for line in lines)]), "error")
        return
    text.callout(error.summary, "error")
    rows = [(p.file, p.named_rows, p.column, without_options(p.message)) for p in error.problems]
    table(pd.DataFrame(rows, columns=["File", "Rows", "Column", "Problem and fix"]), "problems")


def explain_words(unknown: list[Unknown], key: str) -> dict[str, str]:
    """What the lead says each word means, with an empty text for "missing"."""
    choices: dict[str, dict[str, None]] = {}
    for word, options in unknown:
        choices.setdefault(word, {}).update(dict.fromkeys(options))
    meanings = {}
    with st.container(horizontal=True):
        for word in list(choices)[:_MAX_WORDS]:
            meaning = st.selectbox(
                f"“{text.plain(word[:60])}” means",
                [*choices[word], _LEAVE_OUT],
                index=None,
                key=f"{key}_means_{word}",
                width=220,
            )
            if meaning is not None:
                meanings[word] = "" if meaning == _LEAVE_OUT else meaning
    return meanings
