"""What a judge may decide alone, as the report and the command state it."""

from collections.abc import Callable, Iterator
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
    return " ".join(saved_and_advised(report, best_promise))


def saved_and_advised(report: JudgeReport, word: Callable[[Choice], str]) -> list[str]:
    """Where they differ, the policy that is at work comes first."""
    choice, saved, working = report.recommended, report.saved, report.in_force
    advised = word(choice) if choice else obstacle_sentence(report.judged)
    if saved is None:
        return [advised]
    if choice is None:
        return [saved_summary(saved), advised]
    policy, said = saved.policy, [saved_summary(saved, choice.analysis)]
    # Audits have refuted what the sample promised, or proved what it cannot.
    is_overruled = choice.analysis.history.refutations or (
        policy.audited_zones and not choice.policy.decides
    )
    ours, theirs = ((p.accept.threshold, p.reject.threshold) for p in (policy, choice.policy))
    if ours == theirs and not is_overruled:
        return [advised, *said]
    if working and policy.certified and not policy.on_trial:
        said.insert(0, word(working))
    return said if is_overruled else [*said, f"Recommended now: {advised}"]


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
