"""The report's sections in reading order, as a document and as JSON."""

from collections.abc import Iterable, Iterator
from itertools import chain

from pydantic_core import to_jsonable_python

from workbench.analysis.caveats import Weakness
from workbench.analysis.judge_report import JudgeReport
from workbench.analysis.quality import pass_rate
from workbench.analysis.report import CriterionReport, Report
from workbench.domain.phrases import counted
from workbench.presentation.agreement import AGREEMENT, agreement_headline
from workbench.presentation.alt_test import ALT_TEST
from workbench.presentation.best_grader import BEST_GRADER
from workbench.presentation.bias import BIAS
from workbench.presentation.calibration import CALIBRATION
from workbench.presentation.caveats import on_evidence, on_judge
from workbench.presentation.comparison import COMPARISON
from workbench.presentation.fitting.gain import FITTING
from workbench.presentation.least_biased import LEAST_BIASED
from workbench.presentation.people import PEOPLE, people_headline
from workbench.presentation.ranking import RANKING, REWARDS
from workbench.presentation.section import (
    About,
    Block,
    Frontier,
    Heading,
    Json,
    Paragraph,
    Section,
    as_warnings,
)
from workbench.presentation.slices import SLICES
from workbench.presentation.stability import STABILITY
from workbench.presentation.summary import summary
from workbench.presentation.thresholds.caveats import choice_warnings
from workbench.presentation.thresholds.promise import has_frontier
from workbench.presentation.thresholds.remedies import remedies_json, remedy_blocks
from workbench.presentation.thresholds.rule import consequences
from workbench.presentation.thresholds.saved import saved_warning
from workbench.presentation.thresholds.section import (
    THRESHOLDS,
    advice_paragraphs,
    saved_json,
    standing_rule,
)

JUDGE_SECTIONS = (
    AGREEMENT,
    FITTING,
    CALIBRATION,
    THRESHOLDS,
    ALT_TEST,
    STABILITY,
    SLICES,
    BIAS,
    RANKING,
)
CRITERION_SECTIONS = (PEOPLE, COMPARISON, LEAST_BIASED)
STUDY_SECTIONS = (BEST_GRADER, REWARDS)


def to_json(report: Report) -> Json:
    """These keys are a public promise: add to them, and keep them."""
    criteria = {part.criterion.name: _criterion_json(part) for part in report.criteria}
    about = {"study": report.study, "notice": report.notice or None, "criteria": criteria}
    return to_jsonable_python(about | _json(STUDY_SECTIONS, report))


def first_page(report: Report) -> Iterator[Block]:
    yield Heading(1, report.study)
    yield from as_warnings(filter(None, [report.notice]))
    if report.criteria:
        yield from summary(report)
    else:
        yield Paragraph("There is nothing to measure yet. Write a criterion first.", "lead")


def outline(report: Report) -> Iterator[Block]:
    """The summary, the decision, the evidence, then the caveats."""
    yield from first_page(report)
    if not report.criteria:
        return
    yield Heading(2, "Decision")
    for part in report.criteria:
        yield from _decision(part)
    for part in report.criteria:
        yield Heading(2, f"Evidence on {part.criterion.name}")
        yield from _which_part(part)
        yield from _blocks(CRITERION_SECTIONS, part)
        for name, judge in part.judges.items():
            yield Heading(3, f"{name} against the consensus")
            yield from _blocks(JUDGE_SECTIONS, judge)
    yield from _blocks(STUDY_SECTIONS, report)
    yield Heading(2, "Caveats")
    for part in report.criteria:
        yield Heading(3, part.criterion.name)
        for caveat in chain(on_evidence(part), *map(on_judge, part.judges.values())):
            yield Paragraph(caveat.message, "warning" if caveat.serious else "plain")


