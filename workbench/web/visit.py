"""What a page knows of the visit: who is there, and which study they have open."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn, TypeVar
from urllib.parse import urlsplit

import streamlit as st

from workbench.domain.study import Study
from workbench.workflows.access import Caller, StudyAccess

T = TypeVar("T")
_CALLER, _STUDY, _SWITCH_TO, _MESSAGE = "_caller", "_study", "_switch_to", "_message"
_ACTING = "_acting"
STUDY_PICKER = "study"


def begin(visitor: Caller, study: Study | None) -> None:
    """Start a run. A change of study clears what was remembered for the last one."""
    with _acting():
        last = last_study()
    if last and (study is None or study.id != last.id):
        for key in st.session_state.keys() - {STUDY_PICKER}:
            del st.session_state[key]
    st.session_state[_CALLER] = visitor
    st.session_state[_STUDY] = study


def last_study() -> Study | None:
    return st.session_state.get(_STUDY)


def study_name() -> str:
    return st.session_state[_STUDY].name


def study_key(name: str) -> str:
    """For a field that starts from the study. The browser keeps a value while its key lasts."""
    return f"{name}_{st.session_state[_STUDY].id}"


def address() -> str:
    """The app's own, as this visitor reaches it."""
    return urlsplit(st.context.url or "")._replace(path="", query="").geturl()


def caller() -> Caller:
    return st.session_state[_CALLER]


def access() -> StudyAccess:
    """The open study. Pages that need one are only offered once there is one."""
    return StudyAccess(caller(), st.session_state[_STUDY].id)


@contextmanager
def uninterrupted() -> Iterator[StudyAccess]:
    """For a change that is shown only once. Do not use Streamlit, or its state, inside.

    A click stops a run at its next such use, and starts another beside it. That one waits for
    this block, so it finds the change both made and remembered, or neither.
    """
    with _acting():
        # A run that has been overtaken already stops here.
        yield access()


def _acting() -> threading.Lock:
    return st.session_state.setdefault(_ACTING, threading.Lock())


def open_study(name: str, page: str | None = None) -> NoReturn:
    """Go to another study, which may only just have been created, on this page or another."""
    st.session_state[_SWITCH_TO] = (name, page)
    st.rerun()


def finish_with(message: str) -> None:
    """Draw the page afresh after a change, with a word on what was done."""
    st.session_state[_MESSAGE] = message
    st.rerun()


def take_message() -> str | None:
    return st.session_state.pop(_MESSAGE, None)


def take_requested_study() -> tuple[str, str | None] | None:
    return st.session_state.pop(_SWITCH_TO, None)


def cached(
    workflow: Callable[..., T],
    *arguments: Hashable,
    of: StudyAccess | None = None,
    at: Hashable = None,
) -> T:
    """`workflow(access(), *arguments)`, kept until the study changes. Do not alter the result.

    Leads share the cache, so access is checked before it is looked at. `of` names a study other
    than the open one. `at` stands for what changes without the revision, as live decisions do.
    """
    study_access = of or access()
    study = study_access.study()
    name = f"{workflow.__module__}.{workflow.__qualname__}"
    key = (study.id, study.revision, name, repr(arguments), at)
    return _remembered(key, lambda: workflow(study_access, *arguments))


@st.cache_resource(max_entries=48, ttl=1800, show_spinner="Working it out…")
def _remembered(key: Hashable, _compute: Callable[[], Any]) -> Any:
    return _compute()
