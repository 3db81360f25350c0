"""The ways to meet a limit that is not met, ranked by what each would gain and cost."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto

import pandas as pd

from workbench.analysis.evidence import Judged, sampling
from workbench.analysis.fitting.learning import as_if_fitted, obstacle_to_fit
from workbench.analysis.matched import pass_ranking
from workbench.analysis.thresholds.analysis import Analysis, Bar, analyse, obstacle_to
from workbench.analysis.thresholds.confirmation import DrawState
from workbench.analysis.thresholds.confirmation_plan import (
    FEW_UNJUDGED,
    Hindrance,
    NoPlan,
    plan_draw,
)
from workbench.analysis.thresholds.frontier import looser_promise
from workbench.analysis.thresholds.pool import like_the_sample
from workbench.analysis.thresholds.risk import usual_size
from workbench.domain.confirmation import MAX_SIZE, ConfirmationPlan
from workbench.domain.derived import is_derived
from workbench.domain.fit import MAX_CROSS_CERTIFIED
from workbench.domain.judge import JudgeVersion
from workbench.domain.policy import Zone
from workbench.domain.rubric import Kind
from workbench.domain.sample import PILOT_SIZE
from workbench.stats.proportion import proportion
from workbench.stats.ranks import auroc
from workbench.stats.thresholds.planning import Obstacle

PoolOf = Callable[[Judged], pd.DataFrame]
"""Gives a judge's pool as `plan_draw` takes it. It is called only where a draw might help."""

_LEAST_CHANCE = 0.1
"""Only below this is a judge given up on. A pilot has too few errors to forecast closely."""
_NEARLY = 0.9
_WORTH_CHANGING = 1.1
_LABELS_A_STEP = 100
"""The trouble of any step, in labels, so that a small free gain does not outrank a large one."""


class Way(StrEnum):
    FINISH_RUN = auto()
    SETTLE = auto()
    COMBINE = auto()
    USE_FITTED = auto()
    CONFIRM = auto()
    MORE_LABELS = auto()
    LOOSEN = auto()


@dataclass(frozen=True, slots=True)
class Remedy:
    way: Way
    max_error: float
    share: float | None = None
    """What the side would decide if it works. None where that cannot be known yet."""
    chance: float | None = None
    """None where it is up to people's rulings, or cannot be known."""
    labels: int = 0
    """The items that people would have to label or settle."""
    verdicts: int = 0
    """The items that the judge must first be run on."""
    judges: tuple[JudgeVersion, ...] = ()
    """Those to combine, or the one to use."""

    @property
    def expected_share(self) -> float:
        return (self.share or 0) * (0.5 if self.chance is None else self.chance)


@dataclass(frozen=True, slots=True)
class Remedies:
    analysis: Analysis
    zone: Zone
    ways: list[Remedy]
    """Best first, with a looser limit last."""

    @property
    def needs_better_judge(self) -> bool:
        return all(remedy.way is Way.LOOSEN for remedy in self.ways)

    @property
    def looks_beyond_sample(self) -> bool:
        """Then a side's own reason, which knows only of larger samples, would contradict it."""
        return any(each.way in (Way.COMBINE, Way.USE_FITTED, Way.CONFIRM) for each in self.ways)


def sides_to_remedy(analysis: Analysis) -> list[Zone]:
    """Those with nothing certified, unless a draw is on its way or labels can prove nothing."""
    return [
        zone
        for zone in analysis.uncertified
        if not any(attempt.is_under_way for attempt in analysis.attempts[zone])
        and analysis.bar_on(zone) is not Bar.BREACH
        and not (analysis.judged.evidence.hand_picked or analysis.judged.evidence.unknown_weights)
    ]


def no_pool(judged: Judged) -> pd.DataFrame:
    return judged.items[["pass_value"]].assign(is_fresh=False)


def remedies(
    analysis: Analysis, zone: Zone, pool_of: PoolOf = no_pool, judges: Sequence[Judged] = ()
) -> Remedies:
    """For one of `sides_to_remedy`. `judges` are the study's, on the same criterion."""
    limit, looser = analysis.limits.on(zone), looser_promise(analysis, zone)
    loosen = [Remedy(Way.LOOSEN, looser.max_error, looser.share, 1)] if looser else []
    if analysis.unjudged > FEW_UNJUDGED * len(analysis.items):
        finish = Remedy(Way.FINISH_RUN, limit, verdicts=analysis.unjudged)
        return Remedies(analysis, zone, [finish, *loosen])
    own = _by_labelling(analysis, zone, pool_of)
    others = [each for each in judges if each.basis and each.judge.name != analysis.judge.name]
    found = [own, _by_fitting(analysis, zone, pool_of, others, own)]
    if analysis.settling_may_certify(zone):
        hopeful, disputed = analysis.hopeful[zone], int(analysis.items["disputed"].sum())
        found.append(Remedy(Way.SETTLE, limit, hopeful.share(hopeful.best), labels=disputed))
    ways = sorted(filter(None, found), key=_worth, reverse=True) or _by_going_on(analysis, zone)
    return Remedies(analysis, zone, ways + loosen)


def _by_going_on(analysis: Analysis, zone: Zone) -> list[Remedy]:
    """The first few labels of a sample show nothing of a judge, so it is not given up on."""
    enough, labelled = min(analysis.sample, PILOT_SIZE), len(analysis.items)
    if analysis.barred or analysis.attempts[zone] or labelled >= _NEARLY * enough:
        return []
    return [Remedy(Way.MORE_LABELS, analysis.limits.on(zone), labels=enough - labelled)]


