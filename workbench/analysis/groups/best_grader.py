"""Several graders side by side, on how they order the outputs for each prompt."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from workbench.analysis.groups.grades import Grades
from workbench.analysis.groups.ranking import Ranking
from workbench.domain.estimate import Estimate, Undefined
from workbench.stats.effects import mean_difference


@dataclass(frozen=True, slots=True)
class GraderStanding:
    judge: str
    ranking: Ranking
    concordance_difference: Estimate | None
    """This grader less the first, on the groups that both ordered."""

    @property
    def is_clearly_behind(self) -> bool:
        gap = self.concordance_difference
        return gap is not None and gap.high is not None and gap.high < 0


@dataclass(frozen=True, slots=True)
class BestGrader:
    criteria: list[str]
    standings: list[GraderStanding]
    """Those that beat chance come first, and among equals those that skip few groups."""
    left_out: list[str]
    """Graders of other criteria, which are held to another order."""
    unranked: dict[str, tuple[int, int]]
    """Graders that ordered no group as people could, each with its scored outputs and all."""


def best_grader(graders: Mapping[str, Grades]) -> BestGrader | None:
    """None unless two graders of the same criteria can be held to people's order."""
    ranked = {name: g for name, g in graders.items() if g.reward.concordance.value is not None}
    rubrics = Counter(tuple(grades.human.columns) for grades in ranked.values())
    if max(rubrics.values(), default=0) < 2:
        return None
    criteria = max(rubrics, key=lambda each: (rubrics[each], len(each)))
    names = [name for name, grades in ranked.items() if tuple(grades.human.columns) == criteria]
    names.sort(key=lambda name: _merit(ranked[name].reward), reverse=True)
    first = ranked[names[0]]
    standings = [
        GraderStanding(name, ranked[name].reward, _gap(ranked[name], first) if place else None)
        for place, name in enumerate(names)
    ]
    left_out = [name for name in ranked if name not in names]
    others = {name: g.outputs["reward"] for name, g in graders.items() if name not in ranked}
    unranked = {name: (int(reward.count()), len(reward)) for name, reward in others.items()}
    return BestGrader(list(criteria), standings, left_out, unranked)


def _merit(ranking: Ranking) -> tuple[bool, bool, float]:
    return ranking.beats_chance, not ranking.skips_many_groups, ranking.concordance.value or 0


def _gap(own: Grades, other: Grades) -> Estimate:
    gaps = own.groups["concordance"] - other.groups["concordance"].reindex(own.groups.index)
    both = gaps.notna().to_numpy()
    if not both.any():
        return Estimate.undefined(0, Undefined.NO_SHARED_GROUP)
    return mean_difference(gaps.to_numpy()[both], weights=own.groups["weight"].to_numpy()[both])
