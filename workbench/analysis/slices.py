"""Where a judge does worst: its agreement for each value of a column."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from workbench.analysis.evidence import Judged
from workbench.analysis.matched import Matched, match, only_passes_or_fails
from workbench.analysis.remembering import remembered
from workbench.analysis.stability import both_orders, order_figures
from workbench.domain.estimate import Estimate, Undefined
from workbench.stats.design import Ints
from workbench.stats.kappa import kappa
from workbench.stats.proportion import proportion

MAX_SLICES = 30
FEW_VALUES = 12
EMPTY, OTHERS = "(empty)", "(rarer values)"
_RANGES = 5
_MAX_UNASKED_COLUMNS = 4


@dataclass(frozen=True, slots=True)
class Slice:
    value: str
    n: int
    accuracy: Estimate
    kappa: Estimate
    caught: Estimate | None
    """Of the outputs that people failed."""
    position_consistency: Estimate | None
    single_order_accuracy: Estimate | None


def few_valued(columns: pd.DataFrame) -> list[str]:
    """The columns that are worth slicing by without being asked."""
    return [name for name in columns.columns if 2 <= _names(columns[name]).nunique() <= FEW_VALUES]


def slice_names(column: pd.Series) -> pd.Series:
    """The slice of each item, by item id. An item with a list is in a slice for each entry.

    Many different numbers become ranges, and other values past the commonest few are pooled.
    """
    names = _names(column)
    places, distinct = pd.factorize(names)
    numbers = pd.to_numeric(pd.Series(distinct), errors="coerce").take(places).set_axis(names.index)
    if np.isfinite(numbers).eq(names != EMPTY).all() and numbers.nunique() > FEW_VALUES:
        ranges = numbers.groupby(
            pd.qcut(numbers, _RANGES, labels=False, duplicates="drop").to_numpy()
        )
        low, high = (ranges.transform(end).map("{:,.10g}".format) for end in ("min", "max"))
        names = (low + " to " + high).where(low != high, low).where(numbers.notna(), EMPTY)
    counts = names.value_counts()
    if len(counts) > MAX_SLICES:
        names = names.where(names.isin(counts.index[: MAX_SLICES - 1]), OTHERS)
    if names.index.is_unique:
        return names
    return names[~pd.MultiIndex.from_arrays([names.index, names]).duplicated()]


def slices(judged: Judged, names: pd.Series) -> list[Slice]:
    """Worst first, leaving out held-out items. `names` comes from `slice_names`."""
    matched = _open(match(judged, only_passes_or_fails(judged)))
    passing = _open(match(judged, True)) if judged.criterion.passing else None
    pairs = both_orders(judged)
    found = []
    rows = judged.items.index.get_indexer(names.index)
    for value, places in _places_by_name(names).items():
        inside, own = np.zeros(len(judged.items), dtype=bool), rows[places]
        inside[own[own >= 0]] = True
        part = matched.where(np.flatnonzero(inside[matched.rows]))
        if not part.n:
            continue
        design, caught, orders = part.design, None, None
        if passing:
            failed = inside[passing.rows] & (passing.human == 1)
            caught = passing.accuracy_where(failed, Undefined.NONE_FAILED)
        if pairs is not None:
            orders = order_figures(pairs[pairs.index.isin(part.ids)])
        found.append(
            Slice(
                value=value,
                n=part.n,
                accuracy=proportion(part.agrees, **design),
                kappa=kappa(part.human, part.judge, len(part.labels), **design),
                caught=caught,
                position_consistency=orders.position_consistency if orders else None,
                single_order_accuracy=orders.single_order_accuracy if orders else None,
            )
        )
    return sorted(found, key=lambda part: (part.accuracy.value, -part.n))


def within_slice(judged: Judged, names: pd.Series, value: str) -> Judged:
    """The evidence on one slice alone, without held-out items."""
    is_open = ~judged.items["held_out"]
    return judged.only(judged.items.index[is_open].intersection(names.index[names == value]))


def mistakes_in_slice(judged: Judged, names: pd.Series, value: str) -> list[int]:
    matched = _open(match(judged, only_passes_or_fails(judged)))
    inside = matched.ids.isin(names.index[names == value])
    return matched.ids[inside & ~matched.agrees].tolist()


@remembered
def _places_by_name(names: pd.Series) -> dict[str, Ints]:
    codes, values = pd.factorize(names.array, sort=True)
    return {str(value): np.flatnonzero(codes == code) for code, value in enumerate(values)}


@remembered
def _open(matched: Matched) -> Matched:
    return matched.where(~matched.column("held_out"))


def _names(column: pd.Series) -> pd.Series:
    if pd.api.types.infer_dtype(column) != "string":
        return column.explode().map(_name).astype("str")
    places, texts = pd.factorize(column)
    return pd.Series(
        pd.array([*map(_name, texts), EMPTY], "str").take(places), column.index, name=column.name
    )


def _name(value: Any) -> str:
    if isinstance(value, str):
        return value.strip() or EMPTY
    if isinstance(value, dict | list | bool):
        return json.dumps(value, ensure_ascii=False)
    return EMPTY if pd.isna(value) else str(value)


def slicings_of(metadata: pd.DataFrame, wanted: Sequence[str] = ()) -> dict[str, pd.Series]:
    """The `slice_names` of the wanted columns, or else of a few that have few values."""
    columns = wanted or few_valued(metadata)[:_MAX_UNASKED_COLUMNS]
    return {name: slice_names(metadata[name]) for name in columns}
