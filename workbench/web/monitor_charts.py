"""A policy's work over time."""

from collections.abc import Iterator, Sequence
from datetime import datetime, time, timedelta
from typing import Any

import numpy as np
import plotly.graph_objects as go

from workbench.analysis.monitoring.trend import Grain, Trend, Watched
from workbench.domain.estimate import Estimate
from workbench.domain.policy import Zone
from workbench.presentation.thresholds.wording import exact_percent
from workbench.stats.watching import concluded_at
from workbench.web import palette
from workbench.web.charts import faded, figure

_HEIGHT = 250
_MOST_POINTS = 2_000
_MOST_TICKS = 7
_DAY_MS = 86_400_000
_COLOURS = {Zone.ACCEPT: palette.PASS, Zone.REJECT: palette.FAIL}
_DASHES = ("dash", "dot")
_APART = 0.08
"""Of a period: how far each side is drawn from its date, so that neither hides the other."""


def trend_charts(trend: Trend) -> Iterator[tuple[str, go.Figure]]:
    """Each chart that has something to show, with its title."""
    periods, watched = trend.periods, trend.watched
    if trend.total is None:
        return
    if any(error.n for error in trend.total.error.values()):
        yield "Audited error, against the limit", _errors(trend)
    if any(each.error.n for each in watched.watches):
        is_proving = watched.policy.on_trial and not watched.breached
        title = "Evidence for the policy" if is_proving else "Evidence of a breach"
        yield title, _readings(watched, is_proving)
    if len(periods) > 1:
        yield from _work_charts(trend)


def _work_charts(trend: Trend) -> Iterator[tuple[str, go.Figure]]:
    periods = trend.periods
    yield "Share decided by the judge alone", _automated(trend)
    if any(each.pass_rate for each in periods):
        chart = _over_time(trend, tickformat=".0%")
        _add_estimates(
            chart, trend, [each.pass_rate for each in periods], "Pass rate", palette.PASS
        )
        yield "Share that people would pass", chart
    if any(each.backlog for each in periods):
        waiting = [each.backlog for each in periods]
        yield "Reviews still waiting, by when they came", _bars(trend, waiting, ",d")
    if any(each.cost for each in periods):
        yield "Cost of the judge", _bars(trend, [each.cost for each in periods], "$,.3~f")


def _days(trend: Trend) -> int:
    return 7 if trend.grain is Grain.WEEK else 1


def _over_time(trend: Trend, **y_axis: Any) -> go.Figure:
    chart, days = figure(height=_HEIGHT), _days(trend)
    first, last = (np.datetime64(trend.periods[end].start, "h") for end in (0, -1))
    margin, steps = np.timedelta64(15 * days, "h"), (last - first).astype(int) // (24 * days)
    chart.update_xaxes(
        type="date",
        tickformat="%d %b",
        tick0=str(trend.periods[0].start),
        dtick=int(1 + steps // _MOST_TICKS) * days * _DAY_MS,
        range=[f"{first - margin}:00", f"{last + margin}:00"],
        showgrid=False,
    )
    return chart.update_yaxes(rangemode="tozero", **y_axis).update_layout(showlegend=False)


def _errors(trend: Trend) -> go.Figure:
    chart, policy = _over_time(trend, tickformat=".0%"), trend.watched.policy
    zones = policy.deciding_zones
    for place, zone in enumerate(zones):
        errors = [each.error[zone] for each in trend.periods]
        shift = _APART * (2 * place + 1 - len(zones))
        _add_estimates(chart, trend, errors, f"{zone.title()}ed", _COLOURS[zone], shift)
    limits = {policy.side(zone).max_error: _COLOURS[zone] for zone in zones}
    for (limit, colour), dash in zip(limits.items(), _DASHES, strict=False):
        line = {"color": colour if len(limits) > 1 else palette.REVIEW, "dash": dash, "width": 1}
        chart.add_hline(limit, line=line, name=f"Limit, {exact_percent(limit)}", showlegend=True)
    return chart.update_layout(showlegend=True)


def _add_estimates(
    chart: go.Figure,
    trend: Trend,
    estimates: Sequence[Estimate | None],
    name: str,
    colour: str,
    shift: float = 0,
) -> None:
    known = [(p.start, e) for p, e in zip(trend.periods, estimates, strict=True) if e and e.n]
    low, value, high = np.array([(e.low, e.value, e.high) for _, e in known]).reshape(-1, 3).T
    moved = timedelta(days=shift * _days(trend))
    chart.add_scatter(
        x=[datetime.combine(start, time()) + moved for start, _ in known],
        text=[f"{start:%d %b}" for start, _ in known],
        y=value,
        name=name,
        mode="lines+markers",
        line={"color": colour},
        cliponaxis=False,
        error_y={"array": high - value, "arrayminus": value - low, "color": faded(colour, 0.7)},
        customdata=[each.n for _, each in known],
        hovertemplate="%{text}: %{y:.1%}, from %{customdata:,} labels",
    )


def _readings(watched: Watched, is_proving: bool) -> go.Figure:
    chart = figure(x="Audits, in the order drawn", height=_HEIGHT)
    for watch in watched.watches:
        readings = watch.proof_readings if is_proving else watch.breach_readings
        if is_proving:
            # A proof stands once it is reached, wherever the reading goes next.
            readings = readings[: concluded_at(readings)]
        shown = np.arange(len(readings))[:: 1 + len(readings) // _MOST_POINTS]
        chart.add_scatter(
            x=shown + 1,
            y=readings[shown],
            name=f"{watch.zone.title()}ed",
            mode="lines",
            line={"color": _COLOURS[watch.zone]},
            hovertemplate="After %{x:,}: %{y:.0%} of the way",
        )
    chart.add_hline(1, line={"color": palette.REVIEW, "dash": "dash", "width": 1})
    ticks = ["None", "Enough" if is_proving else "Breach"]
    chart.update_yaxes(tickvals=[0, 1], ticktext=ticks, autorangeoptions={"include": [0, 1.1]})
    return chart.update_layout(showlegend=True)


def _automated(trend: Trend) -> go.Figure:
    chart = _bars(trend, [each.automated / each.outputs for each in trend.periods], ".0%")
    chart.update_traces(name="Decided", marker_color=palette.PASS).update_yaxes(range=[0, 1])
    held = [(each.advised - each.automated) / each.outputs for each in trend.periods]
    if any(held):
        chart.add_bar(
            x=[each.start for each in trend.periods],
            y=held,
            name="Would have been",
            marker_color=faded(palette.PASS, 0.3),
        )
        chart.update_layout(barmode="stack", showlegend=True)
    return chart.update_traces(width=chart.data[0].width)


def _bars(trend: Trend, values: Sequence[float | None], number_format: str) -> go.Figure:
    return _over_time(trend, tickformat=number_format).add_bar(
        x=[each.start for each in trend.periods],
        y=values,
        width=0.7 * _DAY_MS * _days(trend),
        marker_color=palette.REVIEW,
        hovertemplate=f"%{{x}}: %{{y:{number_format}}}<extra></extra>",
    )
