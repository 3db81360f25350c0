"""Whether a judge favours one kind of output beyond what people do."""

import numpy as np
import pandas as pd

from workbench.analysis.bias.finding import (
    Finding,
    Preference,
    Unchecked,
    Unit,
    direction,
    strongest,
)
from workbench.analysis.evidence import Judged, sampling
from workbench.analysis.ratings import has_order, human_ratings, judge_ratings, label_ratings
from workbench.domain.estimate import Estimate
from workbench.domain.rubric import Kind
from workbench.stats.design import Floats, Ints, distinct_rows
from workbench.stats.effects import contrast


def preference_bias(judged: Judged, marked: pd.Series, bands: pd.Series | int = 0) -> Finding:
    """Compare two kinds of output among the outputs that people rated the same.

    That alone would blame a judge for seeing a real difference in quality that people's labels
    record noisily. So a bias is found only if its plain gap also exceeds theirs.

    Args:
        judged: The evidence.
        marked: By item id, whether the output (for a pair, output A) is of the first kind.
            Items that are of neither kind are absent.
        bands: By item id, a whole number: only outputs that share it are compared. For a pair
            it is output A's, and its negative is output B's.
    """
    if not has_order(judged.criterion):
        return Finding.unchecked(Unchecked.NO_PASS_MARK)
    rows, (judge, human, kind, band), unit = _outputs(judged, marked, bands)
    design, labelled = sampling(judged.items, rows), int(np.count_nonzero(np.bincount(rows)))
    _, alike = distinct_rows(np.column_stack([human, band]))
    like_for_like = contrast(judge, kind, strata=alike, **design)
    if like_for_like.value is None:
        return Finding.unchecked(Unchecked.TOO_FEW_ALIKE, labelled)
    low, high = max(like_for_like.low or 0, -1), min(like_for_like.high or 0, 1)
    effect = Estimate(like_for_like.value, low, high, labelled)
    excess = contrast(judge - human, kind, strata=band, **design)
    people = contrast(human, kind, strata=band, **design)
    way = direction(effect)
    found = bool(way) and direction(excess) == way
    leaning = way or (1 if like_for_like.value >= 0 else -1)
    strength = leaning * (judge - human) * (2 * kind - 1)
    examples = strongest(judged.items, rows, strength * (strength > 0.2))
    return Finding(effect, found, Preference(unit, people.value or 0, excess), examples)


def _outputs(
    judged: Judged, marked: pd.Series, bands: pd.Series | int
) -> tuple[Ints, Floats, Unit]:
    """For each output that both sides rated, its item's row and its figures; and their unit.

    The figures are the judge's rating, people's, whether it is marked, and its band.
    """
    said, unit = _said(judged)
    index = judged.items.index
    columns = said, human_ratings(judged.evidence), marked.astype(float), pd.Series(bands, index)
    figures = np.array([each.reindex(index).to_numpy(float, na_value=np.nan) for each in columns])
    rows = np.flatnonzero(~np.isnan(figures).any(axis=0))
    figures = figures[:, rows]
    if unit == "picks":
        figures = np.hstack([figures, np.vstack([1 - figures[:3], -figures[3]])])
        figures[1], rows = figures[1].round(9), np.tile(rows, 2)
    elif unit == "scores":
        figures[:2] = [pd.Series(each).rank(pct=True) for each in figures[:2]]
    return rows, figures, unit


def _said(judged: Judged) -> tuple[pd.Series, Unit]:
    items, criterion = judged.items, judged.criterion
    if criterion.kind is Kind.PAIRWISE:
        return label_ratings(items["judge_label"], criterion), "picks"
    if criterion.kind is Kind.SCALE and items["judge_label"].count():
        return judge_ratings(judged), "rates"
    if items["judge_passed"].count():
        return items["judge_passed"], "passes"
    return items["score"], "scores"
