"""A grader's scores on every criterion, and the reward that they add up to."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from workbench.analysis.evidence import Evidence, Judged
from workbench.analysis.groups.ranking import Ranking, can_rank, grouping, rank
from workbench.analysis.ratings import human_ratings, judge_ratings, settled
from workbench.domain.judge import JudgeVersion


@dataclass(frozen=True, eq=False)
class Grades:
    judge: JudgeVersion
    human: pd.DataFrame
    """People's rating of each item, with a column for each criterion in the reward."""
    grader: pd.DataFrame
    outputs: pd.DataFrame
    """Every item of the sample, with people's reward in `human` and the grader's in `reward`."""
    reward: Ranking
    groups: pd.DataFrame
    """A row for each group, on the reward."""
    evidence: Evidence

    @cached_property
    def criteria(self) -> dict[str, Ranking]:
        if len(self.human.columns) == 1:
            return dict.fromkeys(self.human.columns, self.reward)
        return {
            n: rank(self.evidence, self.human[n], self.grader[n])[0] for n in self.human.columns
        }


def grade(on_each_criterion: Sequence[Judged]) -> Grades | None:
    """One judge version's reward: its mean rating over the criteria that people rated too.

    An output that lacks any of them has no reward. None where nothing can be ranked.
    """
    rankable = [judged for judged in on_each_criterion if can_rank(judged)]
    used = [judged for judged in rankable if judged.items["labelled"].any()] or rankable
    if not used:
        return None
    human = pd.DataFrame({j.criterion.name: human_ratings(j.evidence) for j in used})
    grader = pd.DataFrame({j.criterion.name: settled(judge_ratings(j)) for j in used})
    evidence = used[0].evidence
    outputs = evidence.items[["external_id", "group"]].assign(
        human=_mean(human), reward=_mean(grader)
    )
    reward, groups = rank(evidence, outputs["human"], outputs["reward"])
    names = grouping(evidence).names
    return Grades(
        used[0].judge, human, grader, outputs, reward, pd.DataFrame(groups, names), evidence
    )


def _mean(ratings: pd.DataFrame) -> pd.Series:
    return settled(ratings.mean(axis=1, skipna=False))
