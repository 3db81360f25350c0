"""The items on which a judge can be held to the consensus."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.analysis.consensus import codes
from workbench.analysis.evidence import Judged, Rows, Sampling, narrowed, sampling
from workbench.analysis.remembering import remembered
from workbench.domain.estimate import Estimate
from workbench.stats.design import Ints
from workbench.stats.proportion import proportion
from workbench.stats.ranks import auroc

PASS_FAIL = ("pass", "fail")
_RANKED = ("pass_value", "human_passed")


@dataclass(frozen=True, eq=False)
class Matched:
    """Items with both a consensus and the judge's answer, each as a position in `labels`."""

    labels: tuple[str, ...]
    among: pd.DataFrame
    rows: Ints
    """Their positions `among` the judge's items."""
    human: Ints
    judge: Ints
    design: Sampling

    @property
    def n(self) -> int:
        return len(self.rows)

    @property
    def ids(self) -> pd.Index:
        return self.among.index[self.rows]

    @property
    def agrees(self) -> NDArray[np.bool_]:
        return self.human == self.judge

    def column(self, name: str) -> NDArray[Any]:
        return self.among[name].to_numpy()[self.rows]

    def where(self, keep: Rows) -> "Matched":
        own = self.rows[keep], self.human[keep], self.judge[keep]
        return Matched(self.labels, self.among, *own, narrowed(self.design, keep))

    def accuracy_where(self, keep: NDArray[np.bool_], if_empty: str) -> Estimate:
        return proportion(self.agrees[keep], **narrowed(self.design, keep), if_empty=if_empty)


@remembered
def match(judged: Judged, on_passing: bool, /) -> Matched:
    """Match on the exact label or, with `on_passing`, on pass or fail alone."""
    items, criterion = judged.items, judged.criterion
    human, judge = (
        np.asarray((~items[f"{side}_passed"]).to_numpy(np.intp, na_value=-1), np.intp)
        if on_passing
        else codes(items[f"{side}_label"], criterion)
        for side in ("human", "judge")
    )
    rows = np.flatnonzero((human >= 0) & (judge >= 0))
    labels = PASS_FAIL if on_passing else criterion.labels
    return Matched(labels, items, rows, human[rows], judge[rows], sampling(items, rows))


@remembered
def only_passes_or_fails(judged: Judged) -> bool:
    """Whether the judge says what passes without naming a label, as P(pass) on a scale does."""
    items = judged.items
    return bool(items["judge_label"].isna().all() and items["judge_passed"].notna().any())


def items_in_cell(judged: Judged, on_passing: bool, human: int, judge: int) -> list[int]:
    matched = match(judged, on_passing)
    return matched.ids[(matched.human == human) & (matched.judge == judge)].tolist()


def pass_ranking(items: pd.DataFrame, among: NDArray[np.bool_] | bool = True) -> Estimate | None:
    """AUROC on those rows of `Judged.items` that have a pass value and a settled outcome."""
    values, passed = (items[name].to_numpy(float, na_value=np.nan) for name in _RANKED)
    rows = among & ~np.isnan(values) & ~np.isnan(passed)
    return auroc(values[rows], passed[rows], **sampling(items, rows)) if rows.any() else None
