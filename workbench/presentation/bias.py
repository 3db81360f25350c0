"""One judge's biases in words."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from workbench.analysis.bias.finding import (
    BiasCheck,
    Finding,
    PositionLean,
    Preference,
    Unchecked,
    direction,
    is_borderline,
    stands_among,
)
from workbench.analysis.judge_report import JudgeReport
from workbench.domain.phrases import counted, percent, with_interval
from workbench.presentation.section import (
    Block,
    Heading,
    Json,
    Paragraph,
    Section,
    as_json,
    as_warnings,
)
from workbench.stats.effects import LEAST_PER_SIDE

TITLES = dict(zip(BiasCheck, ("Position", "Length", "Self-preference"), strict=True))
_KINDS = {
    BiasCheck.VERBOSITY: ("longer outputs", "shorter ones"),
    BiasCheck.SELF_PREFERENCE: ("its own model's outputs", "others of about their length"),
}
_UNITS = {
    "picks": ("points more often", "points less often"),
    "rates": ("points in 100 higher", "points in 100 lower"),
    "passes": ("points more often", "points less often"),
    "scores": ("percentiles higher", "percentiles lower"),
}
_POSITION_LEANS = {
    1: "The judge leans toward the output shown first.",
    0: "The judge shows no clear lean toward either position.",
    -1: "The judge leans toward the output shown second.",
}
_NOT_ENOUGH = " Random mistakes also pull a judge toward 0, so the difference alone proves nothing."


class Explanation(NamedTuple):
    conclusion: str
    size: str = ""
    detail: str = ""

    @property
    def sentence(self) -> str:
        return f"{self.conclusion} {self.size}".strip()


def bias_headline(report: JudgeReport) -> str:
    checked = {c: f for c, f in report.bias.findings.items() if f.effect.value is not None}
    if found := [explain(report, check).conclusion for check in checked if checked[check].found]:
        return " ".join(found)
    if names := ", ".join(TITLES[check].lower() for check in checked):
        return f"No clear bias was found in the checks that could be made: {names}."
    return "No bias check can be made yet."


def bias_warnings(report: JudgeReport) -> Iterator[str]:
    """The judge's ties to the outputs, which matter whatever the checks find."""
    own, outputs = report.bias.own_outputs, counted(report.bias.outputs, "output")
    if own or report.provenance.wrote_outputs:
        which = f"{own:,} of the {outputs}" if own else "these outputs"
        yield (
            f"The judge's own model wrote {which}. A model tends to miss its own mistakes, "
            "so check them with a judge of another family."
        )
    if report.provenance.training_grader:
        yield (
            "The system that wrote these outputs was trained on this judge's grades. Training "
            "seeks out what it wrongly rewards, so label fresh outputs after each training run."
        )


def explain(report: JudgeReport, check: BiasCheck) -> Explanation:
    finding = report.bias.findings[check]
    match finding.grounds:
        case PositionLean() as lean:
            return _position(finding, lean)
        case Preference() as preference:
            return _preference(report, check, preference)
    marked, other = _KINDS.get(check, ("", ""))
    reasons = {
        Unchecked.NO_PASS_MARK: f'Say which answers to "{report.criterion.name}" pass first.',
        Unchecked.TOO_FEW_ALIKE: f"Too few labels to compare {marked} with {other}, or people "
        f"never rate the two kinds alike: it takes {LEAST_PER_SIDE} of each, for different "
        "prompts, with the same rating.",
        Unchecked.ONE_ORDER: "The judge has answered no pair in both orders. Run it in both.",
        Unchecked.NO_SYSTEMS: "The items do not name the system that wrote them.",
        Unchecked.NONE_OWN: "No output is known to come from the judge's model. If some do, say "
        "which model it is.",
        Unchecked.ALL_OWN: "Every named system is the judge's model, so none can be compared.",
    }
    return Explanation(reasons[finding.grounds])


def points(difference: float) -> str:
    """Near 0 it keeps decimals, so that a reader can tell which side a bound is on."""
    return f"{difference * 100:+z.{sum(0 < abs(difference) < tiny for tiny in (0.01, 0.001))}f}"


