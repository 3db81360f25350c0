"""How well a grader orders the outputs for each prompt, on one rating."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.analysis.evidence import Evidence, Judged
from workbench.analysis.ratings import has_order, human_ratings, judge_ratings
from workbench.analysis.remembering import remembered
from workbench.domain.estimate import Estimate, Undefined
from workbench.domain.rubric import Kind
from workbench.stats.design import Floats, Ints
from workbench.stats.effects import mean_share
from workbench.stats.ranking import score_groups

_MUCH_SKIPPED = 0.1
_MUCH_TIED = 0.3


@dataclass(frozen=True, slots=True)
class Ranking:
    """Estimates count groups. A group is compared, skipped, unlabelled or tied by people."""

    concordance: Estimate
    best: Estimate
    """How often the grader's top output is one of people's best."""
    best_by_chance: float | None
    groups: int
    """Prompts with at least two outputs in the sample."""
    skipped: int
    """The grader scored fewer than two of their outputs."""
    unlabelled: int
    """Fewer than two of their scored outputs have a label."""
    people_tied: int
    grader_tied: int
    """All their scores are equal, so training learns nothing there. Any of them may be compared."""
    outputs: int
    unscored: int
    missed: int
    """Groups that the grader tied, and people did not."""

    @property
    def skips_many_groups(self) -> bool:
        return self.skipped >= _MUCH_SKIPPED * self.groups

    @property
    def skips_many_outputs(self) -> bool:
        return self.unscored >= _MUCH_SKIPPED * self.outputs

    @property
    def misses_many(self) -> bool:
        return self.missed > 0 and self.missed >= _MUCH_TIED * self.concordance.n

    @property
    def beats_chance(self) -> bool:
        return (self.concordance.low or 0) > 0.5

    @property
    def is_worse_than_chance(self) -> bool:
        return self.concordance.high is not None and self.concordance.high < 0.5


class Grouping(NamedTuple):
    """The items that share their prompt with another."""

    rows: Ints
    numbers: Ints
    """The place of each one's group among the `names`."""
    names: pd.Index
    weights: Floats


@remembered
def grouping(evidence: Evidence) -> Grouping:
    items = evidence.items
    rows = np.flatnonzero(items["cluster"].duplicated(keep=False))
    numbers, names = pd.factorize(items["group"].array.take(rows))
    return Grouping(rows, numbers, pd.Index(names, name="group"), items["weight"].to_numpy()[rows])


def can_rank(judged: Judged) -> bool:
    criterion, grouped = judged.criterion, len(grouping(judged.evidence).rows) > 0
    return grouped and criterion.kind is not Kind.PAIRWISE and has_order(criterion)


def rank_on_criterion(judged: Judged) -> Ranking | None:
    """None where the criterion has no order, or no prompt has two outputs."""
    if not can_rank(judged):
        return None
    return rank(judged.evidence, human_ratings(judged.evidence), judge_ratings(judged))[0]


def rank(
    evidence: Evidence, human: pd.Series, grader: pd.Series
) -> tuple[Ranking, dict[str, NDArray[Any]]]:
    """The summary, and columns with an entry for each group of the `grouping`."""
    (shared, numbers, names, weights), index = grouping(evidence), evidence.items.index
    people, given = (s.reindex(index).to_numpy(float)[shared] for s in (human, grader))
    groups = _each_group(numbers, len(names), weights, people, given)
    compared, scored = ~np.isnan(groups["concordance"]), groups["scored"] >= 2
    skipped, unlabelled = int((~scored).sum()), int((scored & (groups["rated"] < 2)).sum())

    def over_groups(column: str) -> Estimate:
        if not compared.any():
            return Estimate.undefined(0, Undefined.NO_ORDERED_GROUP)
        return mean_share(groups[column][compared], weights=groups["weight"][compared])

    ranking = Ranking(
        concordance=over_groups("concordance"),
        best=over_groups("best"),
        best_by_chance=over_groups("best_by_chance").value,
        groups=len(names),
        skipped=skipped,
        unlabelled=unlabelled,
        people_tied=len(names) - skipped - unlabelled - int(compared.sum()),
        grader_tied=int(groups["tied"].sum()),
        outputs=len(shared),
        unscored=int(np.isnan(given).sum()),
        missed=int(groups["tied"][compared].sum()),
    )
    return ranking, groups


def _each_group(
    group: Ints, count: int, weights: Floats, human: Floats, grader: Floats
) -> dict[str, NDArray[Any]]:
    is_scored = ~np.isnan(grader)
    is_rated = is_scored & ~np.isnan(human)
    outputs, scored, rated = (
        np.bincount(among, minlength=count) for among in (group, group[is_scored], group[is_rated])
    )
    lowest, highest = np.full((2, count), np.nan)
    np.fmin.at(lowest, group, grader)
    np.fmax.at(highest, group, grader)
    return {
        "outputs": outputs,
        "weight": np.bincount(group, weights, count) / outputs,
        "scored": scored,
        "rated": rated,
        "tied": (scored >= 2) & (lowest == highest),
        **vars(score_groups(human[is_rated], grader[is_rated], group[is_rated], count)),
    }
