"""The look of every chart, in the app and in the HTML report."""

from html import escape
from typing import Any

import plotly.graph_objects as go

CONFIG = {"displayModeBar": False, "responsive": True}
GRID = "rgba(141, 148, 158, 0.22)"


def inert(text: str) -> str:
    """Plotly draws links and tags that it finds in labels, so a user's words go through this."""
    return escape(text, quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def figure(*, x: str = "", y: str = "", height: int = 340) -> go.Figure:
    """An empty chart with titled axes, which takes its text colour from the page."""
    axis: dict[str, Any] = {"fixedrange": True, "automargin": True, "zeroline": False}
    return go.Figure(
        layout={
            "template": "none",
            "height": height,
            "margin": {"l": 8, "r": 12, "t": 12, "b": 8},
            "paper_bgcolor": "rgba(0, 0, 0, 0)",
            "plot_bgcolor": "rgba(0, 0, 0, 0)",
            # Plotly keeps room for an empty title, and none for a missing one.
            "xaxis": {"title": {"text": inert(x) or None}, "gridcolor": GRID, **axis},
            "yaxis": {"title": {"text": inert(y) or None}, "gridcolor": GRID, **axis},
            "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
            "hovermode": "closest",
        }
    )


def faded(colour: str, opacity: float) -> str:
    """A palette colour that lets the page show through, for bands and fills."""
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red}, {green}, {blue}, {opacity:.3f})"
