"""Putting a chart on a page."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st

from workbench.web.charts import CONFIG


def plot(chart: go.Figure, description: str, **options: Any) -> Any:
    """`description` is read out in place of the chart. Options go to `st.plotly_chart`."""
    return st.plotly_chart(chart, config=CONFIG, alt=description, **options)
