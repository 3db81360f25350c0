"""A button whose double click is one action."""

import streamlit as st


def pressed_after(label: str, seen: int, *, disabled: bool = False) -> int | None:
    """On a press, the `seen` that the button was drawn with: how many results were then shown.

    A second press may be handled after the first has added its result, and still carries the old
    count.
    """
    press = _key(label)
    st.button(
        label,
        type="primary",
        key=f"{press}_{seen}",
        disabled=disabled,
        on_click=st.session_state.update,
        args=({press: seen},),
    )
    return st.session_state.pop(press, None)


def press_waits(label: str) -> bool:
    """Whether the button was pressed, and `pressed_after` has yet to say so."""
    return _key(label) in st.session_state


def _key(label: str) -> str:
    return f"pressed_{label}"
