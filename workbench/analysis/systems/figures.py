"""One system's figures, and the labels behind them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from workbench.analysis.evidence import NO_VERDICT
from workbench.analysis.systems.outputs import human, judged
from workbench.analysis.systems.sources import DrawProgress, Source
from workbench.domain.estimate import Estimate, Undefined
from workbench.domain.judge import JudgeVersion
from workbench.domain.rubric import Criterion
from workbench.domain.systems import Measure, measures_of
from workbench.stats.pass_rate import Outputs, corrected_mean, corrected_rate
from workbench.stats.proportion import proportion

_FEW_UNJUDGED = 0.05


@dataclass(frozen=True, eq=False)
class SystemsEvidence:
    criterion: Criterion
    judge: JudgeVersion
    outputs: pd.DataFrame
    """As `gather_outputs` gives them."""
    sample: Source
    draws: Sequence[DrawProgress] = ()
    hand_picked: bool = False
    versions_tried: int = 1
    being_confirmed: frozenset[int] = frozenset()

    @property
    def measures(self) -> list[Measure]:
        return measures_of(self.criterion)

    @cached_property
    def names(self) -> list[str]:
        """In the order in which they were imported."""
        first = self.outputs["import_id"].fillna(0).groupby(self.outputs["system"]).min()
        return first.sort_values(kind="stable").index.tolist()

    @cached_property
    def sources(self) -> list[Source]:
        """A draw counts once it has ended, so that nobody can stop at a lucky moment."""
        ended = [each.source() for each in self.draws if not each.is_waiting]
        return [] if self.hand_picked else [self.sample, *ended]

    def rows_of(self, system: str, against: str | None = None) -> pd.DataFrame:
        """`against` leaves out its pairs with any other system."""
        own = self.outputs[self.outputs["system"] == system]
        return own[own["opponent"].isna() | own["opponent"].eq(against)] if against else own

    def rivals_of(self, system: str) -> list[str]:
        """Those that it can be compared with: on a pairwise criterion, those that it has met."""
        met = set(self.rows_of(system)["opponent"].dropna())
        return [name for name in self.names if name != system and (name in met or not met)]

    def draws_for(self, *systems: str) -> list[DrawProgress]:
        return [each for each in self.draws if each.draw.outputs.keys() == set(systems)]


@dataclass(frozen=True, eq=False)
class Sampled:
    """One system's outputs, and the sample that speaks for them."""

    rows: pd.DataFrame
    source: Source

    @cached_property
    def taken(self) -> pd.DataFrame:
        return self.rows[self.source.takes(self.rows)]

    @property
    def unjudged(self) -> int:
        return int(self.rows["status"].eq(NO_VERDICT).sum())

    @property
    def is_judged(self) -> bool:
        """Otherwise the judged outputs may be unlike the rest, and people's labels stand alone."""
        return self.unjudged <= _FEW_UNJUDGED * len(self.rows)

    def labelled(self, measure: Measure) -> int:
        """In this sample or outside it."""
        return int(self.rows[human(measure)].notna().sum())

    def outputs(self, measure: Measure) -> Outputs:
        rows, chances = self.rows, self.source.chances.reindex(self.rows.index).to_numpy()
        return Outputs(
            np.where(np.isnan(chances), np.nan, rows[human(measure)]),
            np.where(self.is_judged, rows[judged(measure)], np.nan),
            rows["prompt"].to_numpy(),
            rows["weight"].to_numpy(),
            np.nan_to_num(chances, nan=1),
        )

    def by_the_judge(self, measure: Measure) -> Outputs:
        """With the verdicts in the place of labels."""
        rows = self.rows[self.rows[judged(measure)].notna()]
        said, nothing = rows[judged(measure)].to_numpy(), np.full(len(rows), np.nan)
        return Outputs(said, nothing, rows["prompt"].to_numpy(), rows["weight"].to_numpy())


@dataclass(frozen=True, slots=True)
class Figure:
    corrected: Estimate
    raw: Estimate
    """The judge's own, which holds whatever it gets wrong."""


@dataclass(frozen=True, eq=False)
class System:
    name: str
    sampled: Sampled
    figures: dict[Measure, Figure]


def describe_system(evidence: SystemsEvidence, name: str, sampled: Sampled) -> System:
    def figure(measure: Measure) -> Figure:
        outputs, said = sampled.outputs(measure), sampled.by_the_judge(measure)
        if measure.is_level:
            ends = measure.ends(evidence.criterion)
            return worded(evidence, corrected_mean(outputs, ends), corrected_mean(said, ends))
        raw = proportion(said.human, weights=said.weights, groups=said.prompts)
        return worded(evidence, corrected_rate(outputs), raw)

    figures = {measure: figure(measure) for measure in evidence.measures}
    return System(name, sampled, figures)


def worded(evidence: SystemsEvidence, corrected: Estimate, raw: Estimate) -> Figure:
    """With the true reason for each that is undefined."""
    if evidence.hand_picked:
        corrected = Estimate.undefined(0, Undefined.HAND_PICKED)
    if raw.value is None:
        raw = Estimate.undefined(raw.n, Undefined.FEW_VERDICTS)
    return Figure(corrected, raw)