def _by_labelling(analysis: Analysis, zone: Zone, pool_of: PoolOf) -> Remedy | None:
    """Each try is another chance of a false certificate, so a judge that guesses gets none."""
    judged, limit = analysis.judged, analysis.limits.on(zone)
    # The forecast comes from the sample alone, and a failed draw has shown it to be wrong.
    failed = [each.plan for each in analysis.attempts[zone] if each.state is DrawState.FAILED]
    if any(plan.max_error >= limit for plan in failed) or not _has_signal(analysis):
        return None
    pool, unjudged = pool_of(judged), 0
    plan = _plan(analysis, zone, pool)
    if isinstance(plan, NoPlan) and plan.cause is Hindrance.POOL_NOT_JUDGED:
        unjudged, plan = plan.count, _plan(analysis, zone, like_the_sample(pool, judged))
    if not isinstance(plan, NoPlan):
        share = plan.expected_share / plan.chance
        confirm = Remedy(Way.CONFIRM, limit, share, plan.chance, plan.size, unjudged)
        return confirm if plan.chance >= _LEAST_CHANCE else None
    lacks_pool = plan.cause in (Hindrance.NO_POOL, Hindrance.POOL_TOO_SMALL)
    side = analysis.sides[zone]
    if not lacks_pool or analysis.barred or analysis.draw_on(zone) or side.candidates().empty:
        return None
    obstacle, more = side.diagnosis
    if obstacle not in (Obstacle.FEW_LABELS, Obstacle.FEW_CASES) or more is None:
        return None
    labels = more.labels - len(analysis.items)
    if obstacle is Obstacle.FEW_CASES:
        return Remedy(Way.MORE_LABELS, limit, labels=labels)
    return Remedy(Way.MORE_LABELS, limit, more.share, more.chance, labels)


def _by_fitting(
    analysis: Analysis, zone: Zone, pool_of: PoolOf, others: Sequence[Judged], own: Remedy | None
) -> Remedy | None:
    """One set of inputs is tried, since picking among many would be tuning on these labels."""
    judged = analysis.judged
    if judged.judge.is_fitted or analysis.attempts[zone] or analysis.barred:
        return None
    made = [each for each in others if each.judge.is_fitted]
    rivals = sorted((e for e in others if not is_derived(e.judge)), key=_merit, reverse=True)
    inputs = [judged, *rivals][:MAX_CROSS_CERTIFIED]
    if made:
        fitted = max(made, key=lambda each: each.judge.id)
    elif rivals and not obstacle_to_fit(inputs):
        fitted = as_if_fitted(inputs)
    else:
        return None
    # One that ranks no better would only be another roll of the dice.
    if obstacle_to(fitted) or _merit(fitted) <= _merit(judged):
        return None
    if not _has_signal(combined := analyse(fitted, analysis.limits)):
        return None
    share = combined.sides[zone].share(combined.widest(zone))
    forecast = pool_of if made else lambda each: like_the_sample(pool_of(judged), each)
    at_once = Remedy(Way.COMBINE, analysis.limits.on(zone), share, 1)
    found = at_once if share else _by_labelling(combined, zone, forecast)
    if found is None or not found.share:
        return None
    if own and found.labels and _worth(found) < _WORTH_CHANGING * _worth(own):
        return None
    chosen = [fitted] if made else inputs
    way = Way.USE_FITTED if made else Way.COMBINE
    return replace(found, way=way, judges=tuple(each.judge for each in chosen))


def _worth(remedy: Remedy) -> float:
    return remedy.expected_share / (_LABELS_A_STEP + remedy.labels)


def _plan(analysis: Analysis, zone: Zone, pool: pd.DataFrame) -> ConfirmationPlan | NoPlan:
    """At the usual size, or as near it as the pool and the limit allow."""
    usual = usual_size(analysis.judged, zone, analysis.limits)
    plan = plan_draw(analysis.judged, pool, zone, analysis.limits, usual)
    if not isinstance(plan, NoPlan) or not plan.count:
        return plan
    size = {Hindrance.POOL_TOO_SMALL: plan.count, Hindrance.TOO_FEW_LABELS: 4 * plan.count}
    if plan.cause not in size or size[plan.cause] > MAX_SIZE:
        return plan
    resized = plan_draw(analysis.judged, pool, zone, analysis.limits, size[plan.cause])
    return plan if isinstance(resized, NoPlan) else resized


def _has_signal(analysis: Analysis) -> bool:
    items = analysis.items.dropna(subset="pass_value")
    if analysis.criterion.kind is Kind.PAIRWISE:
        return (proportion(~items[Zone.ACCEPT], **sampling(items)).low or 0) > 0.5
    # Where people passed or failed nearly everything, there is nothing to rank.
    if items[[Zone.ACCEPT, Zone.REJECT]].mean().min() < analysis.limits.max_error / 3:
        return True
    return (auroc(items["pass_value"], ~items[Zone.ACCEPT], **sampling(items)).low or 0) > 0.5


def _merit(judged: Judged) -> float:
    items = judged.items[~judged.items["held_out"]]
    if judged.criterion.kind is Kind.PAIRWISE:
        return float(items["judge_label"].eq(items["human_label"]).mean())
    area = pass_ranking(items)
    return (area.value or 0) if area else 0
