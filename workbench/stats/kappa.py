"""Cohen's kappa. Labels are given as positions in the criterion's declared labels."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from workbench.domain.estimate import Estimate
from workbench.stats.design import Design, Floats, Ints, seeded

NO_ITEMS = "No item has an answer from both."
ONE_ANSWER = "Every answer was the same, so agreement cannot be told from chance."
ONE_CONSTANT = "One side gave the same answer every time, which makes kappa 0."


def confusion(human: ArrayLike, judge: ArrayLike, classes: int) -> Ints:
    """Counts of items, with a row for each human label and a column for each judge label."""
    return np.bincount(_cells(human, judge, classes), minlength=classes**2).reshape(classes, -1)


def kappa(
    human: ArrayLike,
    judge: ArrayLike,
    classes: int,
    *,
    levels: Sequence[float] | None = None,
    weights: ArrayLike | None = None,
    groups: ArrayLike | None = None,
) -> Estimate:
    """Agreement beyond chance, with an interval from Dirichlet draws of the table.

    Undefined without items, and when both sides give one and the same answer throughout.

    Args:
        human: Each item's label, from 0 to `classes` - 1.
        judge: The judge's labels, or a second person's.
        classes: How many labels are declared, used or not.
        levels: A scale's declared levels, for kappa with quadratic weights.
        weights: 1 / sampling probability.
        groups: An integer shared by the items of one prompt.
    """
    cells = _cells(human, judge, classes)
    n = len(cells)
    if not n:
        return Estimate.undefined(0, NO_ITEMS)
    design = Design.of(n, weights, groups)
    table = np.bincount(cells, design.weights, classes**2).astype(float)
    distance = _distance(classes, levels)
    value = float(_kappa(table[:, None], distance)[0])
    if np.isnan(value):
        return Estimate.undefined(n, ONE_ANSWER)
    square = table.reshape(classes, classes)
    constant = 1 in (np.count_nonzero(square.sum(axis=0)), np.count_nonzero(square.sum(axis=1)))
    tables = design.draw_totals(cells, classes**2, seeded()) + design.draw_prior(classes**2)
    draws = _kappa(tables, distance)
    return design.estimate(0.0, draws, ONE_CONSTANT) if constant else design.estimate(value, draws)


def kappa_difference(
    human: ArrayLike,
    first: ArrayLike,
    second: ArrayLike,
    classes: int,
    *,
    weights: ArrayLike | None = None,
    groups: ArrayLike | None = None,
) -> Estimate:
    """One judge's kappa less another's on the same items. Each draw reweights both alike."""
    triples = _cells(_cells(human, first, classes), second, classes)
    n = len(triples)
    if not n:
        return Estimate.undefined(0, NO_ITEMS)
    design, rng = Design.of(n, weights, groups), seeded()
    seen, cells = np.unique(triples, return_inverse=True)
    totals = np.column_stack(
        [np.bincount(cells, design.weights), design.draw_totals(cells, len(seen), rng)]
    )
    by_human, *by_judge = np.unravel_index(seen, (classes,) * 3)
    kappas = []
    for table, judge in enumerate(by_judge):
        tables = np.zeros((classes**2, totals.shape[1]))
        np.add.at(tables, _cells(by_human, judge, classes), totals)
        tables[:, 1:] += design.draw_prior(classes**2, table)
        kappas.append(_kappa(tables, _distance(classes, None)))
    difference = kappas[0] - kappas[1]
    if np.isnan(difference[0]):
        return Estimate.undefined(n, ONE_ANSWER)
    return design.estimate(float(difference[0]), difference[1:])


def _cells(rows: ArrayLike, columns: ArrayLike, classes: int) -> Ints:
    return np.asarray(rows, dtype=np.intp) * classes + np.asarray(columns, dtype=np.intp)


def _distance(classes: int, levels: Sequence[float] | None) -> Floats:
    if levels is None:
        return 1 - np.eye(classes)
    return np.subtract.outer(levels, levels).astype(float) ** 2


def _kappa(tables: Floats, distance: Floats) -> Floats:
    """Kappa of each column of flattened tables; NaN where chance agreement is perfect."""
    square = tables.reshape(*distance.shape, -1)
    rows, columns = square.sum(axis=1), square.sum(axis=0)
    observed = distance.ravel() @ tables * rows.sum(axis=0)
    by_chance = (rows * (distance @ columns)).sum(axis=0)
    with np.errstate(invalid="ignore", divide="ignore"):
        return 1 - observed / by_chance
