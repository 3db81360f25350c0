"""Agreement on the order of the outputs for each prompt, which is all that GRPO learns from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from workbench.stats.design import Floats, Ints


@dataclass(frozen=True)
class GroupScores:
    """One entry for each group, and NaN where people rated all its outputs the same."""

    concordance: Floats
    """Over the pairs that people do not tie: 1 for their order, ½ for a tie, 0 for the reverse."""
    best: Floats
    """The chance that the grader's top output, ties broken at random, is one of people's best."""
    best_by_chance: Floats


def score_groups(human: ArrayLike, grader: ArrayLike, groups: Ints, count: int) -> GroupScores:
    """`groups` are numbered below `count`, and neither rating is ever missing."""
    order = np.argsort(groups, kind="stable")
    human, grader, groups = np.asarray(human)[order], np.asarray(grader)[order], groups[order]
    pairs, credit = np.zeros(count), np.zeros(count)
    # Sorted by group, every pair is some item and the one `apart` places after it.
    first, apart = np.arange(len(groups)), 0
    while len(first):
        apart += 1
        first = first[first + apart < len(groups)]
        first = first[groups[first] == groups[first + apart]]
        wanted = np.sign(human[first] - human[first + apart])
        given = np.sign(grader[first] - grader[first + apart])
        np.add.at(pairs, groups[first], np.abs(wanted))
        np.add.at(credit, groups[first], (np.abs(wanted) + wanted * given) / 2)

    def ratio(top: Floats, bottom: Floats) -> Floats:
        return np.divide(top, bottom, out=np.full(count, np.nan), where=pairs > 0)

    def total(values: ArrayLike) -> Floats:
        return np.bincount(groups, values, count).astype(float)

    human_best, grader_best = _is_highest(human, groups, count), _is_highest(grader, groups, count)
    return GroupScores(
        concordance=ratio(credit, pairs),
        best=ratio(total(human_best * grader_best), total(grader_best)),
        best_by_chance=ratio(total(human_best), total(np.ones(len(groups)))),
    )


def advantages(rewards: ArrayLike) -> Floats:
    """One group's rewards less their mean, over their standard deviation. NaN stays NaN."""
    rewards = np.asarray(rewards, dtype=float)
    given = rewards[~np.isnan(rewards)]
    if not len(given) or np.ptp(given) == 0:
        return np.where(np.isnan(rewards), np.nan, 0.0)
    return (rewards - given.mean()) / given.std()


def _is_highest(values: Floats, groups: Ints, count: int) -> Floats:
    highest = np.full(count, -np.inf)
    np.maximum.at(highest, groups, values)
    return (values == highest[groups]).astype(float)
