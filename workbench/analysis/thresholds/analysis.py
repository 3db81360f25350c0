"""All that does not depend on where the lead puts the thresholds. It needs no database."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cached_property

import numpy as np
import pandas as pd

from workbench.analysis.evidence import NO_VERDICT, Evidence, Judged
from workbench.analysis.fitting.prompts import prompt_marks
from workbench.analysis.remembering import remembered
from workbench.analysis.thresholds.confirmation import Attempt, attempts_on
from workbench.analysis.thresholds.drawn_side import DrawnSide, deciding_side
from workbench.analysis.thresholds.refutation import Refutation
from workbench.analysis.thresholds.sides import SampleTest, SideEvidence, weigh_side
from workbench.domain.answer import Basis
from workbench.domain.fit import MAX_CROSS_CERTIFIED, Fit, fit_in
from workbench.domain.judge import JudgeVersion
from workbench.domain.policy import Limits, Zone
from workbench.domain.rubric import Criterion, Kind
from workbench.domain.sample import PILOT_BELOW
from workbench.domain.verdict import Status
from workbench.stats.thresholds.pair import best_pair


class Lacking(StrEnum):
    """Why there can be no thresholds yet."""

    PASS_MARK = auto()
    VERDICTS = auto()
    LABELS = auto()


class Bar(StrEnum):
    """Why a sample can certify nothing, whatever it shows."""

    HAND_PICKED = auto()
    UNKNOWN_WEIGHTS = auto()
    MANY_INPUTS = auto()
    """A judge was fitted on more inputs than cross-fitting can vouch for, on these very items."""
    BREACH = auto()
    """Audits have shown that one side's traffic is not like the sample, or its pool."""


@dataclass(frozen=True, slots=True)
class History:
    """What the study knows that the evidence does not show."""

    annotators_per_item: int = 1
    versions_tried: int = 1
    """This judge's versions that were made while the certifying items were open to the lead."""
    seals_opened: int = 0
    saved_before: int = 0
    refutations: Mapping[Zone, Refutation] = field(default_factory=dict)
    """The sides on which audits broke a certificate of this judge version."""
    breaches: int = 0
    """Those that any version of this judge has had on the criterion."""


@dataclass(frozen=True, eq=False)
class Analysis:
    judged: Judged
    basis: Basis
    limits: Limits
    history: History
    items: pd.DataFrame
    """The labelled items that count, with `disputed` and a column for each side, true where
    that side would be wrong."""
    sides: dict[Zone, SideEvidence]
    """Each from the sample, or from the draw that decides it. A pairwise criterion has only the
    accept side."""
    sampled: dict[Zone, SideEvidence]
    """Each from the sample, whatever decides it."""
    attempts: dict[Zone, list[Attempt]]
    """The confirmation draws that could decide each side."""
    hopeful: dict[Zone, SideEvidence]
    """The sample's sides, were every dispute settled the judge's way. Empty without disputes."""
    barred: Bar | None
    held_out: bool
    sample: int
    """The items that count once they are labelled."""
    unfinished: int

    @property
    def criterion(self) -> Criterion:
        return self.judged.criterion

    @property
    def judge(self) -> JudgeVersion:
        return self.judged.judge

    @cached_property
    def unjudged(self) -> int:
        """The labelled items that the judge has not been asked about."""
        unasked = self.judged.items.index[self.judged.has_status(NO_VERDICT)]
        return int(self.items.index.isin(unasked).sum())

    @property
    def uncertified(self) -> list[Zone]:
        return [zone for zone in self.sides if self.widest(zone) is None]

    def draw_on(self, zone: Zone) -> Attempt | None:
        """The confirmation draw that decides this side."""
        side = self.sides.get(zone)
        return side.attempt if isinstance(side, DrawnSide) else None

    def bar_on(self, zone: Zone) -> Bar | None:
        if zone in self.history.refutations:
            return Bar.BREACH
        return None if self.draw_on(zone) else self.barred

    def settling_may_certify(self, zone: Zone) -> bool:
        hopeful = self.hopeful.get(zone)
        return zone in self.uncertified and hopeful is not None and hopeful.best is not None

    def widest(self, zone: Zone) -> float | None:
        """The certified threshold that decides the most on this side, whatever the other does."""
        return self.sides[zone].best if zone in self.sides and not self.bar_on(zone) else None

    def recommended(self, zone: Zone) -> float | None:
        return self._pair[zone is Zone.REJECT]

    @cached_property
    def _pair(self) -> tuple[float | None, float | None]:
        """An overlap is reviewed, so with the widest, a looser limit would add to the work."""
        accept, reject = self.widest(Zone.ACCEPT), self.widest(Zone.REJECT)
        if accept is None or reject is None or accept > reject:
            return accept, reject
        return best_pair(self.sides[Zone.ACCEPT].certificate, self.sides[Zone.REJECT].certificate)


