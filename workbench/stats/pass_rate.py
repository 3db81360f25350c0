"""The share of outputs that people would pass, from a few labels and many verdicts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.domain.estimate import Estimate
from workbench.stats.design import DRAWS, Design, seeded
from workbench.stats.proportion import wilson


class Stratum(NamedTuple):
    outputs: int
    """How many of all the outputs fall in it, labelled or not."""
    passed: NDArray[np.bool_]
    """What people said of those that they labelled."""
    weights: ArrayLike | None = None
    groups: ArrayLike | None = None


def prediction_powered(
    human: ArrayLike,
    judge: ArrayLike,
    unlabelled: ArrayLike,
    *,
    groups: ArrayLike | None = None,
    unlabelled_groups: ArrayLike | None = None,
) -> Estimate:
    """PPI++ (Angelopoulos, Duchi and Zrnic, 2023), with a Wilson interval.

    Assumes that the labelled items are a uniform sample of the same traffic as the unlabelled.

    Args:
        human: Whether people passed each labelled item.
        judge: Whether the judge passed the same items.
        unlabelled: Whether the judge passed each of the others, of which there is at least one.
        groups: An integer shared by the labelled items of one prompt.
        unlabelled_groups: The same for the others.
    """
    human, judge, others = (np.asarray(each, dtype=float) for each in (human, judge, unlabelled))
    n = len(human)
    if not n:
        return Estimate.undefined(0, "No item has a consensus on passing.")
    pooled = np.concatenate([judge, others]).var(ddof=1)
    covariance = np.mean(human * judge) - human.mean() * judge.mean()
    trust = np.clip(covariance / ((1 + n / len(others)) * pooled), 0, 1) if pooled else 0.0
    rate = float(np.clip(human.mean() + trust * (others.mean() - judge.mean()), 0, 1))
    labelled, rest = Design.of(n, groups=groups), Design.of(len(others), groups=unlabelled_groups)
    residual = human - trust * judge
    variance = labelled.variance(residual - residual.mean())
    variance += trust**2 * rest.variance(others - others.mean())
    size = max(labelled.least_size(), human.var() / variance if variance else 0)
    return Estimate(rate, *wilson(rate, size), n)


def post_stratified(strata: Sequence[Stratum]) -> Estimate:
    """Each stratum's pass rate, mixed by its share of all outputs.

    Assumes that within a stratum the labelled outputs are a random sample with known weights.
    """
    strata = [stratum for stratum in strata if stratum.outputs]
    labels = [np.asarray(stratum.passed, dtype=float) for stratum in strata]
    n = sum(map(len, labels))
    if not strata or not all(map(len, labels)):
        return Estimate.undefined(n, "Some kind of verdict has no labelled output to go by.")
    designs = [Design.of(len(p), s.weights, s.groups) for p, s in zip(labels, strata, strict=True)]
    rates = np.array([np.mean(p * d.weights) for p, d in zip(labels, designs, strict=True)])
    rates, sizes = rates.clip(0, 1), np.array([design.least_size() for design in designs])
    outputs, rng = np.array([stratum.outputs for stratum in strata]), seeded()
    drawn_rates = rng.beta(rates * sizes + 0.5, (1 - rates) * sizes + 0.5, (DRAWS, len(strata)))
    draws = (rng.dirichlet(outputs + 0.5, DRAWS) * drawn_rates).sum(axis=1)
    return Design.of(n).estimate(float(np.average(rates, weights=outputs)), draws)
