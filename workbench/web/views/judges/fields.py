"""Widgets that each fill in one setting of a judge."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import streamlit as st


class Fields:
    """Collects settings as a judge file would hold them. An empty widget sets nothing."""

    def __init__(self, key: str, draft: Mapping[str, Any]) -> None:
        self.draft = draft
        self.settings: dict[str, Any] = {}
        self.problems: list[str] = []
        """What must be put right before the settings mean anything."""
        self.wording: AbstractContextManager[object] = nullcontext()
        """Where a model's prompt or instructions are drawn."""
        self._key = key

    def key(self, name: str) -> str:
        return f"{self._key}_{name}"

    def within(self, choice: str) -> "Fields":
        """Widgets that start afresh whenever this choice changes, and fill in the same settings."""
        inner = Fields(self.key(choice), self.draft)
        inner.settings, inner.problems = self.settings, self.problems
        return inner

    def text(self, name: str, label: str, default: str = "", **options: Any) -> None:
        typed = st.text_input(label, self.draft.get(name, default), key=self.key(name), **options)
        self.settings[name] = (typed or "").strip() or None

    def long_text(self, name: str, label: str, default: str = "", **options: Any) -> None:
        """What is typed outlasts a visit to another page."""
        options |= {"key": self.key(name), "persist_state": "session"}
        typed = st.text_area(label, self.draft.get(name, default), **options)
        self.settings[name] = typed if (typed or "").strip() else None

    def lines(self, name: str, label: str, **options: Any) -> None:
        written = "\n".join(self.draft.get(name, []))
        typed = st.text_area(label, written, key=self.key(name), **options)
        self.settings[name] = [line for line in typed.splitlines() if line.strip()] or None

    def number(self, name: str, label: str, step: float = 1, **options: Any) -> None:
        options = {"placeholder": "Default", "format": None if step == 1 else "%g", **options}
        self.settings[name] = st.number_input(
            label, value=self.draft.get(name), step=step, key=self.key(name), **options
        )

    def switch(self, name: str, label: str, default: bool = False, **options: Any) -> None:
        value = self.draft.get(name, default)
        self.settings[name] = st.checkbox(label, value, key=self.key(name), **options)

    def pick(self, name: str, label: str, titles: Mapping[Any, str], **options: Any) -> Any:
        """A judge being copied that leaves the setting out gets the option None, if it exists."""
        values = list(titles)
        wanted = self.draft.get(name, None if "name" in self.draft else values[0])
        index = values.index(wanted) if wanted in values else 0
        title = st.selectbox(label, list(titles.values()), index, key=self.key(name), **options)
        self.settings[name] = values[list(titles.values()).index(title)]
        return self.settings[name]

    def pick_several(self, name: str, label: str, values: Sequence[str], **options: Any) -> None:
        chosen = [value for value in self.draft.get(name, []) if value in values]
        picked = st.multiselect(label, values, chosen, key=self.key(name), **options)
        self.settings[name] = picked or None
