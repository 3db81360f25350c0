"""Every finding about one judge on one criterion."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

from workbench.analysis.abstention import Abstention, abstention
from workbench.analysis.agreement import Agreement, agreement
from workbench.analysis.alt_test import AltTest, alt_test
from workbench.analysis.bias.checks import NO_LENGTHS, Bias, Lengths, check_bias
from workbench.analysis.calibration import DEFAULT_EDGES, Band, Calibration, bands, calibration
from workbench.analysis.caveats import Caveat, judge_caveats
from workbench.analysis.evidence import Judged
from workbench.analysis.fitting.gain import Gain, gain
from workbench.analysis.groups.ranking import Ranking, rank_on_criterion
from workbench.analysis.remembering import remembered
from workbench.analysis.slices import Slice, slices
from workbench.analysis.stability import OrderAgreement, flip_rate, order_agreement
from workbench.analysis.thresholds.analysis import History, analyse, obstacle_to
from workbench.analysis.thresholds.choice import Choice, choose, recommend
from workbench.analysis.thresholds.drawn_side import limits_in_view
from workbench.domain.estimate import Estimate
from workbench.domain.judge import JudgeVersion
from workbench.domain.policy import Limits, SavedPolicy
from workbench.domain.provenance import Provenance
from workbench.domain.rubric import Criterion
from workbench.domain.run import JudgeUsage


@dataclass(frozen=True, eq=False)
class JudgeReport:
    """Each finding is worked out when first asked for, so a page pays only for what it shows."""

    judged: Judged
    versions_tried: int = 1
    history: History = field(default_factory=History)
    saved: SavedPolicy | None = None
    provenance: Provenance = field(default_factory=Provenance)
    usage: JudgeUsage | None = None
    """None for verdicts recorded elsewhere."""
    edges: Sequence[float] = DEFAULT_EDGES
    slicings: Mapping[str, pd.Series] = field(default_factory=dict)
    """The result of `slice_names` for each column to slice by."""
    lengths: Lengths = field(default_factory=NO_LENGTHS.copy)
    inputs: Sequence[Judged] = ()
    """What a fitted judge learnt from."""

    @property
    def judge(self) -> JudgeVersion:
        return self.judged.judge

    @property
    def criterion(self) -> Criterion:
        return self.judged.criterion

    @cached_property
    def caveats(self) -> list[Caveat]:
        return judge_caveats(self.judged, self.versions_tried)

    @cached_property
    def agreement(self) -> Agreement:
        return agreement(self.judged)

    @cached_property
    def bands(self) -> list[Band] | None:
        return bands(self.judged, self.edges)

    @cached_property
    def calibration(self) -> Calibration | None:
        return calibration(self.judged)

    @cached_property
    def gain(self) -> Gain | None:
        return gain(self.judged, self.inputs)

    @cached_property
    def abstention(self) -> Abstention | None:
        return abstention(self.judged)

    @cached_property
    def alt_test(self) -> AltTest | None:
        return alt_test(self.judged)

    @cached_property
    def orders(self) -> OrderAgreement | None:
        return order_agreement(self.judged)

    @cached_property
    def flip_rate(self) -> Estimate | None:
        return flip_rate(self.judged)

    @cached_property
    def slices(self) -> dict[str, list[Slice]]:
        return {column: slices(self.judged, names) for column, names in self.slicings.items()}

    @cached_property
    def bias(self) -> Bias:
        return check_bias(self.judged, self.lengths, self.provenance)

    @cached_property
    def ranking(self) -> Ranking | None:
        return rank_on_criterion(self.judged)

    @cached_property
    def recommended(self) -> Choice | None:
        """The best certified thresholds, at the limits that the lead last worked to."""
        return self.recommended_at(limits_in_view(self.judged, self.saved))

    @cached_property
    def in_force(self) -> Choice | None:
        """What the saved policy decides, while it is for this version and wording."""
        if not (self.recommended and self.saved and self.saved.policy.decides) or self.saved.stale:
            return None
        policy = self.saved.policy
        chosen = choose(self.recommended.analysis, policy.accept.threshold, policy.reject.threshold)
        return replace(chosen, policy=policy)

    @remembered
    def recommended_at(self, limits: Limits, /) -> Choice | None:
        if obstacle_to(self.judged):
            return None
        return recommend(analyse(self.judged, limits, self.history))
