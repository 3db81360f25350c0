"""Error against threshold, for the page and the HTML report."""

from itertools import product

import numpy as np
import plotly.graph_objects as go

from workbench.analysis.thresholds.analysis import Analysis
from workbench.analysis.thresholds.frontier import frontier
from workbench.domain.answer import Basis
from workbench.domain.digits import written_out
from workbench.domain.policy import Zone
from workbench.presentation.thresholds.wording import exact_percent, terms_for
from workbench.stats.design import Floats
from workbench.web import charts, palette

_COLOURS = {Zone.ACCEPT: palette.PASS, Zone.REJECT: palette.FAIL}
_FEW, _MOST_TICKS, _FINEST_DECIMAL = 12, 7, 9
_HOVER = (
    "Threshold %{customdata[3]:.6~r}<br>%{customdata[0]:.0%} of all items<br>"
    "%{customdata[1]:,} errors in %{customdata[2]:,}: %{y:.1%}<extra></extra>"
)


def frontier_chart(analysis: Analysis) -> go.Figure:
    """The share that each side can decide alone, against the error limit."""
    chart = charts.figure(x="Error limit", y="Share decided alone", height=260)
    limits = {zone: side.certificate.max_error for zone, side in analysis.sides.items()}
    is_shared = len(set(limits.values())) == 1
    for zone, limit in limits.items():
        points = frontier(analysis, zone)
        chart.add_scatter(
            x=[point.max_error for point in points],
            y=[point.share for point in points],
            name=zone.title(),
            mode="lines",
            line={"color": _COLOURS[zone], "width": 2.5, "shape": "hv"},
            hovertemplate=f"At %{{x:.0%}}: {zone} %{{y:.0%}}<extra></extra>",
        )
        chart.add_shape(
            {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "x0": limit, "x1": limit},
            line={
                "color": palette.REVIEW if is_shared else _COLOURS[zone],
                "dash": "dash",
                "width": 1.5,
            },
            name="Your limit" if is_shared else f"{zone.title()} limit",
            showlegend=zone is Zone.ACCEPT or not is_shared,
        )
    chart.update_xaxes(tickformat=".0%", range=[0, 0.51], dtick=0.1)
    chart.update_yaxes(tickformat=".0%", range=[-0.03, 1.03], dtick=0.25)
    return chart.update_layout(showlegend=True, hovermode="x")


def error_chart(analysis: Analysis, zone: Zone, chosen: float | None) -> go.Figure:
    """Every tested threshold of one side, with the certified ones filled in.

    They are evenly spaced, as on the slider, because most judges crowd theirs near 0 and 1.
    """
    side, terms, colour = analysis.sides[zone], terms_for(zone, analysis.criterion), _COLOURS[zone]
    tested, limit = side.candidates(), side.certificate.max_error
    chart = charts.figure(
        x=f"{zone.title()} threshold", y=f"{terms.wrong.capitalize()} among {zone}ed", height=300
    )
    if not analysis.bar_on(zone):
        chart.add_scatter(
            x=tested.index,
            y=tested["bound"],
            name="Upper bound",
            mode="lines" if len(tested) > _FEW else "markers",
            line={"color": charts.faded(colour, 0.75), "width": 1.5},
            marker={"symbol": "line-ew-open", "size": 14, "line": {"width": 2.5}},
            hovertemplate="At most %{y:.1%}<extra></extra>",
        )
    certified = tested["certified"] & (not analysis.bar_on(zone))
    size = 6 if len(tested) > _FEW else 10
    hollow = {"color": palette.REVIEW, "symbol": "circle-open"}
    dots = {
        "Not certified": (tested[~certified], hollow),
        "Certified": (tested[certified], {"color": colour}),
    }
    if refuted := analysis.history.refutations.get(zone):
        audited = refuted.at(side.sign, tested)
        dots = {
            "Sample, now outdated": (tested, hollow),
            "Recent audits": (audited, {"color": colour, "symbol": "diamond"}),
        }
    for name, (rows, marker) in dots.items():
        chart.add_scatter(
            x=rows.index,
            y=rows["rate"],
            name=name,
            mode="markers",
            marker={"size": size, **marker},
            customdata=rows[["share", "errors", "n", "threshold"]],
            hovertemplate=_HOVER,
        )
    # Plain shapes, because add_hline and add_vline are slow enough to be felt on a slider.
    chart.add_shape(
        {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": limit, "y1": limit},
        line={"color": palette.REVIEW, "dash": "dash", "width": 1},
        name=f"Limit, {exact_percent(limit)}",
        showlegend=True,
    )
    if chosen is not None and len(tested):
        place = float(np.interp(chosen, tested["threshold"], tested.index))
        chart.add_shape(
            {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "x0": place, "x1": place},
            line={"color": colour, "width": 2},
        )
    # The bound of a tiny zone is near 100%, and would flatten the part that matters.
    top = min(
        1.03, 1.2 * max([2.5 * limit, *(r for rows, _ in dots.values() for r in rows["rate"])])
    )
    chart.update_yaxes(tickformat=".0%", range=[-0.03 * top, top])
    ticks = _ticks(analysis, tested["threshold"].to_numpy())
    margin = max(0.5, len(tested) / 50)
    chart.update_xaxes(
        range=[-margin, len(tested) - 1 + margin],
        tickvals=list(ticks),
        ticktext=list(ticks.values()),
    )
    return chart.update_layout(showlegend=True)


def round_ticks(thresholds: Floats) -> dict[float, str]:
    """The roundest numbers that stand well apart, by their place among rising thresholds."""
    ticks: dict[float, str] = {}
    places, gap = np.arange(len(thresholds)), (len(thresholds) - 1) / _MOST_TICKS
    coarsest = -int(np.log10(max(1, np.abs(thresholds).max())))
    for decimals, step in product(range(coarsest, _FINEST_DECIMAL), (1, 0.5, 0.2)):
        near = np.round(np.round(thresholds / step, decimals) * step, decimals + 1)
        for value in np.unique(near):
            place = float(np.interp(value, thresholds, places))
            is_inside = thresholds[0] <= value <= thresholds[-1]
            if is_inside and all(abs(place - other) > gap for other in ticks):
                ticks[place] = written_out(value)
    return dict(sorted(ticks.items()))


def _ticks(analysis: Analysis, thresholds: Floats) -> dict[float, str]:
    if analysis.basis is Basis.LABEL:
        names = ("tie", "winner") if len(analysis.sides) == 1 else ("fail", "pass")
        return {place: f"{each:g} ({names[int(each)]})" for place, each in enumerate(thresholds)}
    if len(thresholds) > _MOST_TICKS:
        return round_ticks(thresholds)
    # Few enough to name each dot, in the decimals that tell them apart.
    rounded = (np.round(thresholds, decimals) for decimals in range(2, _FINEST_DECIMAL))
    named = next((each for each in rounded if len(set(each)) == len(each)), thresholds)
    return dict(enumerate(map(written_out, named)))
