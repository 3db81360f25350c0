"""Two judge versions side by side, for the page, the terminal and JSON."""

from collections.abc import Iterator
from math import ceil

from pydantic_core import to_jsonable_python

from workbench.analysis.improving.change import Change, Doubt
from workbench.analysis.improving.side_by_side import SideBySide
from workbench.analysis.judge_report import JudgeReport
from workbench.analysis.thresholds.choice import Choice
from workbench.domain.derived import is_derived
from workbench.domain.estimate import Estimate
from workbench.domain.phrases import counted, in_words, percent, with_interval
from workbench.domain.run import JudgeUsage
from workbench.domain.study import Part
from workbench.presentation.judging import dollars
from workbench.presentation.section import Block, Json, Paragraph, as_warnings
from workbench.presentation.tabulate import FigureTable, Number, share, tabulate
from workbench.presentation.thresholds.promise import promise_alone
from workbench.stats.paired import FEWEST_CHANGED, Outcome

_ITEMS = {Part.WHOLE: "item", Part.OPEN: "open item", Part.HELD_OUT: "held-out item"}
_LUCK_A_LOOK = 0.025


def outline(found: SideBySide) -> Iterator[Block]:
    yield Paragraph(conclusion(found), "lead")
    yield from map(Paragraph, filter(None, [counts(found), on_corrections(found), _doubt(found)]))
    yield from as_warnings(warnings(found))
    yield _table(found)
    for name, choice in zip(_names(found), found.certified, strict=True):
        if choice:
            yield Paragraph(f"With {name}: {promise_alone(choice)}")
    if found.part is Part.HELD_OUT:
        yield Paragraph(looks_sentence(len(found.looks)), "note")


def conclusion(found: SideBySide) -> str:
    first, second = _names(found)
    where = {Part.WHOLE: "these items", Part.OPEN: "the open part"}.get(
        found.part, "the held-out part"
    )
    if found.change.outcome is Outcome.CANNOT_TELL:
        return f"Cannot tell whether {second} is better than {first} on {where}."
    return f"{second} is {found.change.outcome} than {first} on {where}."


def counts(found: SideBySide) -> str:
    (first, second), paired = _names(found), found.change.answered
    if not paired.n:
        return ""
    return (
        f"Of {counted(paired.n, _ITEMS[found.part])}, {second} fixed {len(paired.fixed):,} that "
        f"{first} got wrong, and broke {len(paired.broken):,}. Its agreement with people differs "
        f"by {_gap(paired.difference)}."
    )


def on_corrections(found: SideBySide) -> str:
    change = found.change
    if not change.corrections or change.from_corrections is None:
        return ""
    return (
        f"Of that, {_points(change.from_corrections)} points come from "
        f"{counted(change.corrections, 'label')} corrected with a verdict in view. On the labels "
        f"as they were, it differs by {_gap(change.uncorrected.difference)}."
    )


def left_out(found: SideBySide) -> str:
    change = found.change
    reasons = [
        *(
            (n, f"that {name} did not answer")
            for n, name in zip(change.unanswered, _names(found), strict=True)
        ),
        (change.examples, "shown to a judge as examples"),
        (change.unjudged, "not yet judged by both"),
        (change.unsettled, "without a consensus"),
    ]
    listed = in_words(f"{n:,} {why}" for n, why in reasons if n)
    return f"Left out: {listed}." if listed else ""


def looks_sentence(looks: int) -> str:
    if not looks:
        return "No two versions have been compared on the held-out part yet."
    return f"The held-out part has had {counted(looks, 'look')}."


def warnings(found: SideBySide) -> Iterator[str]:
    history, evidence = found.second.history, found.first.judged.evidence
    if evidence.hand_picked:
        yield "The sample was hand-picked, so this describes these items and no others."
    if found.part is not Part.HELD_OUT:
        yield "This is no proof: a judge looks better on items that it was tuned on than it is."
        return
    if (chances := found.chances) > 1:
        luck = percent(min(1, chances * _LUCK_A_LOOK))
        yield (
            f"{chances} different comparisons have been seen on these items. If none were a real "
            f"gain, the chance that some would read as better is up to about {luck}."
        )
    if history.seals_opened:
        yield "The held-out part has been opened before, so its items may have been seen."
    if history.versions_tried > 1:
        yield (
            f"{history.versions_tried} versions of {found.second.judge.name} were made before "
            "these items were held out, so it may have been tuned to them."
        )
    if found.reviewed:
        yield (
            f"{counted(found.reviewed, 'item')} of these had been reviewed on the Improve page "
            "before being held out."
        )


