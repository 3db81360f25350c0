"""Whether a judge is as good as a second person."""

from dataclasses import dataclass
from statistics import fmean

import numpy as np

from workbench.analysis.consensus import codes
from workbench.analysis.evidence import Judged, narrowed, sampling
from workbench.analysis.people import tie_breakers, voters, votes_of
from workbench.domain.estimate import Estimate
from workbench.stats.alt_test import DEFAULT_EPSILON, Contest, contests
from workbench.stats.design import Ints
from workbench.stats.kappa import kappa

_PASSING_RATE = 0.5
_RECOMMENDED_PEOPLE = 3


@dataclass(frozen=True, slots=True)
class Rival:
    """The judge against one person."""

    name: str
    n: int
    advantage: float
    p_value: float
    won: bool
    kappa: Estimate
    """Between the judge and this person."""


@dataclass(frozen=True, slots=True)
class AltTest:
    winning_rate: float
    advantage: float
    epsilon: float
    passed: bool
    uninformative: bool
    """Whether the control passes too: a judge that always gives people's commonest label."""
    indicative: bool
    """Whether there were under three people, or one of them mostly broke ties."""
    control_winning_rate: float
    annotators: list[Rival]
    left_out: list[str]
    """People with too few items that someone else and the judge also answered."""
    control_label: str
    tie_breakers: list[str]


def alt_test(judged: Judged, epsilon: float = DEFAULT_EPSILON) -> AltTest | None:
    """None unless two people have each enough items, shared with another and with the judge."""
    criterion, votes = judged.criterion, votes_of(judged.evidence)
    classes = len(criterion.labels)
    person, names = voters(judged.evidence)
    row, label = votes["row"].to_numpy(), votes["code"].to_numpy()

    def against(judge: Ints) -> list[Contest]:
        levels = criterion.levels or None
        return contests(row, person, label, judge, classes, levels=levels, epsilon=epsilon)

    answers = codes(judged.items["judge_label"], criterion)
    results = against(answers)
    if len(results) < 2:
        return None
    commonest = int(np.bincount(label).argmax())
    control_rate = fmean(c.won for c in against(np.where(answers < 0, -1, commonest)))
    rivals, tie_breaking, design = [], tie_breakers(judged.evidence), sampling(votes)
    for contest in results:
        own = (person == contest.annotator) & (answers[row] >= 0)
        with_judge = kappa(label[own], answers[row[own]], classes, **narrowed(design, own))
        name = names[contest.annotator]
        rivals.append(
            Rival(name, contest.n, contest.advantage, contest.p_value, contest.won, with_judge)
        )
    rate = fmean(rival.won for rival in rivals)
    easy = [rival.name for rival in rivals if rival.name in tie_breaking]
    return AltTest(
        winning_rate=rate,
        advantage=fmean(rival.advantage for rival in rivals),
        epsilon=epsilon,
        passed=rate >= _PASSING_RATE,
        uninformative=control_rate >= _PASSING_RATE,
        indicative=bool(easy) or len(rivals) < _RECOMMENDED_PEOPLE,
        control_winning_rate=control_rate,
        annotators=rivals,
        left_out=sorted(set(names) - {rival.name for rival in rivals}),
        control_label=criterion.labels[commonest],
        tie_breakers=easy,
    )
