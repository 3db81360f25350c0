"""Planning a confirmation draw from the labels so far, and making it. It needs no database."""

import math
from dataclasses import dataclass
from decimal import ROUND_FLOOR, Context, Decimal
from enum import StrEnum, auto

import numpy as np
import pandas as pd
from scipy.special import logit

from workbench.analysis.drawn import in_zone
from workbench.analysis.evidence import Judged
from workbench.analysis.thresholds.analysis import analyse, obstacle_to, with_errors
from workbench.analysis.thresholds.confirmation import attempts_on
from workbench.analysis.thresholds.risk import LEAST_LEVEL, level_left
from workbench.analysis.thresholds.sides import lowest_tested
from workbench.domain.answer import Basis
from workbench.domain.confirmation import ConfirmationPlan
from workbench.domain.policy import Limits, Zone
from workbench.domain.rubric import Kind
from workbench.stats.design import Floats
from workbench.stats.sampling import draw_by_weight
from workbench.stats.thresholds.aiming import Aim, Candidates, aims, plausible_curves
from workbench.stats.thresholds.curve import Curve, error_curve
from workbench.stats.thresholds.sequence import at_cuts, risk_taken

_POOL_DEFAULTS = {"weight": 1.0, "is_judged": True, "is_fresh": True, "chance_left": 1.0}
FEW_UNJUDGED = 0.05
_LEAST_CHANCE = 0.01
_MOST_UNREACHABLE = 0.01
# A zone that had to be widened to hold the draw must promise this much of the better one's share.
_WIDENED = 0.8
_CLIP, _FARTHEST = 1e-4, 4


class Hindrance(StrEnum):
    """Why no draw can be planned."""

    NO_SUCH_SIDE = auto()
    NO_PILOT = auto()
    HAND_PICKED = auto()
    UNKNOWN_WEIGHTS = auto()
    UNDER_WAY = auto()
    """`count` is the number of the draw that is still being labelled."""
    RISK_SPENT = auto()
    NO_POOL = auto()
    POOL_NOT_JUDGED = auto()
    """`count` items lack a verdict."""
    POOL_TOO_SMALL = auto()
    """`count` items could be drawn."""
    STRATUM_USED_UP = auto()
    TOO_FEW_LABELS = auto()
    """Even a flawless zone would need `count`."""
    HOPELESS = auto()


@dataclass(frozen=True, slots=True)
class NoPlan:
    cause: Hindrance
    count: int = 0
    recorded: tuple[str, ...] = ()
    """Where the pool is not judged, the judges whose verdicts can only be imported."""


def plan_draw(
    judged: Judged, pool: pd.DataFrame, zone: Zone, limits: Limits, size: int, seed: int = 0
) -> ConfirmationPlan | NoPlan:
    """The draw of `size` items that is expected to certify the most.

    Args:
        judged: The pilot is its labelled items.
        pool: Every item of the study, with its `pass_value`. Other columns are optional: its own
            `weight`; its `cluster`; `is_judged`, false where the judge was never asked;
            `is_fresh`, false where its prompt was sampled, drawn or labelled; and `chance_left`,
            the chance that it had of escaping earlier draws.
        zone: The side to certify.
        limits: Those of the certificate.
        size: The items to label.
        seed: Only stored. The plan does not depend on it.
    """
    pool, basis, max_error = _complete(pool), judged.basis, limits.on(zone)
    if found := _hindrance(judged, pool, zone):
        return found
    level = level_left(judged, zone, limits)
    if found := _too_little(size, max_error, level):
        return found
    assert basis is not None
    sign = 1 if zone is Zone.ACCEPT else -1
    pool = pool.assign(value=sign * pool["pass_value"])
    whole = error_curve(pool["value"], np.zeros(len(pool)), weights=pool["weight"])
    aim = _best_aim(judged, pool, whole, zone, size, max_error, level)
    if isinstance(aim, NoPlan):
        return aim
    inside = pool[pool["value"] >= aim.cuts[-1]]
    if pool["chance_left"].between(0, 1, "neither").any() and (
        np.average(inside["chance_left"] <= 0, weights=inside["weight"]) > _MOST_UNREACHABLE
    ):
        return NoPlan(Hindrance.STRATUM_USED_UP)
    votes = judged.items.loc[judged.items["labelled"], "votes"]
    return ConfirmationPlan(
        criterion=judged.criterion.name,
        criterion_fingerprint=judged.criterion.fingerprint,
        judge=judged.judge.name,
        version=judged.judge.version,
        basis=basis,
        zone=zone,
        cuts=tuple(sign * rounded_down(cut, whole) + 0.0 for cut in aim.cuts.tolist()),
        size=size,
        seed=seed,
        max_error=max_error,
        confidence=limits.confidence,
        level=level,
        risk=risk_taken(aim.available, size, max_error=max_error, level=level),
        shares=tuple(at_cuts(whole, aim.cuts).share.tolist()),
        pool=len(pool),
        available=int(aim.available[-1]),
        sample=len(judged.items),
        annotators=max(1, int(votes.median())),
        expected_share=aim.expected_share,
        chance=aim.chance,
    )


def draw_items(plan: ConfirmationPlan, pool: pd.DataFrame, number: int) -> pd.DataFrame:
    """The rows of the pool that the study's draw of this number takes, each with its `weight`.

    An item's chance follows the outputs that it stands for, so the drawn ones weigh the same
    unless some had to be taken for certain.
    """
    pool = _complete(pool)
    zone = pool[pool["is_fresh"] & in_zone(plan, pool["pass_value"])]
    stands_for = _stands_for(zone)
    taken, chances = draw_by_weight(
        stands_for, plan.size, np.random.default_rng([plan.seed, number])
    )
    weights = stands_for[taken] / chances
    return zone.iloc[taken].assign(weight=np.round(weights / weights.max(), 9))


