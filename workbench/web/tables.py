"""Tables on a page."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from workbench.formats.spreadsheet import to_csv
from workbench.web import text
from workbench.web.downloads import download_button

_FIT_A_PHONE = 3


def table(frame: pd.DataFrame, name: str, note: str = "", **options: Any) -> Any:
    """Show a table with a button that saves it as `name`.csv. Options go to `st.dataframe`."""
    if len(frame.columns) > _FIT_A_PHONE:
        # Rows keep their names while the table scrolls sideways.
        options["column_config"] = {frame.columns[0]: {"pinned": True}} | options.get(
            "column_config", {}
        )
    with st.container(gap="xsmall"):
        selection = st.dataframe(frame, hide_index=True, placeholder="", **options)
        with st.container(horizontal=True, wrap=False):
            text.aside(note)
            download_button("CSV", f"{name}.csv", partial(to_csv, frame))
    return selection
