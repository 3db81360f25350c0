"""Where the labelled items end up under a pair of thresholds."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.analysis.evidence import clusters, narrowed, sampling
from workbench.analysis.thresholds.confirmation import Attempt
from workbench.domain.estimate import Estimate, Undefined
from workbench.domain.policy import Zone
from workbench.stats.proportion import proportion, wilson

Members = dict[Zone, NDArray[np.bool_]]


@dataclass(frozen=True, slots=True)
class ZoneFigures:
    """The labelled items that end in a zone, once any overlap has gone to review."""

    n: int
    share: Estimate
    errors: int | None
    """None in the review zone, where people decide."""
    error_rate: Estimate | None
    disputed: int


def zone_members(values: pd.Series, accept: float | None, reject: float | None) -> Members:
    """`Policy.zone` for many pass values at once."""
    above = values.to_numpy() >= (math.inf if accept is None else accept)
    below = values.to_numpy() <= (-math.inf if reject is None else reject)
    return {Zone.ACCEPT: above & ~below, Zone.REVIEW: above == below, Zone.REJECT: below & ~above}


def zone_figures(items: pd.DataFrame, members: Members) -> dict[Zone, ZoneFigures]:
    """`items` are those of an analysis."""
    design, is_disputed = sampling(items), items["disputed"].to_numpy()

    def figures(zone: Zone, inside: NDArray[np.bool_]) -> ZoneFigures:
        n, disputed = int(inside.sum()), int(is_disputed[inside].sum())
        share = proportion(inside, **design)
        if zone not in items:
            return ZoneFigures(n, share, None, None, disputed)
        wrong = items[zone].to_numpy(bool)[inside]
        rate = proportion(wrong, **narrowed(design, inside), if_empty=Undefined.EMPTY_ZONE)
        return ZoneFigures(n, share, int(wrong.sum()), rate, disputed)

    return {zone: figures(zone, inside) for zone, inside in members.items()}


def confirmed_figures(attempt: Attempt, cut: float) -> ZoneFigures:
    """The errors are among the drawn items, and the share is of the whole pool."""
    plan, items = attempt.plan, attempt.drawn.items
    inside = items[plan.sign * items["value"] >= plan.sign * cut]
    share = plan.shares[plan.cuts.index(cut)]
    rate = proportion(inside["wrong"], weights=inside["weight"], groups=clusters(inside["group"]))
    return ZoneFigures(
        len(inside),
        Estimate(share, *wilson(share, plan.pool), plan.pool),
        int(inside["wrong"].sum()),
        rate,
        int(inside["unsettled"].sum()),
    )


def with_the_rest(zones: dict[Zone, ZoneFigures]) -> dict[Zone, ZoneFigures]:
    """Make the share reviewed what the two sides leave, where they were measured apart."""
    decided = [zones[zone].share for zone in (Zone.ACCEPT, Zone.REJECT) if zones[zone].n]
    left = (
        max(0.0, 1 - sum(getattr(share, end) for share in decided))
        for end in ("value", "high", "low")
    )
    review = replace(zones[Zone.REVIEW].share, value=next(left), low=next(left), high=next(left))
    return zones | {Zone.REVIEW: replace(zones[Zone.REVIEW], share=review)}
