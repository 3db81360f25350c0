"""Tables on a page."""

from collections.abc import Callable
from typing import Any, Literal

import pandas as pd
import streamlit as st

from workbench.formats.spreadsheet import to_csv
from workbench.formats.writing import to_excel
from workbench.presentation.tabulate import as_numbers, as_words
from workbench.web import text
from workbench.web.downloads import download_button

_FIT_A_PHONE = 3
_UNSCROLLED_ROWS, _SCROLLED_HEIGHT = 7, 300


def height_for(rows: int) -> int | Literal["content"]:
    """A long list ends in half a row, which shows that it scrolls."""
    return _SCROLLED_HEIGHT if rows > _UNSCROLLED_ROWS else "content"


def table(cells: pd.DataFrame, name: str, note: str = "", **options: Any) -> Any:
    """Show a table with a button that saves it under `name`. Options go to `st.dataframe`.

    A `Figure` or a `Number` is shown in words, and saved as numbers.
    """
    # Rows keep their names while a phone scrolls sideways. Streamlit draws a pinned column pale.
    if len(cells.columns) > _FIT_A_PHONE and "Mobi" in st.context.headers.get("User-Agent", ""):
        pinned = {cells.columns[0]: {"pinned": True}}
        options["column_config"] = pinned | options.get("column_config", {})
    with st.container(gap="xsmall"):
        selection = st.dataframe(as_words(cells), hide_index=True, placeholder="", **options)
        with st.container(horizontal=True, wrap=False):
            text.aside(note)
            frame_button(name, lambda: as_numbers(cells, name))
    return selection


def frame_button(name: str, make: Callable[[], pd.DataFrame], label: str = "{}") -> None:
    """In most languages but English, Excel opens a file with commas as one column.

    `label` has a place for the name of the format.
    """
    if (st.context.locale or "en").startswith("en"):
        download_button(label.format("CSV"), f"{name}.csv", lambda: to_csv(make()))
    else:
        download_button(label.format("Excel"), f"{name}.xlsx", lambda: to_excel(make()))