def obstacle_to(judged: Judged) -> Lacking | None:
    criterion, items = judged.criterion, certifying_part(judged)
    if criterion.kind is not Kind.PAIRWISE and not criterion.passing:
        return Lacking.PASS_MARK
    if judged.basis is None:
        return Lacking.VERDICTS
    values = items["pass_value"].to_numpy(float)[items["labelled"].to_numpy()]
    return Lacking.LABELS if np.isnan(values).all() else None


def analyse(judged: Judged, limits: Limits, history: History | None = None) -> Analysis:
    """Certify both sides, on the held-out items alone if there are any. Ask `obstacle_to` first."""
    criterion, basis, history = judged.criterion, judged.basis, history or History()
    assert basis is not None
    part, fit = certifying_part(judged), fit_in(judged.judge.definition, criterion.name)
    barred, ties = _barred(judged.evidence, part, fit), fit.ties if fit else []
    items = with_errors(part[part["labelled"]], criterion)
    tests = {
        zone: _sample_test(judged, zone) for zone in (Zone.ACCEPT, Zone.REJECT) if zone in items
    }

    def weigh(counts_against: pd.Series | bool) -> dict[Zone, SideEvidence]:
        return {
            zone: weigh_side(
                zone, items, items[zone] & counts_against, criterion, basis, limits, ties, test
            )
            for zone, test in tests.items()
        }

    sampled = weigh(True)
    # A draw's items were never in a fit, but they come from the same pool as the sample's.
    may_draw = barred in (None, Bar.MANY_INPUTS)
    attempts = {zone: attempts_on(judged, zone) if may_draw else [] for zone in sampled}
    sides = {
        zone: deciding_side(side, attempts[zone], limits, 0 if barred else side.share(side.best))
        for zone, side in sampled.items()
    }
    hopeful = weigh(~items["disputed"]) if items["disputed"].any() and not barred else {}
    return Analysis(
        judged=judged,
        basis=basis,
        limits=limits,
        history=history,
        items=items,
        sides=sides,
        sampled=sampled,
        attempts=attempts,
        hopeful={
            zone: side
            for zone, side in hopeful.items()
            if sides[zone] is sampled[zone] and zone not in history.refutations
        },
        barred=barred,
        held_out=bool(part["held_out"].any()),
        sample=len(part),
        unfinished=int(
            part.index.isin(_unfinished(judged.evidence, history.annotators_per_item)).sum()
        ),
    )


def _sample_test(judged: Judged, zone: Zone) -> SampleTest:
    was_followed = any(plan.sample < PILOT_BELOW for plan in judged.tried_on(zone))
    if judged.evidence.began_as_pilot and was_followed:
        return SampleTest.SPENT
    return SampleTest.PILOT if judged.evidence.is_pilot else SampleTest.WHOLE


def _barred(evidence: Evidence, part: pd.DataFrame, fit: Fit | None) -> Bar | None:
    if evidence.hand_picked:
        return Bar.HAND_PICKED
    if evidence.unknown_weights:
        return Bar.UNKNOWN_WEIGHTS
    if fit is None or len(fit.features) <= MAX_CROSS_CERTIFIED:
        return None
    is_unseen = evidence.held_out and fit.fold_with(prompt_marks(part)) is None
    return None if is_unseen else Bar.MANY_INPUTS


@remembered
def certifying_part(judged: Judged) -> pd.DataFrame:
    items = judged.items
    held_out = items["held_out"].to_numpy()
    return items[(held_out | (not held_out.any())) & ~judged.has_status(Status.EXAMPLE)]


def with_errors(items: pd.DataFrame, criterion: Criterion) -> pd.DataFrame:
    """A disputed item is an error on both sides."""
    columns = {name: items[name].to_numpy() for name in ("pass_value", "weight", "cluster")}
    if criterion.kind is Kind.PAIRWISE:
        human = items["human_label"]
        wrong = human != items["judge_label"]
        columns |= {"disputed": human.isna().to_numpy(), "accept": wrong.to_numpy()}
    else:
        passed = items["human_passed"].to_numpy(float, na_value=np.nan)
        columns |= {"disputed": np.isnan(passed), "accept": passed != 1, "reject": passed != 0}
    return pd.DataFrame(columns, items.index)


@remembered
def _unfinished(evidence: Evidence, annotators_per_item: int, /) -> pd.Index:
    """A person who could not tell has finished with the item, and nobody waits on absent people."""
    items, responses = evidence.items, evidence.labels[~evidence.labels["final"]]
    wanted = max(1, min(annotators_per_item, responses["annotator"].nunique()))
    given = responses["item_id"].value_counts().reindex(items.index, fill_value=0)
    return items.index[(given < wanted) & ~items["adjudicated"]]
