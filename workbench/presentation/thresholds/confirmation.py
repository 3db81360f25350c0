"""Confirmation draws in plain words: the plan, how each stands, and why there can be none."""

from collections.abc import Iterator

from workbench.analysis.evidence import Judged
from workbench.analysis.thresholds.analysis import Analysis
from workbench.analysis.thresholds.confirmation import (
    Attempt,
    DrawState,
    attempts_on,
    other_attempts,
)
from workbench.analysis.thresholds.confirmation_plan import Hindrance, NoPlan
from workbench.domain.confirmation import ConfirmationPlan, Ending
from workbench.domain.digits import written_out
from workbench.domain.phrases import counted, in_words, percent
from workbench.domain.policy import Limits, Zone
from workbench.domain.rubric import Criterion
from workbench.domain.sample import PILOT_PART
from workbench.presentation.section import Json
from workbench.presentation.thresholds.wording import (
    NO_SUCH_SIDE,
    exact_percent,
    terms_for,
)

PURPOSE = (
    "Most labels in a sample fall where no policy would decide alone. A draw fixes this judge and "
    "its most promising zone, and asks people about fresh items from that zone only."
)
WHILE_WAITING = (
    "Annotators get its items among the others, and cannot tell them apart. It stops by itself "
    "if it can no longer succeed."
)
_POOR_CHANCE = 0.5


def forecast(plan: ConfirmationPlan, criterion: Criterion) -> str:
    """What the draw takes, and is likely to certify."""
    unit, end = terms_for(plan.zone, criterion).unit, "highest" if plan.sign > 0 else "lowest"
    return (
        f"Labelling {counted(plan.size, f'fresh {unit}')} from the {percent(plan.shares[-1])} "
        f"that the judge rates {end} has a chance of about {_roughly(plan.chance)} of certifying "
        f"a limit of {exact_percent(plan.max_error)}. If it does, the judge could {plan.zone} "
        f"about {percent(plan.expected_share / plan.chance)} of {unit}s. Counting the chance of "
        f"failure, expect {percent(plan.expected_share)}."
    )


def plan_warnings(plan: ConfirmationPlan, sample_share: float = 0) -> list[str]:
    """`sample_share` is what the sample certifies on this side, if it still decides it."""
    warnings = []
    if sample_share:
        warnings.append(
            f"The sample already certifies {percent(sample_share)} on this side. From now on the "
            "draw decides it, even if it certifies less. A policy that is saved stays in force."
        )
    if plan.level < round((1 - PILOT_PART) * (1 - plan.confidence), 12):
        warnings.append(
            f"All tries for this judge and side share one {exact_percent(1 - plan.confidence)} "
            f"risk of a false certificate. The sample and any earlier draws have left "
            f"{plan.level:.2%}, so this test is stricter, and takes more labels."
        )
    if plan.annotators > 1:
        warnings.append(
            f"The sample has {plan.annotators} labels an item. At that rate the draw takes "
            f"{plan.size * plan.annotators:,} labels in all."
        )
    if plan.chance < _POOR_CHANCE:
        warnings.append(
            "It is more likely to fail than to succeed, and a second draw faces a stricter test. "
            "More labels, a looser limit or a better judge would raise the chance."
        )
    return warnings


