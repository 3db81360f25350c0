"""What to do when nothing is certified."""

import math

from workbench.analysis.evidence import Judged
from workbench.analysis.thresholds.analysis import (
    Analysis,
    Bar,
    Lacking,
    certifying_part,
    obstacle_to,
)
from workbench.analysis.thresholds.frontier import looser_promise
from workbench.analysis.thresholds.sides import SideEvidence
from workbench.analysis.thresholds.trial import promising
from workbench.domain.fit import MAX_CROSS_CERTIFIED
from workbench.domain.phrases import counted, percent
from workbench.domain.policy import Zone
from workbench.domain.rubric import Kind
from workbench.presentation.thresholds.confirmation import why_not_confirmed
from workbench.presentation.thresholds.saved import why_refuted
from workbench.presentation.thresholds.wording import Terms, exact_percent, terms_for
from workbench.stats.thresholds.planning import MAX_LABELS, POWER, Obstacle

_FAR_MORE = 10
_FEW_UNJUDGED = 0.05


def obstacle_sentence(judged: Judged) -> str:
    """Why there can be no thresholds yet, with what to do about it. Empty where there can."""
    name, item = judged.criterion.name, "held-out item" if judged.evidence.held_out else "item"
    part = certifying_part(judged)
    remedy = "Label the sample first."
    if part["labelled"].any():
        remedy = "Run the judge on them from the Judges page, or prove it on the Improve page."
    return {
        Lacking.PASS_MARK: f'Say which answers to "{name}" pass, and thresholds can be set on it.',
        Lacking.VERDICTS: f'"{judged.judge.name}" has no usable verdict on "{name}". Run it first.',
        Lacking.LABELS: f"No {item} has both a label and a verdict yet. {remedy}",
        None: "",
    }[obstacle_to(judged)]


def why_barred(analysis: Analysis) -> str:
    """What keeps the whole sample from certifying."""
    unweighted = counted(analysis.judged.evidence.unknown_weights, "item")
    return {
        Bar.HAND_PICKED: "The sample was hand-picked, so it says nothing certain about other "
        "outputs. A certificate needs a random sample.",
        Bar.UNKNOWN_WEIGHTS: f"The sample is weighted, but the weight is missing for {unweighted}. "
        "Import them all, with weights, into a new study.",
        Bar.MANY_INPUTS: f"A judge fitted on more than {MAX_CROSS_CERTIFIED} inputs can only be "
        "certified on items that were kept out of its fit. Hold out a part and fit it "
        f"again, confirm it on a fresh draw, or fit it on {MAX_CROSS_CERTIFIED} inputs at most.",
        None: "",
    }[analysis.barred]


def why_not_certified(analysis: Analysis, zone: Zone) -> str:
    """Whether it takes more labels or a better judge, and which looser limit would do."""
    side, terms = analysis.sides[zone], terms_for(zone, analysis.criterion)
    if refuted := analysis.history.refutations.get(zone):
        why = why_refuted(zone, refuted.breach.audits, refuted.breach.errors)
        return f"{why} {after_breach(analysis, zone)}"
    if analysis.bar_on(zone):
        return why_barred(analysis)
    if attempt := analysis.draw_on(zone):
        return why_not_confirmed(attempt, analysis.criterion) + _on_looser_limit(analysis, zone)
    if analysis.unjudged > _FEW_UNJUDGED * len(analysis.items):
        finish = "Finish the run" if analysis.judge.definition else "Import the other verdicts"
        return (
            f"{finish} first: the judge has no verdict yet on {analysis.unjudged:,} of "
            f"{counted(len(analysis.items), f'labelled {terms.unit}')}."
        )
    if not len(side.certificate.candidates):
        pairwise = analysis.criterion.kind is Kind.PAIRWISE
        never = "named a winner in" if pairwise else "gave a value on this side to"
        return f"It needs a better judge: this one {never} no labelled {terms.unit}."
    advice = _remedy(side, terms)
    if analysis.settling_may_certify(zone):
        hopeful = analysis.hopeful[zone]
        advice = (
            "Settle the disputes first: each counts as an error, and if they went the judge's way, "
            f"{percent(hopeful.share(hopeful.best))} of {terms.unit}s would be certified. "
            f"Failing that, {advice[0].lower()}{advice[1:]}"
        )
    return advice + _on_looser_limit(analysis, zone)


