"""A policy's work over time, as blocks for any medium, and as JSON."""

from collections.abc import Iterator, Sequence

from workbench.analysis.monitoring.trend import Grain, Period, Trend
from workbench.domain.phrases import counted, percent, with_interval
from workbench.domain.policy import Zone
from workbench.presentation.monitoring.watch import (
    NOTHING_TO_WATCH,
    consequence,
    side_json,
    side_notes,
    side_sentence,
    title,
    verdict_on,
)
from workbench.presentation.section import Block, Heading, Json, Paragraph, as_json
from workbench.presentation.tabulate import FigureTable, Number, share, tabulate


def monitor_outline(trends: Sequence[Trend]) -> Iterator[Block]:
    if not trends:
        yield Paragraph(NOTHING_TO_WATCH, "lead")
    for trend in trends:
        yield Heading(2, title(trend.watched.policy))
        yield Paragraph(opening(trend), "lead")
        yield from standing_blocks(trend)
        if trend.periods:
            yield from (trend, trend_table(trend))


def opening(trend: Trend) -> str:
    return " ".join(filter(None, [verdict_on(trend.watched), consequence(trend.watched)]))


def standing_blocks(trend: Trend) -> Iterator[Paragraph]:
    watched = trend.watched
    yield from (Paragraph(side_sentence(watched.policy, each)) for each in watched.watches)
    if notes := [note for each in watched.watches for note in side_notes(each)]:
        yield Paragraph(" ".join(notes), "note")
    yield Paragraph(work_sentence(trend))


def work_sentence(trend: Trend) -> str:
    if (total := trend.total) is None:
        return "It has seen no outputs yet. Triage a file, or post them from your application."
    advised = f", of the {percent(total.advised / total.outputs)} that it could have"
    sentences = [
        f"Of {counted(total.outputs, 'output')}, the judge decided "
        f"{percent(total.automated / total.outputs)} alone"
        f"{advised * (total.advised != total.automated)}."
    ]
    if total.pass_rate:
        which = f"the {total.pass_rate_covers:,} in batches with enough labels"
        sentences.append(
            f"People would pass about {with_interval(total.pass_rate, percent)} of "
            f"{'them' if total.pass_rate_covers == total.outputs else which}."
        )
    waiting = counted(total.backlog, "review or audit is", "reviews and audits are")
    sentences.append(f"{waiting} waiting." if total.backlog else "No review is waiting.")
    if total.cost:
        unpriced = f", besides {counted(total.unpriced, 'output')} of unknown price"
        sentences.append(
            f"The judge has cost {dollars(total.cost)}{unpriced * bool(total.unpriced)}."
        )
    return " ".join(sentences)


def dollars(cost: float) -> str:
    return f"${cost:,.2f}" if cost >= 0.01 or not cost else f"${cost:.4f}"


def trend_table(trend: Trend) -> FigureTable:
    def row(period: Period) -> dict[str, object]:
        errors = {
            column: cell
            for zone in (Zone.ACCEPT, Zone.REJECT)
            if trend.total and trend.total.error[zone].n
            for column, cell in (
                (f"{zone.title()} audits", period.error[zone].n),
                (
                    f"{zone.title()} error",
                    share(period.error[zone]) if period.error[zone].n else "",
                ),
            )
        }
        return {
            "Week of" if trend.grain is Grain.WEEK else "Day": period.start.isoformat(),
            "Outputs": period.outputs,
            "Automated": Number(period.automated / period.outputs, percent),
            **errors,
            "Pass rate": share(period.pass_rate),
            "Waiting": period.backlog,
            "Cost": "unknown" if period.cost is None else Number(period.cost, dollars),
        }

    return tabulate(
        f"monitor-by-{trend.grain}",
        map(row, reversed(trend.periods)),
        "Dates are in UTC, and cover this judge's earlier policies too. Each 95% interval is for "
        "its own row: only the running test raises a breach.",
        "A pass rate comes from the labels on those very outputs, and needs ten in each zone. "
        "The cost leaves out verdicts that came with the outputs.",
    )


def monitor_json(trends: Sequence[Trend]) -> Json:
    """These keys are a public promise: add to them, and keep them."""
    return {
        "policies": [
            side_json(watched.policy, watch)
            | {
                "error": as_json(watch.error),
                "certified": watched.policy.side(watch.zone).certified,
                "method": watched.policy.side(watch.zone).method,
                "on_trial": watched.policy.on_trial,
                "hold": watched.hold,
                "unlabelled": watch.unlabelled,
                "held_up": watch.held_up,
                "unanswered": watch.unanswered,
                "sentence": side_sentence(watched.policy, watch),
            }
            for watched in (trend.watched for trend in trends)
            for watch in watched.watches
        ],
        "trends": [
            {
                "criterion": trend.criterion.name,
                "judge": trend.watched.policy.judge,
                "summary": opening(trend),
                "by": trend.grain.value,
                "total": trend.total and as_json(trend.total),
                "periods": list(map(as_json, trend.periods)),
            }
            for trend in trends
        ],
    }