def attempt_sentence(attempt: Attempt, criterion: Criterion, whose: str = "") -> str:
    plan, terms = attempt.plan, terms_for(attempt.plan.zone, criterion)
    name = f"Confirmation draw {attempt.number}" + f", of {whose}," * bool(whose)
    limit = exact_percent(plan.max_error)
    progress = f"{attempt.labelled:,} of {counted(plan.size, terms.unit)} labelled"
    found = f"{counted(attempt.errors, 'error')} in {counted(attempt.labelled, terms.unit)}"
    unsettled = counted(attempt.unsettled, f"disputed or unanswered {terms.unit}")
    match attempt.state:
        case DrawState.LABELLING:
            each = f" by {attempt.drawn.seats} people each" * (attempt.drawn.seats > 1)
            return f"{name} has {progress}{each}. It certifies nothing until they all are."
        case DrawState.DISPUTED:
            return (
                f"{name} has {found}, too many to prove {limit}. That counts {unsettled}: "
                "settle those, and it may yet succeed."
            )
        case DrawState.CONFIRMED:
            wider = attempt.at_best.certified.sum() > len(attempt.confirmed)
            return (
                f"{name} certifies a limit of {limit} up to the {plan.zone} threshold "
                f"{written_out(attempt.confirmed[-1])}, which covers {percent(attempt.share)} "
                f"of the pool." + f" Settling {unsettled} may widen that." * bool(wider)
            )
        case DrawState.FAILED:
            stopped = " Its other items have left the queue." * (attempt.labelled < plan.size)
            return f"{name} can no longer prove {limit}: it has {found}.{stopped}"
        case DrawState.OUTDATED:
            return f"{name} no longer applies: its items or their verdicts have changed."
        case DrawState.ABANDONED:
            untouched = attempt.drawn.confirmation.ending is Ending.WITHDRAWN
            when = "before any label" if untouched else f"with {progress}"
            return f"{name} was abandoned {when}."


def attempt_for(attempt: Attempt, criterion: Criterion) -> str:
    """Where the judge is not the one in view."""
    return attempt_sentence(attempt, criterion, attempt.plan.reference)


def why_not_confirmed(attempt: Attempt, criterion: Criterion) -> str:
    failed = " It takes another draw, with a stricter test, or a better judge."
    return attempt_sentence(attempt, criterion) + failed * (attempt.state is DrawState.FAILED)


def draw_notes(analysis: Analysis) -> Iterator[str]:
    """What each confirmed side rests on, and every other attempt that was made."""
    deciding = {each.number: each for zone in analysis.sides if (each := analysis.draw_on(zone))}
    for attempt in attempts_on(analysis.judged):
        plan, unit = attempt.plan, terms_for(attempt.plan.zone, analysis.criterion).unit
        if attempt.number not in deciding:
            yield attempt_sentence(attempt, analysis.criterion)
        elif attempt.confirmed:
            yield (
                f"The {plan.zone} side rests on confirmation draw {attempt.number}: its errors are "
                f"among {counted(plan.size, f'fresh {unit}')}, and its share is of the pool's "
                f"{plan.pool:,}."
            )


def _made_for_a_looser_limit(analysis: Analysis, zone: Zone) -> list[str]:
    return [
        f"Confirmation draw {each.number} proves a limit of {exact_percent(each.plan.max_error)}, "
        "which was fixed before it was drawn. It cannot prove a stricter one that is chosen later."
        for each in analysis.attempts[zone]
        if each.stands and each.confirmed and each.plan.max_error > analysis.limits.on(zone)
    ][-1:]


def draw_warnings(analysis: Analysis) -> Iterator[str]:
    """Tries that the confidence of a certified side does not allow for, and draws left unused."""
    for zone in analysis.sides:
        if zone in analysis.uncertified:
            yield from _made_for_a_looser_limit(analysis, zone)
            continue
        own = [each for each in attempts_on(analysis.judged, zone) if each.labelled]
        others = [a for a in other_attempts(analysis.judged) if a.plan.zone is zone and a.labelled]
        if analysis.draw_on(zone) and others:
            yield (
                f"The {zone} side has also had {counted(len(others), 'confirmation draw')} for "
                "other judges or versions. Each was a further chance of a false certificate."
            )
        elif not analysis.draw_on(zone) and any(
            a.plan.meets(analysis.limits) and not a.confirmed for a in own
        ):
            yield (
                f"A confirmation draw was tried on the {zone} side before the sample decided it. "
                "Each was a chance of a false certificate."
            )


def abandoning(attempt: Attempt) -> str:
    """What the lead is told before they agree."""
    if attempt.state is DrawState.CONFIRMED:
        return "Its certificate is lost, also in any saved policy. Its labels are kept."
    return (
        "Its items leave the queue, and it can never certify anything. Labels are kept. If it has "
        "any, the next draw for this judge and side faces a stricter test."
    )