def after_breach(analysis: Analysis, zone: Zone) -> str:
    """Whether a stricter threshold would do, going by the audits."""
    curve, side = analysis.history.refutations[zone].curve, analysis.sampled[zone]
    if (threshold := promising(analysis, zone)) is None:
        return (
            f"No {zone} threshold does well enough on the audits since things went wrong, so a "
            "trial is unlikely to prove one. Mend what changed, or add the reviewed outputs to the "
            "study, on Monitor, and improve the judge on them."
        )
    at = curve.position(side.sign * threshold) or 0
    return (
        f"At {threshold:.6g}, the audits since things went wrong show "
        f"{counted(int(curve.errors[at]), 'error')} in {curve.n[at]:,}, which is worth a trial."
    )


def _on_looser_limit(analysis: Analysis, zone: Zone) -> str:
    if (looser := looser_promise(analysis, zone)) is None:
        return ""
    return (
        f" A looser limit of {exact_percent(looser.max_error)} can be certified today, "
        f"for {percent(looser.share)} of {terms_for(zone, analysis.criterion).unit}s."
    )


def plan_sentence(max_error: float, rate: float, labels: int | None) -> str:
    limit = exact_percent(max_error)
    if rate >= max_error:
        return (
            f"No number of labels can prove a limit of {limit} for a judge that errs on "
            f"{exact_percent(rate)}. The judge must improve, or the limit be looser."
        )
    if labels is None:
        return (
            f"That would take over {MAX_LABELS:,} labelled items. "
            "Choose a looser limit, or a judge that errs less."
        )
    return (
        f"Label about {about(labels):,} items for an {percent(POWER)} chance of certifying a "
        f"limit of {limit} on one sample. If you hold out a part, that part alone needs so many. "
        "With a large pool, a pilot and a confirmation draw usually take fewer."
    )


def about(labels: int) -> int:
    """Up to two significant digits, since a plan is no more exact than that."""
    step = 10 ** max(1, len(str(labels)) - 2)
    return math.ceil(labels / step) * step


def _remedy(side: SideEvidence, terms: Terms) -> str:
    (obstacle, plan), labelled = side.diagnosis, side.labelled
    curve, limit = side.certificate.curve, exact_percent(side.certificate.max_error)
    more = f"about {about(plan.labels - labelled):,} more items" if plan else ""
    if obstacle is Obstacle.FEW_LABELS and plan:
        need = "a better judge, or far more" if plan.labels > _FAR_MORE * labelled else "more"
        return (
            f"It needs {need} labels: {more}, on top of {labelled:,}, have a chance of about "
            f"{percent(plan.chance)} of certifying {percent(plan.share)} of {terms.unit}s."
        )
    if obstacle is Obstacle.FEW_CASES:
        cases = counted(int(curve.n[-1] - curve.errors[-1]), f"{terms.right} {terms.unit}")
        remedy = f" Even a perfect judge would need {more}." if plan else ""
        return f"It needs more labels: the sample has {cases}, too few to prove {limit}.{remedy}"
    if obstacle is Obstacle.SATURATED:
        end = "highest" if side.zone is Zone.ACCEPT else "lowest"
        return (
            f"It needs a better judge, which can say how sure it is. Its {end} value went to "
            f"{counted(int(curve.n[0]), terms.unit)}, and {percent(curve.rate[0])} of even those "
            f"were {terms.wrong}, so more labels will not help."
        )
    return (
        f"It needs a better judge: no threshold that decides more than a handful of {terms.unit}s "
        f"keeps the error clearly under {limit}, so more labels are unlikely to help."
    )