def to_json(found: SideBySide) -> Json:
    """These keys are a public promise: add to them, and keep them."""
    change, paired = found.change, found.change.answered
    needed, gap = change.to_tell or (None, None)
    sides = zip(_reports(found), paired.accuracies, change.unanswered, found.certified, strict=True)
    return to_jsonable_python(
        {
            "criterion": found.criterion.name,
            "part": found.part,
            "on_passing": change.on_passing,
            "n": paired.n,
            "fixed": len(paired.fixed),
            "broken": len(paired.broken),
            "difference": paired.difference,
            "result": change.outcome,
            "doubt": change.doubt,
            "labels_needed": needed,
            "gap_planned_for": gap,
            "looks": len(found.looks),
            "corrections": change.corrections,
            "difference_uncorrected": change.uncorrected.difference,
            "unjudged": change.unjudged,
            "judges": [_judge_json(*side) for side in sides],
            "warnings": list(warnings(found)),
        }
    )


def _judge_json(
    report: JudgeReport, accuracy: Estimate, unanswered: int, choice: Choice | None
) -> Json:
    judge, usage = report.judge, _usage(report)
    return {
        "judge": judge.name,
        "version": judge.version,
        "number": judge.number,
        "note": judge.note or None,
        "accuracy": accuracy,
        "unanswered": unanswered,
        "automated": choice and choice.automated,
        "max_error": choice and choice.policy.accept.max_error,
        "cost_per_1000": usage and usage.cost_per_1000_items,
        "latency": usage and usage.latency,
    }


def _doubt(found: SideBySide) -> str:
    change = found.change
    if change.doubt is None:
        return ""
    why = {
        Doubt.NO_ITEMS: "No item has a consensus and a label from both judges.",
        Doubt.CHANCE: "Chance could explain that.",
        Doubt.FEW_CHANGES: f"It rests on fewer than {FEWEST_CHANGED} prompts, which is too few.",
        Doubt.UNANSWERED: "Counting each item without an answer as not right, it differs by "
        f"{_gap(change.asked.difference)}.",
        Doubt.CORRECTIONS: "The result would rest on those corrections.",
    }[change.doubt]
    return why + _to_tell(change, _ITEMS[found.part])


def _to_tell(change: Change, item: str) -> str:
    if change.to_tell is None:
        return ""
    needed, gap = change.to_tell
    rounded = 10 * ceil(needed / 10)
    return (
        f" To show a real gap of {100 * gap:.1f} points, four times in five, takes about "
        f"{rounded:,} labelled {item}s: {rounded - change.answered.n:,} more."
    )


def _table(found: SideBySide) -> FigureTable:
    change = found.change
    agrees = "Same on pass or fail" if change.on_passing else "Same answer as people"
    sides = zip(_reports(found), change.answered.accuracies, found.certified, strict=True)
    rows = []
    for report, accuracy, choice in sides:
        usage = _usage(report)
        cost = usage.cost_per_1000_items if usage else None
        rows.append(
            {
                "Version": report.judge.short_reference,
                agrees: share(accuracy),
                "Certified to decide": choice and Number(choice.automated, percent),
                "Cost per 1,000": "Not known" if cost is None else Number(cost, dollars),
                "Time a call": Number(usage.latency, "{:,.2f} s".format)
                if usage and usage.latency
                else None,
                "Note": report.judge.note or None,
            }
        )
    design = "Brackets hold 95% intervals, which allow for shared prompts and sampling weights."
    return tabulate("versions-side-by-side", rows, design, left_out(found))


def _usage(report: JudgeReport) -> JudgeUsage | None:
    """A derived judge's own run is free, and says nothing of what its inputs cost."""
    return None if is_derived(report.judge) else report.usage


def _reports(found: SideBySide) -> tuple[JudgeReport, JudgeReport]:
    return found.first, found.second


def _names(found: SideBySide) -> tuple[str, str]:
    return found.first.judge.short_reference, found.second.judge.short_reference


def _gap(difference: Estimate) -> str:
    return with_interval(difference, _points).replace(" (", " points (")


def _points(difference: float) -> str:
    return f"{100 * difference:+z.1f}"
