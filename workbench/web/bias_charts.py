"""Charts of bias, of ranking within groups and of systems, for the pages and the HTML report."""

from collections.abc import Mapping

import plotly.graph_objects as go

from workbench.analysis.bias.checks import Bias
from workbench.analysis.groups.ranking import Ranking
from workbench.analysis.systems.figures import Figure
from workbench.domain.estimate import Estimate
from workbench.presentation.bias import TITLES
from workbench.presentation.systems.findings import JUDGE, PEOPLE
from workbench.web import charts, palette


def bias_chart(bias: Bias) -> go.Figure:
    """Each check that could be made, against the line of no bias."""
    effects = {TITLES[check]: finding.effect for check, finding in bias.findings.items()}
    colours = {
        TITLES[c]: palette.FAIL if f.found else palette.REVIEW for c, f in bias.findings.items()
    }
    chart = _intervals(effects, colours, "Effect in points; 0 is no bias", mark=0, unit="")
    ends = [abs(end or 0) for effect in effects.values() for end in (effect.low, effect.high)]
    reach = 115 * max(0.1, *ends)
    return chart.update_xaxes(range=[-reach, reach])


def ranking_chart(rankings: Mapping[str, Ranking]) -> go.Figure:
    """Agreement on order for each named rating, against chance."""
    estimates = {name: ranking.concordance for name, ranking in rankings.items()}
    colours = dict.fromkeys(estimates, palette.PASS)
    chart = _intervals(estimates, colours, "Same order as people; 50% is chance", mark=50, unit="%")
    return chart.update_xaxes(range=[0, 102])


def difference_chart(difference: Figure, margin: float) -> go.Figure:
    """A difference in a rate as people would judge it and as the judge does, against the margin."""
    estimates = {PEOPLE: difference.corrected, JUDGE: difference.raw}
    colours = {PEOPLE: palette.PASS, JUDGE: palette.REVIEW}
    chart = _intervals(estimates, colours, "", mark=0, unit="")
    chart.update_xaxes(title_text="Candidate less baseline, in points<br>The band is the margin")
    chart.add_vrect(-100 * margin, 0, fillcolor=charts.faded(palette.FAIL, 0.15), line_width=0)
    ends = [abs(end or 0) for each in estimates.values() for end in (each.low, each.high)]
    reach = 115 * max(0.05, margin, *ends)
    return chart.update_xaxes(range=[-reach, reach]).update_layout(height=170)


def _intervals(
    estimates: Mapping[str, Estimate],
    colours: Mapping[str, str],
    axis: str,
    *,
    mark: float,
    unit: str,
) -> go.Figure:
    values = {name: e.value for name, e in estimates.items() if e.value is not None}
    chart = charts.figure(x=axis, height=80 + 42 * len(values))
    for name, value in values.items():
        ends = [100 * end for end in (estimates[name].low, estimates[name].high) if end is not None]
        row, colour = charts.inert(name), colours[name]
        line = {"color": colour, "width": 3}
        chart.add_scatter(x=ends, y=[row] * len(ends), mode="lines", line=line, hoverinfo="skip")
        chart.add_scatter(
            x=[100 * value],
            y=[row],
            mode="markers",
            marker={"color": colour, "size": 12},
            hovertemplate=f"%{{x:.1f}}{unit}<extra></extra>",
        )
    chart.add_vline(mark, line={"color": palette.REVIEW, "dash": "dash", "width": 1})
    chart.update_xaxes(ticksuffix=unit)
    chart.update_yaxes(type="category", range=[len(values) - 0.5, -0.5], showgrid=False)
    return chart.update_layout(showlegend=False)
