"""What a judge may decide alone, as the report and the command state it."""

from collections.abc import Iterator
from functools import cache

from workbench.analysis.judge_report import JudgeReport
from workbench.analysis.thresholds.analysis import Analysis
from workbench.analysis.thresholds.choice import Choice, choose_widest
from workbench.analysis.thresholds.confirmation import attempts_on
from workbench.analysis.thresholds.frontier import frontier
from workbench.domain.policy import SavedPolicy, Zone
from workbench.presentation.section import Block, Heading, Json, Paragraph, Section, as_json
from workbench.presentation.thresholds.advice import obstacle_sentence, why_not_certified
from workbench.presentation.thresholds.caveats import choice_warnings, evidence_notes
from workbench.presentation.thresholds.confirmation import attempt_json
from workbench.presentation.thresholds.promise import best_promise
from workbench.presentation.thresholds.rule import explained_policy, rule
from workbench.presentation.thresholds.saved import saved_summary


def standing_rule(report: JudgeReport) -> str:
    """The recommendation, beside any saved policy."""
    choice = report.recommended
    advised = best_promise(choice) if choice else obstacle_sentence(report.judged)
    return " ".join(saved_and_advised(report, advised))


def saved_and_advised(report: JudgeReport, advised: str) -> list[str]:
    """Where they differ, the policy that is at work comes first."""
    choice, saved = report.recommended, report.saved
    if saved is None:
        return [advised]
    if choice is None:
        return [saved_summary(saved), advised]
    in_force = saved_summary(saved, choice.analysis)
    # Audits have refuted what the sample promised, or proved what it cannot.
    if choice.analysis.history.refutations or (
        saved.policy.audited_zones and not choice.policy.decides
    ):
        return [in_force]
    ours, theirs = ((p.accept.threshold, p.reject.threshold) for p in (saved.policy, choice.policy))
    return [advised, in_force] if ours == theirs else [in_force, f"Recommended now: {advised}"]


def advice_paragraphs(analysis: Analysis) -> Iterator[Paragraph]:
    for zone in analysis.uncertified:
        advice = why_not_certified(analysis, zone)
        yield Paragraph(f"No {zone} threshold is certified. {advice}", "note")


def choice_json(choice: Choice) -> Json:
    fields = as_json(explained_policy(choice))
    for zone in (Zone.ACCEPT, Zone.REJECT):
        fields[zone]["frontier"] = list(map(as_json, frontier(choice.analysis, zone)))
    return fields | {
        "promise": best_promise(choice),
        "rule": rule(choice),
        "zones": as_json(choice.zones),
        "bad_accepted": as_json(choice.bad_accepted),
        "reviews_per_1000": choice.reviews_per_1000,
        "draws": list(map(attempt_json, attempts_on(choice.analysis.judged))),
        "warnings": choice_warnings(choice),
        "notes": list(evidence_notes(choice.analysis)),
    }


def saved_json(saved: SavedPolicy) -> Json:
    return as_json(saved.policy) | {"stale": saved.stale}


def _blocks(report: JudgeReport) -> Iterator[Block]:
    if choice := report.recommended:
        yield from (Heading(4, "Thresholds"), Paragraph(rule(choice)), choice)
        yield from advice_paragraphs(choice.analysis)
        yield Paragraph(" ".join(evidence_notes(choice.analysis)), "note")


def _json(report: JudgeReport) -> Json:
    choice, saved = report.recommended, report.saved
    as_fields = cache(choice_json)
    return {
        "thresholds": choice and as_fields(choose_widest(choice.analysis)),
        "recommended": choice and as_fields(choice),
        "policy": saved and saved_json(saved),
    }


THRESHOLDS = Section("thresholds", _blocks, _json)