def _position(finding: Finding, lean: PositionLean) -> Explanation:
    left_out = f" Left out: {counted(lean.left_out, 'pair')} without a verdict in each order."
    return Explanation(
        _POSITION_LEANS[direction(finding.effect)],
        f"The first wins {with_interval(lean.first_wins, percent)} of the time."
        + _borderline(finding),
        f"It gives the same verdict in both orders on {with_interval(lean.consistency, percent)} "
        f"of {counted(lean.consistency.n, 'pair')}. Swapping the outputs moved it toward the first "
        f"on {lean.toward_first:,}, and toward the second on {lean.toward_second:,}."
        + left_out
        * bool(lean.left_out),
    )


def _preference(report: JudgeReport, check: BiasCheck, grounds: Preference) -> Explanation:
    (marked, other), (unit, people, excess) = _KINDS[check], grounds
    finding, median = report.bias.findings[check], report.bias.median_length
    effect, way = finding.effect, direction(finding.effect)
    treats = "favours" if way > 0 else "marks down"
    conclusion = f"There is no clear sign that the judge favours {marked} more than people do."
    if finding.found:
        conclusion = f"The judge {treats} {marked} more than people do."
    elif way:
        conclusion = (
            f"It is unclear whether the judge {treats} {marked}: it may be seeing a real "
            "difference, as its overall gap is not clearly beyond people's."
        )
    alike = "gave the same result" if unit == "picks" else "rated the same"
    at_equal_length = " and at equal length" * (check is BiasCheck.SELF_PREFERENCE)
    longer = (
        " Longer means the longer of its pair, and pairs of equal length are left out."
        if median is None
        else f" Longer means over {median // 1:,.0f} characters, which splits them at the median."
    )
    return Explanation(
        conclusion,
        f"Among outputs that people {alike}, it {unit} them "
        f"{_amount(effect.value or 0, *_UNITS[unit])} than {other} "
        f"(95% interval: {points(effect.low or 0)} to {points(effect.high or 0)})."
        + _borderline(finding),
        f"Over all {counted(effect.n, 'item')}{at_equal_length}, people put {marked} "
        f"{_amount(people)}, and the judge puts them "
        f"{_amount(people + (excess.value or 0))}: a difference of "
        f"{with_interval(excess, points)}."
        + _NOT_ENOUGH * bool(direction(excess) and not way)
        + longer * (check is BiasCheck.VERBOSITY),
    )


def _borderline(finding: Finding) -> str:
    narrowly_found = finding.found and not stands_among(finding.effect, len(BiasCheck))
    return " That is borderline." * (narrowly_found or is_borderline(finding.effect))


def _amount(difference: float, more: str = "points ahead", less: str = "points behind") -> str:
    """The words begin with the unit, in the plural."""
    size, words = points(abs(difference)).removeprefix("+"), more if difference >= 0 else less
    return f"{size} {words.replace('s ', ' ', 1) if size == '1' else words}"


def _blocks(report: JudgeReport) -> Iterator[Block]:
    yield Heading(4, "Bias")
    yield from as_warnings(bias_warnings(report))
    yield Paragraph(bias_headline(report))
    if any(finding.effect.value is not None for finding in report.bias.findings.values()):
        yield report.bias
    for check, finding in report.bias.findings.items():
        words = " ".join(filter(None, explain(report, check)))
        yield Paragraph(f"{TITLES[check]}: {words}", "plain" if finding.found else "note")


def _json(report: JudgeReport) -> Json:
    found: Json = dict.fromkeys(BiasCheck)
    for check, finding in report.bias.findings.items():
        said = explain(report, check)
        if finding.effect.value is None:
            finding = replace(finding, effect=replace(finding.effect, reason=said.sentence))
        found[check] = as_json(
            finding, without=["grounds"], sentence=said.sentence, detail=said.detail
        )
    return {"bias": found | {"warnings": list(bias_warnings(report))}}


BIAS = Section("bias", _blocks, _json)
