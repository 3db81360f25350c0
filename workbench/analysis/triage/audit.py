"""What people's labels say of triaged outputs: the real error, and the true pass rate."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.analysis.consensus import consensus
from workbench.analysis.evidence import clusters
from workbench.analysis.triage.batch import BatchEvidence
from workbench.analysis.triage.queue import FEWEST_IN_A_ZONE
from workbench.domain.estimate import Estimate
from workbench.domain.policy import Policy, Zone
from workbench.domain.rubric import Kind
from workbench.stats.pass_rate import Stratum, post_stratified
from workbench.stats.proportion import proportion

CELL = ["batch", "decision"]
"""Within one of these, every output had the same chance of being labelled."""
NO_OUTPUTS = pd.DataFrame(
    columns=["batch", "decision", "audits", "group", "queue_rank", "wrong", "human_passed"]
).assign(
    decided_at=pd.Series(dtype="datetime64[us, UTC]"),
    pass_value=pd.Series(dtype=float),
    **{name: pd.Series(dtype=bool) for name in ("is_seen", "is_answered", "saw_verdict")},
)


@dataclass(frozen=True)
class Audit:
    criterion: str
    zone: Zone
    promised: float
    certified: bool
    errors: int
    error: Estimate


@dataclass(frozen=True)
class PassRate:
    criterion: str
    estimate: Estimate | None
    """What people would pass. Only the batch's own labels can tell."""
    labels_lacking: int | None
    """How many more the estimate needs. None if the criterion is no longer asked."""
    judge_passed: int
    judge_answered: int
    """The outputs that the judge itself passed or failed. A bare score does neither."""


def errors_among(audits: pd.DataFrame) -> NDArray[np.bool_]:
    """For rows of `reviewed`. One that people have not settled is an error."""
    return audits["wrong"].astype("boolean").fillna(True).to_numpy(bool)


def reviewed(batch: BatchEvidence, criterion_id: int) -> pd.DataFrame:
    """The outputs that a criterion applies to, with what its policy and people said of each.

    `audits` is the side that an output was drawn to test, and `wrong` is missing until it has.
    One `is_seen` once anyone has responded, and `is_answered` unless they all could not tell.
    """
    criterion, decisions = batch.criteria[criterion_id], batch.decisions
    own = decisions["outcomes"].map(lambda outcomes: outcomes.get(criterion.name)).dropna()
    said = pd.DataFrame(own.tolist(), own.index, ["zone", "pass_value", "label", "passed", "span"])
    given = batch.labels_on(criterion_id)
    votes = given[~given["final"] & given["label"].notna()]
    people = consensus(given, criterion).reindex(own.index)
    decisions = decisions.loc[own.index]
    is_audit = decisions["queue_rank"].notna() & (decisions["zone"] == said["zone"])
    wrong = (
        people["label"].ne(said["label"]).astype("boolean").where(people["label"].notna())
        if criterion.kind is Kind.PAIRWISE
        else people["passed"] == (said["zone"] == Zone.REJECT)
    )
    return decisions[["batch", "group", "queue_rank"]].assign(
        decided_at=pd.to_datetime(decisions["decided_at"], utc=True),
        is_seen=own.index.isin(given["item_id"]),
        is_answered=people["votes"].notna(),
        saw_verdict=own.index.isin(votes.loc[votes["blind"].eq(False), "item_id"]),
        decision=decisions["zone"],
        pass_value=said["pass_value"].astype(float),
        zone=said["zone"],
        is_settled=said["span"].notna(),
        judge_passed=said["passed"].astype("boolean"),
        human_passed=people["passed"],
        audits=said["zone"].where(is_audit & (said["zone"] != Zone.REVIEW)),
        wrong=wrong,
    )


def audits(outputs: pd.DataFrame, policy: Policy) -> list[Audit]:
    """Each side's error, on the labelled outputs that it would have decided alone."""
    found = []
    for zone in (Zone.ACCEPT, Zone.REJECT):
        side = policy.side(zone)
        if side.threshold is None:
            continue
        seen = outputs[(outputs["audits"] == zone) & outputs["wrong"].notna()]
        wrong = seen["wrong"].astype(bool)
        error = proportion(wrong, groups=clusters(seen["group"]))
        found.append(
            Audit(policy.criterion, zone, side.max_error, side.certified, int(wrong.sum()), error)
        )
    return found


def random_part(outputs: pd.DataFrame) -> pd.Series:
    """Which labelled outputs are a random sample of their zone, whose size is in `zone_size`.

    Reviews made elsewhere may have been picked by eye. So they are the zone's queue up to its
    first gap, or all of the zone if it is wholly labelled.
    """
    is_whole = outputs.groupby(CELL)["is_seen"].transform("sum") == outputs["zone_size"]
    queue = outputs[outputs["queue_rank"].notna()].sort_values("queue_rank")
    before_gap = queue.groupby(CELL)["is_seen"].cummin().astype(bool)
    return is_whole | before_gap.reindex(outputs.index, fill_value=False)


def pass_rate(outputs: pd.DataFrame, criterion: str, is_asked: bool) -> PassRate:
    """Labels on other outputs would pull the figure toward their own rate, so none are used."""
    strata, sizes = [], outputs.groupby(CELL)["decision"].transform("size")
    is_usable = random_part(outputs.assign(zone_size=sizes)) & outputs["human_passed"].notna()
    for _, rows in outputs.groupby("decision"):
        seen = rows[is_usable[rows.index]]
        passed = seen["human_passed"].to_numpy(bool)
        strata.append(Stratum(len(rows), passed, groups=clusters(seen["group"])))
    lacking = sum(max(0, min(s.outputs, FEWEST_IN_A_ZONE) - len(s.passed)) for s in strata)
    estimate = None if lacking else post_stratified(strata)
    said = outputs["judge_passed"]
    # Outputs that were settled early are no random part, so the rest would give a false rate.
    said = said[:0] if said[outputs["is_settled"]].isna().any() else said
    return PassRate(
        criterion, estimate, lacking if is_asked else None, int(said.sum()), int(said.count())
    )
