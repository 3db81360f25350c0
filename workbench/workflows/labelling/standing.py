"""Where each item of the sample stands with the people who label it."""

import pandas as pd

from workbench.domain.rubric import Criterion
from workbench.domain.study import Study
from workbench.store import labels, samples
from workbench.workflows.access import Transaction
from workbench.workflows.consensus import consensus


def sample_labels(transaction: Transaction, criterion_id: int) -> pd.DataFrame:
    """The current labels on one criterion version, without those on items outside the sample."""
    found = labels.label_frame(transaction.session, criterion_id)
    outside = samples.labelled_outside_sample(transaction.session, criterion_id)
    return found[~found["item_id"].isin(outside)]


def standing(found: pd.DataFrame, criterion: Criterion, study: Study) -> pd.DataFrame:
    """A row of flags for each item that anyone has responded to, indexed by `item_id`.

    `complete`: enough people have responded, or it has a final label.
    `has_consensus`: there is an answer to hold a judge to.
    `disputed`: people are split, or enough of them could not tell and nobody could.
    `outcome_agreed`: whatever they differ on, it is not whether the item passes.
    `to_settle`: disputed, and not yet seen by a lead.
    """
    responses = (~found["final"]).groupby(found["item_id"]).sum()
    agreed = consensus(found, criterion).reindex(responses.index)
    seen_by_lead = responses.index.isin(found.loc[found["final"], "item_id"])
    enough = responses >= study.annotators_per_item
    disputed = agreed["label"].isna() & (agreed["votes"].notna() | enough)
    return pd.DataFrame(
        {
            "complete": enough | seen_by_lead,
            "has_consensus": agreed["label"].notna(),
            "disputed": disputed,
            "outcome_agreed": agreed["passed"].notna(),
            "to_settle": disputed & ~seen_by_lead,
        }
    )
