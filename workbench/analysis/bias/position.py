"""Whether a judge leans toward the output that it is shown first."""

from workbench.analysis.bias.finding import Finding, PositionLean, Unchecked, direction, strongest
from workbench.analysis.evidence import Judged, sampling
from workbench.analysis.ratings import label_ratings
from workbench.analysis.stability import both_orders, order_agreement
from workbench.stats.effects import mean_difference, mean_share


def position_bias(judged: Judged) -> Finding:
    """The effect is the share of verdicts for the first output less the share for the second."""
    pairs, order = both_orders(judged), order_agreement(judged)
    if pairs is None or order is None or pairs.empty:
        return Finding.unchecked(Unchecked.ONE_ORDER)
    lean = label_ratings(pairs["ab"], judged.criterion) - label_ratings(
        pairs["ba"], judged.criterion
    )
    effect = mean_difference(lean, **sampling(pairs))
    grounds = PositionLean(
        first_wins=mean_share((1 + lean) / 2, **sampling(pairs)),
        consistency=order.position_consistency,
        toward_first=int((lean > 0).sum()),
        toward_second=int((lean < 0).sum()),
        left_out=judged.verdicts["item_id"].nunique() - len(lean),
    )
    way = direction(effect)
    rows, strength = judged.items.index.get_indexer(lean.index), way * lean if way else lean.abs()
    examples = strongest(judged.items, rows, strength.to_numpy(float))
    return Finding(effect, bool(way), grounds, examples)
