"""What people said about a confirmation draw's items, kept apart from the sample's evidence."""

from dataclasses import dataclass

import pandas as pd

from workbench.analysis.consensus import consensus
from workbench.domain.confirmation import Confirmation, ConfirmationPlan
from workbench.domain.label import CORRECTION
from workbench.domain.policy import Zone
from workbench.domain.rubric import Criterion, Kind


@dataclass(frozen=True, eq=False)
class Drawn:
    confirmation: Confirmation
    origin: str | None
    """It holds for each version of its judge that has this origin. None if the judge is gone."""
    items: pd.DataFrame
    """By `item_id`: `external_id`, `value`, `weight`, `winner` and `group`. `begun` has a response,
    and `closed` waits for no more. `wrong` is any that people have not found right, and
    `unsettled` is one of those that a lead has yet to rule on."""
    seats: int
    """The responses that close an item."""
    is_outdated: bool
    """Its items, or the verdicts that it was drawn by, are gone."""

    @property
    def plan(self) -> ConfirmationPlan:
        return self.confirmation.plan


def gather_drawn(
    confirmation: Confirmation,
    origin: str | None,
    items: pd.DataFrame,
    labels: pd.DataFrame,
    criterion: Criterion,
    seats: int,
) -> Drawn:
    """Join a draw's items with current labels. An excluded item is one that nobody could answer."""
    plan, labels = confirmation.plan, labels[labels["item_id"].isin(items.index)]
    responses = labels[~labels["final"]]
    # As in the sample, nobody waits on people who are not there.
    seats = min(seats, max(plan.annotators, responses["annotator"].nunique()))
    given = responses["item_id"].value_counts().reindex(items.index, fill_value=0)
    ruled_on = items["excluded"] | items.index.isin(labels.loc[labels["final"], "item_id"])
    answer, right = _borne_out(items, labels, criterion, plan.zone)
    # A top-up can bring a drawn item to the Improve page, where only mistakes get a second look.
    if (is_corrected := labels["source"].eq(CORRECTION)).any():
        right &= _borne_out(items, labels[~is_corrected], criterion, plan.zone)[1]
    closed = ruled_on | (given >= seats)
    joined = items.assign(
        closed=closed,
        begun=closed | (given > 0),
        wrong=~right,
        unsettled=closed & answer.isna() & ~ruled_on,
    )
    is_outdated = confirmation.ending is None and (len(items) < plan.size or origin is None)
    return Drawn(confirmation, origin, joined, seats, is_outdated)


def _borne_out(
    items: pd.DataFrame, labels: pd.DataFrame, criterion: Criterion, zone: Zone
) -> tuple[pd.Series, pd.Series]:
    """People's answer on each item, and whether it is the judge's."""
    agreed = consensus(labels, criterion).reindex(items.index)
    if criterion.kind is Kind.PAIRWISE:
        answer, right = agreed["label"], agreed["label"].eq(items["winner"])
    else:
        answer, right = agreed["passed"], agreed["passed"].eq(zone is Zone.ACCEPT)
    return answer, right.fillna(False).astype(bool)


def in_zone(plan: ConfirmationPlan, values: pd.Series) -> pd.Series:
    return plan.sign * values >= plan.sign * plan.threshold


def is_right(label: str | None, winner: str | None, zone: Zone, criterion: Criterion) -> bool:
    """Whether one person's answer bears the judge out."""
    if label is None or criterion.kind is Kind.PAIRWISE:
        return label is not None and label == winner
    return (label in criterion.passing) == (zone is Zone.ACCEPT)


def sample_labels(
    labels: pd.DataFrame, sample: pd.Index, drawn: pd.Index, size_then: int
) -> pd.DataFrame:
    """The labels that the sample's figures may use.

    A top-up takes a drawn item with the same chance as any other, or it would not be uniform.
    Such items come already labelled, and all from one zone, so they are let in only at the pace
    at which the rest of the top-up is labelled. `size_then` is the sample's before any draw.
    """
    shared, others = drawn[drawn.isin(sample)], sample.difference(drawn)
    added = len(others) - size_then
    waiting = (~others.isin(labels["item_id"])).sum()
    pace = 1 - min(waiting / max(added, 1), 1)
    kept_out = drawn.difference(shared[: round(pace * len(shared))])
    return labels[~labels["item_id"].isin(kept_out)]
