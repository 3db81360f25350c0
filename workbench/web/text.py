"""Putting text on a page so that it stays text.

Streamlit reads most strings as Markdown, which fetches images and rewrites `$` and `->`.
Anything that may hold a user's words goes through this module.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from html import escape
from typing import Literal

import streamlit as st

from workbench.domain.errors import WorkbenchError
from workbench.domain.item import passages
from workbench.presentation.glossary import split_at_terms

Tone = Literal["info", "good", "warning", "error"]
# Screen readers are given the backslashes, so a joiner that is harmless inside a word gets none.
_PUNCTUATION = re.compile(r"(?!(?<=[^\W_])[_/-][^\W_])[!-/:-@\[-`{-~]")


def plain(text: str) -> str:
    """Escape Markdown, for the labels of widgets, radio options, tabs and metrics."""
    return _PUNCTUATION.sub(lambda match: "\\" + match.group(), text)


def headline(sentence: str, *, is_alarm: bool = False) -> None:
    """The one plain sentence that a page opens with."""
    style = "wb-headline wb-callout wb-error" if is_alarm else "wb-headline"
    st.html(f'<p class="{style}">{_with_terms(sentence)}</p>')


def subheading(title: str) -> None:
    st.html(f'<h3 class="wb-subheading">{escape(title)}</h3>')


def prose(text: str) -> None:
    st.html(f'<p class="wb-prose">{_with_terms(text)}</p>')


def aside(text: str) -> None:
    """Small print, such as what a table left out."""
    st.html(f'<p class="wb-aside">{_with_terms(text)}</p>')


def asides(lines: Iterable[str]) -> None:
    """Small print, as a list."""
    points = "".join(f"<li>{_with_terms(line)}</li>" for line in lines)
    st.html(f'<ul class="wb-aside">{points}</ul>')


def callout(text: str, tone: Tone = "info") -> None:
    role = "alert" if tone == "error" else "note"
    st.html(f'<div class="wb-callout wb-{tone}" role="{role}">{_with_terms(text)}</div>')


def quoted(title: str, content: object) -> None:
    """Notes, answers or a reply under a small title, exactly as it was written."""
    body = "".join(
        '<div class="wb-passage" dir="auto">'
        + (f"<b>{escape(speaker)}</b>" if speaker else "")
        + (escape(text) or "<i>(empty)</i>")
        + "</div>"
        for speaker, text in passages(content)
    )
    st.html(f'<div class="wb-quoted"><h6>{escape(title)}</h6><div>{body}</div></div>')


def diff(lines: str) -> None:
    """A unified diff, with its added and removed lines marked."""
    tags = {"+": "ins", "-": "del"}
    marked = ((tags.get(line[:1], "span"), escape(line)) for line in lines.split("\n"))
    body = "".join(f"<{tag}>{line}</{tag}>" for tag, line in marked)
    st.html(f'<div class="wb-diff" tabindex="0">{body}</div>')


@contextmanager
def errors_shown() -> Iterator[None]:
    """Show a refusal where it happened, and draw the rest of the page."""
    try:
        yield
    except WorkbenchError as error:
        callout(str(error), "error")


def _with_terms(text: str) -> str:
    """Escaped, with the glossary's terms marked. `lead.js` lights the first of each on a page."""
    return "".join(
        f'<span data-meaning="{escape(term.meaning)}">{escape(words)}</span>'
        if term
        else escape(words)
        for words, term in split_at_terms(text)
    )
