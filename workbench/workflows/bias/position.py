"""Whether a judge leans toward the output that it is shown first."""

import pandas as pd

from workbench.domain.estimate import Estimate
from workbench.domain.phrases import counted, percent, with_interval
from workbench.stats.effects import mean_share
from workbench.workflows.bias.finding import Finding, direction, strongest
from workbench.workflows.evidence import Judged, judge_answers, sampling
from workbench.workflows.ratings import label_ratings


def position_bias(judged: Judged) -> Finding:
    """The effect is the share of verdicts for the first output less the share for the second."""
    for_a = pd.DataFrame({order: _votes_for_a(judged, order) for order in ("ab", "ba")}).dropna()
    if for_a.empty:
        return Finding.unchecked("The judge has answered no pair in both orders. Run it in both.")
    lean = for_a["ab"] - for_a["ba"]
    first_wins = mean_share((1 + lean) / 2, **sampling(judged.items.loc[lean.index]))
    value, low, high = (
        None if share is None else 2 * share - 1
        for share in (first_wins.value, first_wins.low, first_wins.high)
    )
    effect = Estimate(value, low, high, first_wins.n, first_wins.reason)
    way = direction(effect)
    verdict = {
        1: "The judge leans toward the output shown first",
        0: "The judge shows no clear lean toward either position",
        -1: "The judge leans toward the output shown second",
    }[way]
    detail = (
        f"Of {counted(len(lean), 'pair')} answered in both orders, swapping the outputs moved its "
        f"verdict toward the first on {(lean > 0).sum():,} and the second on {(lean < 0).sum():,}."
    )
    if left_out := judged.verdicts["item_id"].nunique() - len(lean):
        detail += f" Left out: {counted(left_out, 'pair')} without a verdict in each order."
    return Finding(
        effect,
        bool(way),
        f"{verdict}: the first wins {with_interval(first_wins, percent)} of the time.",
        detail,
        strongest(judged.items, way * lean if way else lean.abs()),
    )


def _votes_for_a(judged: Judged, order: str) -> pd.Series:
    verdicts = judged.verdicts
    answers, _ = judge_answers(verdicts[verdicts["order"] == order], judged.criterion)
    return label_ratings(answers["judge_label"], judged.criterion)