def provenance(report: Report) -> Iterator[Block]:
    """What was measured on what."""
    for part in report.criteria:
        criterion, evidence = part.criterion, part.evidence
        yield Heading(3, f"{criterion.name}, version {criterion.version}")
        yield Paragraph(criterion.question)
        for label, description in criterion.answers.items():
            passing = " (passes)" if label in criterion.passing else ""
            yield Paragraph(f"{label}{passing}: {description}".removesuffix(": "), "note")
        people = ", ".join(f"{p.name} ({p.answered:,})" for p in part.people.individuals)
        prompts = counted(evidence.items["cluster"].nunique(), "prompt")
        held_out = f", {evidence.held_out:,} of them held out" if evidence.held_out else ""
        yield Paragraph(
            f"The sample is {counted(len(evidence.items), 'item')} for {prompts}"
            f"{held_out}. Labels by: {people or 'no named annotator'}."
        )
        for judge in part.judges.values():
            yield Paragraph(_measured(judge))


def _measured(report: JudgeReport) -> str:
    definition = report.judge.definition
    origin = "recorded elsewhere"
    if definition:
        origin = ", ".join(str(definition[key]) for key in ("kind", "model") if definition.get(key))
    return (
        f"{report.judge.reference} ({origin}): {counted(report.agreement.n, 'item')} with a "
        f"consensus and a usable verdict, and {report.agreement.missing:,} without the verdict."
    )


def _decision(part: CriterionReport) -> Iterator[Block]:
    yield Heading(3, part.criterion.name)
    yield from as_warnings([people_headline(part.people)] if part.people.poor else [])
    in_force = [judge.saved for judge in part.judges.values() if judge.saved]
    doubts = map(saved_warning, [*part.stale_policies, *in_force])
    yield from as_warnings(dict.fromkeys(filter(None, doubts)))
    if not part.judges:
        yield Paragraph("No judge has answered this criterion yet. Run one, or import verdicts.")
        return
    first = part.judges[part.leader]
    yield Paragraph(f"With {part.leader}: {standing_rule(first)}", "lead")
    yield Paragraph(agreement_headline(first))
    yield from _which_part(part)
    if choice := first.recommended:
        if choice.policy.decides and not choice.analysis.history.refutations:
            yield Paragraph(consequences(choice))
        if has_frontier(choice.analysis):
            yield Frontier(choice.analysis)
        yield from (
            remedy_blocks(part.remedies) if part.remedies else advice_paragraphs(choice.analysis)
        )
        yield from as_warnings(choice_warnings(choice))
    serious = (caveat for caveat in on_evidence(part) if caveat.serious)
    yield from as_warnings(c.message for c in serious if c.code is not Weakness.PEOPLE_DISAGREE)
    for name, report in part.judges.items():
        if report is not first:
            yield Paragraph(f"With {name}: {standing_rule(report)}", "note")


def _which_part(part: CriterionReport) -> list[Paragraph]:
    said = (caveat for caveat in on_evidence(part) if caveat.code is Weakness.BOTH_PARTS)
    return [Paragraph(caveat.message, "note") for caveat in said]


def _criterion_json(part: CriterionReport) -> Json:
    return {
        "kind": part.criterion.kind,
        "version": part.criterion.version,
        "sample": len(part.evidence.items),
        "held_out": part.evidence.held_out,
        "pass_rate": pass_rate(part.evidence),
        "caveats": on_evidence(part),
        "stale_policies": list(map(saved_json, part.stale_policies)),
        "remedies": remedies_json(part.remedies),
        **_json(CRITERION_SECTIONS, part),
        "judges": {
            name: {"version": r.judge.version, "caveats": on_judge(r), **_json(JUDGE_SECTIONS, r)}
            for name, r in part.judges.items()
        },
    }


def _blocks(sections: Iterable[Section[About]], subject: About) -> Iterator[Block]:
    return chain.from_iterable(section.blocks(subject) for section in sections)


def _json(sections: Iterable[Section[About]], subject: About) -> Json:
    return {key: value for section in sections for key, value in section.json(subject).items()}
