"""Whether a judge agrees with itself: across repeats, and across the two orders of a pair."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.analysis.evidence import Judged, judge_answers, sampling
from workbench.analysis.remembering import remembered
from workbench.domain.estimate import Estimate, Undefined
from workbench.stats.proportion import proportion


@dataclass(frozen=True, slots=True)
class OrderAgreement:
    position_consistency: Estimate
    """The share of pairs with the same answer in both orders."""
    single_order_accuracy: Estimate
    """Accuracy in one order alone, averaged over the two."""


def order_agreement(judged: Judged) -> OrderAgreement | None:
    """None unless the judge was asked in both orders."""
    pairs = both_orders(judged)
    return None if pairs is None else order_figures(pairs)


@remembered
def both_orders(judged: Judged) -> pd.DataFrame | None:
    """The pairs answered in both orders, with the label given in each as `ab` and `ba`."""
    verdicts = judged.verdicts
    if not {"ab", "ba"} <= {*verdicts["order"].unique()}:
        return None
    by_order = {order: verdicts["order"].eq(order) for order in ("ab", "ba")}
    labels = {
        order: judge_answers(verdicts[rows], judged.criterion)[0]["judge_label"]
        for order, rows in by_order.items()
    }
    return judged.items.assign(**labels).dropna(subset=list(labels))


def order_figures(pairs: pd.DataFrame) -> OrderAgreement:
    ab, ba, human = (pairs[name].to_numpy(object) for name in ("ab", "ba", "human_label"))
    settled = pd.notna(human)
    right = np.mean([ab == human, ba == human], axis=0)[settled]
    return OrderAgreement(
        proportion(ab == ba, if_empty=Undefined.NONE_IN_BOTH_ORDERS, **sampling(pairs)),
        proportion(right, if_empty=Undefined.NO_SETTLED_PAIR, **sampling(pairs, settled)),
    )


def flip_rate(judged: Judged) -> Estimate | None:
    """The chance that two runs on one item give different answers. None without repeats."""
    verdicts = judged.verdicts
    if verdicts["item_id"].is_unique:
        return None
    repeated = verdicts[verdicts.duplicated(["item_id", "order"], keep=False)]
    if repeated.empty:
        return None
    each, _ = judge_answers(repeated.assign(item_id=np.arange(len(repeated))), judged.criterion)
    answer = each["judge_label"] if each["judge_label"].notna().any() else each["judge_passed"]
    same = repeated.assign(answer=answer.array).groupby(["item_id", "order", "answer"]).size()
    runs = same.groupby(["item_id", "order"]).sum()
    matching_pairs = (same * (same - 1)).groupby(["item_id", "order"]).sum()
    flips = (1 - matching_pairs / (runs * (runs - 1)))[runs > 1].groupby("item_id").mean()
    return proportion(
        flips,
        if_empty=Undefined.NO_REPEATS,
        **sampling(judged.items.loc[flips.index]),
    )
