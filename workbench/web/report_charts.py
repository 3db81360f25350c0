"""Charts of agreement and calibration, for the pages and the HTML report."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from workbench.analysis.calibration import Band, Calibration
from workbench.analysis.comparison import Comparison
from workbench.domain.estimate import Estimate
from workbench.domain.phrases import percent, with_interval
from workbench.domain.rubric import Criterion
from workbench.presentation.calibration import band_name, outcome_words
from workbench.web import charts, palette

_LONGEST_TICK = 28
# Clicking a point must not dim the others.
_STEADY = {"marker": {"opacity": 1}}


def confusion_chart(
    labels: Sequence[str], confusion: Sequence[Sequence[int]], rows: str, columns: str
) -> go.Figure:
    """Agreement in one colour and mistakes in the other, deeper for more of the row.

    A point lies on each cell, numbered row by row, to take clicks.
    """
    counts, size = np.array(confusion), len(labels)
    share = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    chart = charts.figure(x=columns, y=rows, height=min(640, 190 + 44 * size))
    chart.add_heatmap(
        z=(np.sqrt(share) * (2 * np.eye(size) - 1)).tolist(),
        zmin=-1,
        zmax=1,
        colorscale=[
            [0, charts.faded(palette.FAIL, 0.55)],
            [0.4999, charts.faded(palette.FAIL, 0.05)],
            [0.5, charts.faded(palette.REVIEW, 0.07)],
            [0.5001, charts.faded(palette.PASS, 0.05)],
            [1, charts.faded(palette.PASS, 0.45)],
        ],
        showscale=False,
        xgap=3,
        ygap=3,
        hoverinfo="skip",
    )
    cells = list(np.ndindex(size, size))
    chart.add_scatter(
        x=[column for _, column in cells],
        y=[row for row, _ in cells],
        mode="markers+text",
        marker={"color": "rgba(0, 0, 0, 0)", "size": 12},
        text=[f"{counts[cell]:,}" if counts[cell] or size <= 5 else "" for cell in cells],
        textfont={"size": 18 if size <= 3 else 14 if size <= 10 else 9, "weight": 600},
        hovertext=[
            charts.inert(f"{rows}: {labels[row]}. {columns}: {labels[column]}.")
            + f"<br>{counts[row, column]:,}, or {percent(share[row, column])} of the row"
            for row, column in cells
        ],
        hoverinfo="text",
        unselected=_STEADY,
    )
    ticks = {**_named_ticks(labels), "showgrid": False}
    chart.update_xaxes(side="top", range=[-0.5, size - 0.5], **ticks)
    chart.update_yaxes(range=[size - 0.5, -0.5], **ticks)
    return chart.update_layout(hoverdistance=-1, showlegend=False)


def reliability_chart(
    criterion: Criterion, found: Calibration, bands: Sequence[Band] | None
) -> go.Figure:
    """What people did against what the judge said. Only probabilities get the diagonal.

    Each band's point carries the band's position as its custom data.
    """
    forecast, outcome = outcome_words(criterion)
    chart = charts.figure(x=forecast if bands else f"The judge's {found.basis}", y=outcome)
    if bands:
        dashed = {"color": palette.REVIEW, "dash": "dash", "width": 1}
        chart.add_scatter(
            x=[0, 1], y=[0, 1], name="Perfect", mode="lines", line=dashed, hoverinfo="skip"
        )
    chart.add_scatter(
        x=[edge for step in found.curve for edge in (step.low, step.high)],
        y=[step.share for step in found.curve for _ in range(2)],
        name="Best rising fit",
        mode="lines" if len(found.curve) > 1 or bands else "lines+markers",
        line={"color": charts.faded(palette.PASS, 0.75 if bands else 1), "width": 2},
        hoverinfo="skip",
    )
    if bands:
        filled = {at: band for at, band in enumerate(bands) if band.n}
        chart.add_scatter(
            x=[band.mean_probability for band in filled.values()],
            y=[band.share.value for band in filled.values()],
            error_y=_whiskers([band.share for band in filled.values()]),
            customdata=[[at] for at in filled],
            name="Bands",
            mode="markers",
            marker={"color": palette.PASS, "size": 10},
            hovertext=[
                f"{band_name(band)}: {band.passed:,} of {band.n:,}<br>"
                + with_interval(band.share, percent)
                for band in filled.values()
            ],
            hoverinfo="text",
            unselected=_STEADY,
        )
        chart.update_xaxes(range=[-0.03, 1.03])
    return chart.update_yaxes(tickformat=".0%", range=[-0.03, 1.03])


def comparison_chart(comparison: Comparison) -> go.Figure:
    """The figure that the judges are ordered by, with its interval, best at the top."""
    if ranked := comparison.by_ranking:
        title, figures = "Ranking (AUROC): chance is 0.5", {s.judge: s.auroc for s in ranked}
    else:
        title = "Kappa with the consensus"
        figures = {s.judge: s.kappa for s in comparison.standings}
    shown = {
        name: figure for name, figure in figures.items() if figure and figure.value is not None
    }
    chart = charts.figure(x=title, height=90 + 28 * len(shown))
    chart.add_scatter(
        x=[figure.value for figure in shown.values()],
        y=list(range(len(shown))),
        error_x=_whiskers(list(shown.values())),
        mode="markers",
        marker={"color": palette.PASS, "size": 10},
        hovertext=[charts.inert(f"{name}: {with_interval(each)}") for name, each in shown.items()],
        hoverinfo="text",
    )
    chart.update_yaxes(range=[len(shown) - 0.5, -0.5], **_named_ticks(list(shown)))
    lowest = min([0.5 if ranked else 0, *(figure.low or 0 for figure in shown.values())])
    return chart.update_xaxes(range=[lowest - 0.02, 1.02], showgrid=True)


def _whiskers(estimates: Sequence[Estimate]) -> dict[str, Any]:
    low, value, high = (
        np.array([(e.low, e.value, e.high) for e in estimates], float).reshape(-1, 3).T
    )
    return {
        "array": (high - value).tolist(),
        "arrayminus": (value - low).tolist(),
        "color": palette.PASS,
        "thickness": 1.5,
        "width": 0,
    }


def _named_ticks(names: Sequence[str]) -> dict[str, Any]:
    """Positions stand for names, so that Plotly never reads one as a number or a date."""
    short = [
        name if len(name) <= _LONGEST_TICK else name[: _LONGEST_TICK - 1] + "…" for name in names
    ]
    return {"tickvals": list(range(len(names))), "ticktext": [charts.inert(name) for name in short]}