def why_no_plan(found: NoPlan, judged: Judged, zone: Zone, limits: Limits) -> str:
    unit, judge = terms_for(zone, judged.criterion).unit, f'"{judged.judge.name}"'
    limit, more = exact_percent(limits.on(zone)), f"Import more {unit}s, which join the pool"
    run = (
        "Add --run-pool to workbench confirm, or draw on the Thresholds page, to ask for them"
        if judged.judge.definition and not found.recorded
        else "Import the verdicts of "
        + in_words(found.recorded or [judged.judge.name])
        + " on the pool"
    )
    fewer = f", or draw {found.count:,} at most" * bool(found.count)
    return {
        Hindrance.NO_SUCH_SIDE: NO_SUCH_SIDE,
        Hindrance.NO_PILOT: "A draw is aimed with the labels so far, and no item that "
        f"{judge} has answered has one. Label a sample of about 100 first.",
        Hindrance.HAND_PICKED: "The study's items were hand-picked, so no draw from them says "
        "anything certain about other outputs. Import a random sample into a new study.",
        Hindrance.UNKNOWN_WEIGHTS: "Some of the study's items have a weight and others have none, "
        "so no fair draw can be made. Import them all, with weights, into a new study.",
        Hindrance.UNDER_WAY: f"Confirmation draw {found.count} is under way for this judge and "
        "side. Finish it, or abandon it first.",
        Hindrance.RISK_SPENT: "The sample and earlier draws for this judge and side have used up "
        f"the risk that a confidence of {exact_percent(limits.confidence)} allows. "
        "Improve the judge first.",
        Hindrance.NO_POOL: "There is no pool to draw from: every item is in the sample. To keep "
        f"this sample, draw one of {len(judged.items):,} on the Sample page or with workbench "
        f"sample. {unit.capitalize()}s that you import after that form the pool.",
        Hindrance.POOL_NOT_JUDGED: f"{judge} has no verdict on {counted(found.count, unit)} of the "
        f"pool, and a draw needs them to find its zone. {run}.",
        Hindrance.POOL_TOO_SMALL: f"The pool is too small: the best zone has "
        f"{counted(found.count, unit)} whose prompts are new to the study's labels. {more}{fewer}.",
        Hindrance.STRATUM_USED_UP: f"Earlier draws took every {unit} of some kind in this zone, "
        f"so what is left does not stand for it. {more}.",
        Hindrance.TOO_FEW_LABELS: f"Even with no error, it takes {found.count:,} labels to prove "
        f"a limit of {limit}. Draw more than that.",
        Hindrance.HOPELESS: f"On the labels so far, no zone of {judge} has a chance of proving a "
        f"limit of {limit} with so few labels. It needs a better judge, or a looser limit.",
    }[found.cause]


def pool_run_sentence(verdicts: int, calls: int) -> str:
    cost = f"in about {counted(calls, 'call')}" if calls else "at no cost"
    return (
        f"The pool is judged first, {cost}: {counted(verdicts, 'verdict')}. Until "
        "then, the forecast takes the pool to be like the sample."
    )


def plan_json(plan: ConfirmationPlan) -> Json:
    return {
        "criterion": plan.criterion,
        "judge": plan.judge,
        "version": plan.version,
        "side": plan.zone.value,
        "threshold": plan.threshold,
        "cuts": list(plan.cuts),
        "size": plan.size,
        "seed": plan.seed,
        "max_error": plan.max_error,
        "confidence": plan.confidence,
        "level": plan.level,
        "expected_share": plan.expected_share,
        "chance": plan.chance,
    }


def attempt_json(attempt: Attempt) -> Json:
    return plan_json(attempt.plan) | {
        "number": attempt.number,
        "state": attempt.state.value,
        "labelled": attempt.labelled,
        "errors": attempt.errors,
        "certified_threshold": attempt.confirmed[-1] if attempt.confirmed else None,
        "certified_share": attempt.share,
    }


def draw_json(attempt: Attempt) -> Json:
    return attempt_json(attempt) | {"items": attempt.drawn.items["external_id"].tolist()}


def _roughly(chance: float) -> str:
    """A forecast from a pilot is never a certainty."""
    return percent(min(chance, 0.99))
