"""The page that a manager reads: what to do, what it saves, what it risks, and how it is going."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from workbench.analysis.judge_report import JudgeReport
from workbench.analysis.monitoring.trend import Period, Trend
from workbench.analysis.quality import pass_rate
from workbench.analysis.report import CriterionReport, Report
from workbench.analysis.systems.comparison import Comparison
from workbench.analysis.systems.report import SystemsReport
from workbench.analysis.thresholds.choice import Choice
from workbench.domain.estimate import Estimate
from workbench.domain.phrases import counted, in_words, percent, with_interval
from workbench.domain.policy import SavedPolicy, Zone
from workbench.domain.rubric import Kind
from workbench.domain.systems import Measure, Result
from workbench.presentation.glossary import explained
from workbench.presentation.monitoring.trend import trend_table
from workbench.presentation.monitoring.watch import broken_limit, verdict_on
from workbench.presentation.people import people_headline
from workbench.presentation.section import Block, Fact, Facts, Heading, Paragraph
from workbench.presentation.systems.findings import result_sentence
from workbench.presentation.tabulate import tabulate
from workbench.presentation.thresholds.advice import obstacle_sentence, why_not_certified
from workbench.presentation.thresholds.promise import PROVISIONAL, best_promise
from workbench.presentation.thresholds.saved import saved_warning
from workbench.presentation.thresholds.wording import exact_percent, terms_for

# What fits on one sheet of A4 or Letter.
_MOST_IN_FULL, _MOST_IN_A_TABLE, _WEEKS_LISTED = 2, 15, 6
_QUALITY, _SAVED, _RISK = "Application's quality", "Review work saved", "Risk taken"
_RESULTS = {
    Result.BETTER: "better",
    Result.NO_WORSE: "no worse",
    Result.WORSE: "worse",
    Result.UNDECIDED: "undecided",
}
_REVIEW = "Keep reviewing everything"
_NO_TREND = "There is no production data yet, so there is no trend."


class _Advice(NamedTuple):
    action: str
    reason: str
    choice: Choice | None = None
    """What the judge would decide alone. None where people review everything."""


class _Brief(NamedTuple):
    criterion: str
    advice: _Advice
    facts: list[Fact]
    trend: Trend | None
    release: Comparison | None


def summary(report: Report) -> Iterator[Block]:
    briefs = [_brief(report, part) for part in report.criteria]
    today = datetime.now(UTC)
    yield Heading(2, f"Summary, {today.day} {today:%B %Y}")
    blocks = list(_in_full(briefs) if len(briefs) <= _MOST_IN_FULL else _in_a_table(briefs))
    yield from blocks
    if not any(brief.trend for brief in briefs):
        yield Paragraph(_NO_TREND)
    said = " ".join(["certified", *(b.text for b in blocks if isinstance(b, Paragraph))])
    yield Paragraph(f"Brackets hold 95% intervals. {explained(said)}", "note")


def _in_full(briefs: Sequence[_Brief]) -> Iterator[Block]:
    for criterion, advice, facts, trend, release in briefs:
        yield Heading(3, criterion)
        yield Paragraph(f"{advice.action}. {advice.reason}", "lead")
        yield Facts(facts)
        if release:
            yield Paragraph(f"Releases compared. {_release_sentence(release, advice)}")
        if trend:
            yield Paragraph(f"Trend: {_trend_sentence(trend)}")
        if trend and len(briefs) == 1:
            yield trend_table(replace(trend, periods=trend.periods[-_WEEKS_LISTED:]))


def _in_a_table(briefs: Sequence[_Brief]) -> Iterator[Block]:
    rows = [
        {
            "Criterion": criterion,
            "Recommendation": advice.action,
            **{fact.title: fact.in_short for fact in facts},
            "Trend of the pass rate": trend and _change(trend),
            "New release": release and f"{release.candidate}: {_RESULTS[release.result]}",
        }
        for criterion, advice, facts, trend, release in briefs[:_MOST_IN_A_TABLE]
    ]
    yield tabulate(
        "summary",
        rows,
        "Quality is the share of labelled outputs that people passed. Work saved is the share that "
        "the judge decides alone, and risk is the share of those decisions that may be wrong. "
        "The whole report gives the reasons.",
        f"It also has the other {len(briefs) - len(rows):,} criteria." * (len(briefs) > len(rows)),
    )


def _brief(report: Report, part: CriterionReport) -> _Brief:
    name = part.criterion.name
    own = [each for each in report.trends if each.criterion.name == name]
    # A breach comes first, whichever judge it is of.
    own.sort(key=lambda t: (not t.watched.breached, t.watched.policy.judge != _leader(part)))
    trend = next((each for each in own if each.periods), None)
    advice = _advice(part, trend, high_stakes=report.high_stakes)
    release = next((r for r in report.releases if r.evidence.criterion.name == name), None)
    return _Brief(name, advice, [_quality(part), _saved(advice), _risk(advice)], trend, release)


def _leader(part: CriterionReport) -> str | None:
    return part.judges[part.leader].judge.name if part.judges else None


def _judge_in_question(part: CriterionReport, trend: Trend | None) -> JudgeReport | None:
    """The one that has breached, or else the leader."""
    at_fault = trend.watched.policy.judge if trend and trend.watched.breached else None
    leader = part.judges[part.leader] if part.judges else None
    return next((each for each in part.judges.values() if each.judge.name == at_fault), leader)


def _advice(part: CriterionReport, trend: Trend | None, *, high_stakes: bool) -> _Advice:
    judge = _judge_in_question(part, trend)
    saved, best = (judge.saved, judge.recommended) if judge else (None, None)
    in_force = judge.in_force if judge else None
    is_held = (
        high_stakes or bool(trend and trend.watched.hold) or bool(saved and saved.policy.on_trial)
    )
    deciding = None if is_held else in_force
    if trend and trend.watched.breached:
        broken = (broken_limit(trend.watched.policy, each) for each in trend.watched.breached)
        return _Advice("Look into the breach", " ".join(broken), deciding)
    if part.people.poor:
        return _Advice("Reword the criterion", people_headline(part.people), deciding)
    if judge is None:
        return _Advice(_REVIEW, "No judge has answered this criterion yet.")
    if best is None:
        return _Advice(_REVIEW, obstacle_sentence(judge.judged))
    if high_stakes:
        return _Advice(_REVIEW, "The stakes are set to high, so the judge only orders the queue.")
    if is_held:
        return _Advice(_REVIEW, f"A policy of {part.leader} is on trial, and not yet in force.")
    if saved and in_force:
        return _on_saved(part.leader, saved, in_force)
    return _on_unsaved(part.leader, best)


def _on_unsaved(judge: str, best: Choice) -> _Advice:
    if best.policy.decides:
        return _Advice("Let the judge take a share", _division(judge, best), best)
    breaches = [why_not_certified(best.analysis, z) for z in best.analysis.history.refutations]
    return _Advice(_REVIEW, f"With {judge}: {' '.join(breaches) or best_promise(best)}")


def _on_saved(judge: str, saved: SavedPolicy, in_force: Choice) -> _Advice:
    doubt = saved_warning(saved)
    if doubt or not saved.policy.certified:
        reason = doubt or f"The one for {judge} is not certified."
        return _Advice("Do not rely on the saved policy", reason, in_force)
    breaches = in_force.analysis.history.breaches
    follows = (
        f" It follows {counted(breaches, 'breach', 'breaches')} under earlier policies, which "
        "the trend includes."
    ) * bool(breaches)
    return _Advice("Keep the saved policy", _division(judge, in_force) + follows, in_force)


def _division(judge: str, choice: Choice) -> str:
    verbs = " and ".join(choice.policy.deciding_zones)
    rest = (
        "where it is surest, and people review the rest"
        if choice.reviews_per_1000
        else "alone, and people only audit it"
    )
    return f"{judge} is certified to {verbs} {rest}." + PROVISIONAL * choice.policy.provisional


def _quality(part: CriterionReport) -> Fact:
    evidence = part.evidence
    if (rate := pass_rate(evidence)) is None:
        reason = "People have settled no output as passing or failing."
        if part.criterion.kind is Kind.PAIRWISE:
            reason = "Pairs are compared, and neither pass nor fail."
        return Fact(_QUALITY, "No pass rate", "", reason)
    labelled = evidence.items[evidence.items["labelled"]]
    systems, disputed = labelled["system"].unique(), int(labelled["human_passed"].isna().sum())
    whose = f"{len(systems):,} systems together" if len(systems) > 1 else systems[0]
    detail = (
        f"The share that people passed, going by {counted(rate.n, 'labelled output')}"
        + f" of {whose}" * isinstance(whose, str)
        + f". The interval allows for {disputed:,} in dispute" * bool(disputed)
        + ". They are no random sample, and say nothing of others"
        * bool(evidence.hand_picked or evidence.unknown_weights)
    )
    return Fact(_QUALITY, percent(rate.value or 0), _interval(rate), f"{detail}.")


def _saved(advice: _Advice) -> Fact:
    if (choice := advice.choice) is None:
        return Fact(_SAVED, "None", "", "People review everything.")
    review = choice.zones[Zone.REVIEW].share
    alone = replace(review, low=1 - (review.high or 0), high=1 - (review.low or 0))
    unit = terms_for(Zone.ACCEPT, choice.analysis.criterion).unit
    detail = (
        f"Of each 1,000 {unit}s, people review about {choice.reviews_per_1000:,}, besides audits."
    )
    if unjudged := choice.analysis.unjudged:
        unasked = counted(unjudged, f"labelled {unit}")
        detail += f" The judge has yet to answer {unasked}, counted here as reviews."
    return Fact(_SAVED, percent(choice.automated), _interval(alone), detail)


def _risk(advice: _Advice) -> Fact:
    if (choice := advice.choice) is None:
        return Fact(_RISK, "None", "", "The judge decides nothing alone.")
    policy, sentences = choice.policy, []
    for zone in policy.deciding_zones:
        side, terms = policy.side(zone), terms_for(zone, choice.analysis.criterion)
        seen = choice.zones[zone].error_rate
        if side.certified:
            share = f"at most {exact_percent(side.max_error)} are"
        elif seen and seen.value is not None and not side.lapse:
            share = f"in the sample {with_interval(seen, percent)} were"
        else:
            share = "an unknown share are"
        sentences.append(f"Of {zone}ed {terms.unit}s, {share} {terms.wrong}.")
    if not policy.certified:
        return Fact(_RISK, "Not bounded", "", " ".join(sentences))
    limits = dict.fromkeys(exact_percent(policy.side(z).max_error) for z in policy.deciding_zones)
    sentences.append(f"That holds with {exact_percent(policy.confidence)} confidence.")
    return Fact(_RISK, f"At most {in_words(limits)}", "", " ".join(sentences))


def _interval(share: Estimate) -> str:
    return f"({percent(share.low or 0)} to {percent(share.high or 0)})"


def _release_sentence(release: Comparison, advice: _Advice) -> str:
    sentences, measure = [result_sentence(release)], release.measure
    rates = [
        f"{with_interval(rate, percent)} for {each.name}"
        for each in SystemsReport(release.evidence, release).systems
        if each.name in (release.baseline, release.candidate)
        and (rate := each.figures[measure].corrected).value is not None
    ]
    if rates and measure is Measure.PASS_RATE:
        sentences.append(f"People would pass {in_words(rates)}.")
    if advice.choice and release.result is not Result.WORSE:
        sentences.append(f"If {release.candidate} ships, watch the policy's audits on its outputs.")
    return " ".join(sentences)


def _trend_sentence(trend: Trend) -> str:
    last, rated = trend.periods[-1], _rated(trend)
    sentences = [
        f"in {_week(last)} the judge decided {percent(last.automated / last.outputs)} of "
        f"{counted(last.outputs, 'output')} alone."
    ]
    if rated:
        rates = (f"{with_interval(rate, percent)} in {_week(period)}" for period, rate in rated)
        sentences.append(f"The pass rate was {', and '.join(rates)}.")
    if not trend.watched.breached:
        sentences.append(verdict_on(trend.watched))
    return " ".join(sentences)


def _change(trend: Trend) -> str:
    return " then ".join(with_interval(rate, percent) for _, rate in _rated(trend)) or "Not known"


def _rated(trend: Trend) -> list[tuple[Period, Estimate]]:
    """The first and the last of the recent weeks that have a pass rate."""
    rated = [(each, each.pass_rate) for each in trend.periods[-_WEEKS_LISTED:] if each.pass_rate]
    return rated[:1] + rated[1:][-1:]


def _week(period: Period) -> str:
    return f"the week of {period.start.day} {period.start:%B}"