def sample_share(judged: Judged, zone: Zone, limits: Limits) -> float:
    """What the sample certifies on a side that no draw decides, which a draw would give up."""
    if obstacle_to(judged) or (analysis := analyse(judged, limits)).draw_on(zone):
        return 0.0
    return analysis.sides[zone].share(analysis.widest(zone)) if zone in analysis.sides else 0.0


def rounded_down(threshold: float, curve: Curve) -> float:
    """In few digits, yet with the same items at or above it."""
    shorter = (float(Context(n, ROUND_FLOOR).plus(Decimal(str(threshold)))) for n in range(4, 18))
    return next(each for each in shorter if curve.position(each) == curve.position(threshold))


def _complete(pool: pd.DataFrame) -> pd.DataFrame:
    defaults = _POOL_DEFAULTS | {"cluster": np.arange(len(pool))}
    return pool.assign(**{name: value for name, value in defaults.items() if name not in pool})


def _stands_for(fresh: pd.DataFrame) -> Floats:
    return (fresh["weight"] / fresh["chance_left"]).to_numpy()


def _hindrance(judged: Judged, pool: pd.DataFrame, zone: Zone) -> NoPlan | None:
    items, fresh = judged.items, pool[pool["is_fresh"]]
    is_pairwise = judged.criterion.kind is Kind.PAIRWISE
    has_pilot = items.loc[items["labelled"], "pass_value"].notna().any()
    under_way = next((a.number for a in attempts_on(judged, zone) if a.is_under_way), 0)
    # In a random part of the pool, each item counts as several.
    counts = fresh.get("counts_as", pd.Series(1, fresh.index))
    unjudged = round(counts[~fresh["is_judged"]].sum())
    found = (
        (is_pairwise and zone is Zone.REJECT, NoPlan(Hindrance.NO_SUCH_SIDE)),
        (judged.evidence.hand_picked, NoPlan(Hindrance.HAND_PICKED)),
        (pool["weight"].isna().any(), NoPlan(Hindrance.UNKNOWN_WEIGHTS)),
        (not has_pilot, NoPlan(Hindrance.NO_PILOT)),
        (under_way, NoPlan(Hindrance.UNDER_WAY, under_way)),
        (len(pool) <= len(items) and fresh.empty, NoPlan(Hindrance.NO_POOL)),
        (unjudged > FEW_UNJUDGED * counts.sum(), NoPlan(Hindrance.POOL_NOT_JUDGED, unjudged)),
    )
    return next((why for applies, why in found if applies), None)


def _too_little(size: int, max_error: float, level: float) -> NoPlan | None:
    if level < LEAST_LEVEL:
        return NoPlan(Hindrance.RISK_SPENT)
    flawless = math.ceil(math.log(level) / math.log1p(-max_error))
    return NoPlan(Hindrance.TOO_FEW_LABELS, flawless) if size < flawless else None


def _best_aim(
    judged: Judged,
    pool: pd.DataFrame,
    whole: Curve,
    zone: Zone,
    size: int,
    max_error: float,
    level: float,
) -> Aim | NoPlan:
    assert judged.basis is not None
    sign = 1 if zone is Zone.ACCEPT else -1
    lowest = lowest_tested(zone, judged.criterion, judged.basis)
    fresh = pool[pool["is_fresh"] & (pool["value"] >= lowest)]
    if fresh.empty:
        return NoPlan(Hindrance.POOL_TOO_SMALL)
    pilot = with_errors(judged.items[judged.items["labelled"]], judged.criterion)
    # A tie says nothing of how often a winner is wrong.
    floor = lowest if judged.criterion.kind is Kind.PAIRWISE else -np.inf
    pilot = pilot[sign * pilot["pass_value"] >= floor]
    if pilot.empty:
        return NoPlan(Hindrance.NO_PILOT)

    def spread_out(items: pd.DataFrame) -> Floats:
        values = items["pass_value"].to_numpy()
        is_probability = judged.basis is Basis.PROBABILITY
        return sign * (logit(values.clip(_CLIP, 1 - _CLIP)) if is_probability else values)

    everyone = spread_out(pool[pool["value"] >= floor])

    def features(items: pd.DataFrame) -> Floats:
        spread = everyone.std() if np.ptp(everyone) else 1
        return ((spread_out(items) - everyone.mean()) / spread).clip(-_FARTHEST, _FARTHEST)

    curves = plausible_curves(
        features(pilot), pilot[zone].to_numpy(float), pilot["weight"].to_numpy()
    )
    candidates = Candidates(
        fresh["value"].to_numpy(), features(fresh), _stands_for(fresh), fresh["cluster"].to_numpy()
    )
    found = aims(curves, candidates, whole, size, max_error, level)
    found.sort(key=lambda aim: -aim.expected_share)
    best, full = found[0], next((aim for aim in found if aim.available[-1] >= size), None)
    if full is None:
        most = best.available[-1] if best.chance >= _LEAST_CHANCE else len(fresh)
        return NoPlan(Hindrance.POOL_TOO_SMALL, int(most))
    if best.chance < _LEAST_CHANCE:
        return NoPlan(Hindrance.HOPELESS)
    if full.expected_share < _WIDENED * best.expected_share:
        return NoPlan(Hindrance.POOL_TOO_SMALL, int(best.available[-1]))
    return full
