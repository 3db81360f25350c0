"""What a judge's numbers are worth: as probabilities, and as a ranking."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.analysis.evidence import Judged, Sampling, narrowed, sampling
from workbench.analysis.remembering import remembered
from workbench.domain.answer import Basis
from workbench.domain.estimate import Estimate, Undefined
from workbench.domain.rubric import Kind
from workbench.stats.calibration import Brier, Step, brier, reliability_curve
from workbench.stats.design import Floats, Ints
from workbench.stats.proportion import proportion
from workbench.stats.ranks import auroc, rank_correlation

DEFAULT_EDGES = (0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.0)
_SIGNIFICANT = 0.05


@dataclass(frozen=True, slots=True)
class Band:
    """Closed below, and the last band above too. For a pair, "passed" means people chose A."""

    low: float
    high: float
    n: int
    passed: int
    share: Estimate
    mean_probability: float | None


@dataclass(frozen=True, slots=True)
class Calibration:
    basis: Basis
    n: int
    left_out: int
    """Labelled items that are disputed, or that lack the judge's number."""
    auroc: Estimate | None
    rank_correlation: Estimate | None
    """With people's level, on a scale."""
    brier: Brier | None
    """Only a probability has one."""
    curve: list[Step]

    @property
    def is_miscalibrated(self) -> bool:
        return self.brier is not None and self.brier.p_value <= _SIGNIFICANT


class _Forecasts(NamedTuple):
    """The judge's value and people's outcome: pass or fail, or for a pair A or B."""

    ids: pd.Index
    values: Floats
    outcomes: NDArray[np.bool_]
    design: Sampling


def bands(judged: Judged, edges: Sequence[float] = DEFAULT_EDGES) -> list[Band] | None:
    """None unless the judge gives probabilities, and the criterion has an outcome to predict."""
    if judged.basis is not Basis.PROBABILITY or not has_outcome(judged):
        return None
    rows = _forecasts(judged)
    place = _band_of(rows, edges)
    return [_band(low, high, rows, place == at) for at, (low, high) in enumerate(pairwise(edges))]


def items_in_band(judged: Judged, edges: Sequence[float], band: int) -> list[int]:
    """The judge's most surprising mistakes come first."""
    rows = _forecasts(judged)
    surprise = pd.Series(abs(rows.values - rows.outcomes), rows.ids)[_band_of(rows, edges) == band]
    return surprise.sort_values(ascending=False, kind="stable").index.tolist()


def calibration(judged: Judged) -> Calibration | None:
    """None for a judge that gives only labels, or while there is nothing to hold it to."""
    if judged.basis is None or judged.basis is Basis.LABEL:
        return None
    rows, correlation = _forecasts(judged), _rank_correlation(judged)
    n = len(rows.ids) or (correlation.n if correlation else 0)
    if not n:
        return None
    forecasts, design = (rows.values, rows.outcomes), rows.design
    area = auroc(*forecasts, **design) if len(rows.ids) else None
    error = brier(*forecasts, **design) if area and judged.basis is Basis.PROBABILITY else None
    return Calibration(
        basis=judged.basis,
        n=n,
        left_out=int(judged.items["labelled"].sum()) - n,
        auroc=area,
        rank_correlation=correlation,
        brier=error,
        curve=reliability_curve(*forecasts, weights=design["weights"]),
    )


def has_outcome(judged: Judged) -> bool:
    return bool(judged.criterion.passing) or judged.criterion.kind is Kind.PAIRWISE


@remembered
def _forecasts(judged: Judged) -> _Forecasts:
    items = judged.items
    if judged.criterion.kind is Kind.PAIRWISE:
        value, outcome = items["probability"], items["human_label"].map({"a": 1, "b": 0})
    else:
        value, outcome = items["pass_value"], items["human_passed"]
    values: Floats = value.to_numpy(float)
    outcomes = outcome.to_numpy(float, na_value=np.nan)
    rows = ~np.isnan(values) & ~np.isnan(outcomes)
    return _Forecasts(items.index[rows], values[rows], outcomes[rows] == 1, sampling(items, rows))


def _band_of(rows: _Forecasts, edges: Sequence[float]) -> Ints:
    return np.searchsorted(edges[1:-1], rows.values, side="right")


def _band(low: float, high: float, rows: _Forecasts, inside: NDArray[np.bool_]) -> Band:
    values, outcomes = rows.values[inside], rows.outcomes[inside]
    design = narrowed(rows.design, inside)
    share = proportion(outcomes, if_empty=Undefined.EMPTY_BAND, **design)
    mean = float(np.average(values, weights=design["weights"])) if len(values) else None
    return Band(low, high, len(values), int(outcomes.sum()), share, mean)


def _rank_correlation(judged: Judged) -> Estimate | None:
    if judged.criterion.kind is not Kind.SCALE:
        return None
    rows = judged.items.dropna(subset=["human_label", "pass_value"])
    return rank_correlation(rows["human_label"].astype(int), rows["pass_value"], **sampling(rows))


def worst_band(judged: Judged) -> Band | None:
    """The band whose interval is furthest from what the judge expected, if any misses it."""
    gaps = {
        max((band.share.low or 0) - said, said - (band.share.high or 0)): band
        for band in bands(judged) or []
        if (said := band.mean_probability) is not None
    }
    return gaps[max(gaps)] if max(gaps) > 0 else None
