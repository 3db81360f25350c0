"""The three bias checks on one judge and criterion."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from workbench.analysis.bias.finding import BiasCheck, Finding, Unchecked
from workbench.analysis.bias.position import position_bias
from workbench.analysis.bias.preference import preference_bias
from workbench.analysis.evidence import Judged
from workbench.domain.provenance import Provenance, model_key
from workbench.domain.rubric import Kind
from workbench.stats.design import Floats

Lengths = pd.DataFrame
"""By item id, the characters in a pair's outputs `a` and `b`, or in a lone output and 0."""


@dataclass(frozen=True, slots=True)
class Bias:
    findings: dict[BiasCheck, Finding]
    """Position is checked only on a pairwise criterion."""
    median_length: float | None
    """Outputs with more characters are the longer ones. None where pairs are compared."""
    own_outputs: int
    """How many of the `outputs` the judge's own model wrote."""
    outputs: int


def lengths_of(by_item: Mapping[Any, tuple[int, int]]) -> Lengths:
    return pd.DataFrame(list(by_item.values()), list(by_item), columns=["a", "b"], dtype=float)


NO_LENGTHS = lengths_of({})


def check_bias(judged: Judged, lengths: Lengths, provenance: Provenance) -> Bias:
    own, is_pairwise = _own_outputs(judged, provenance), judged.criterion.kind is Kind.PAIRWISE
    places = lengths.index.get_indexer(judged.items.index)
    sizes = lengths.take(places[(places >= 0) & judged.items["labelled"].to_numpy()])
    longer, median = _longer_outputs(sizes, is_pairwise)
    findings = {BiasCheck.POSITION: position_bias(judged)} if is_pairwise else {}
    findings[BiasCheck.VERBOSITY] = preference_bias(judged, longer)
    findings[BiasCheck.SELF_PREFERENCE] = _self_preference(judged, own, sizes)
    return Bias(findings, median, int((own == 1).sum()), own.size)


def systems_of(judged: Judged) -> list[str]:
    """The systems that wrote the sample's outputs."""
    named = judged.items[["system", "system_a", "system_b"]]
    return sorted({system for column in named for system in named[column].dropna().unique()})


def _longer_outputs(sizes: pd.DataFrame, is_pairwise: bool) -> tuple[pd.Series, float | None]:
    if is_pairwise:
        unequal = sizes[sizes["a"] != sizes["b"]]
        return unequal["a"] > unequal["b"], None
    length = sizes["a"]
    middle = length.median()
    # Where over half the outputs are of the greatest length, none is above the median.
    middle -= middle == length.max()
    return length > middle, middle


def _length_bands(sizes: pd.DataFrame, is_pairwise: bool) -> pd.Series:
    """Narrower as labels grow, so that what is left of a length bias stays within the noise."""
    length = np.log1p(sizes["a"]) - np.log1p(sizes["b"] * is_pairwise)
    return np.sign(length) * np.ceil(length.abs().rank(pct=True) * math.isqrt(len(sizes) // 4))


def _own_outputs(judged: Judged, provenance: Provenance) -> Floats:
    """For each output of each item: 1 if the judge's model wrote it, 0 if not, NaN if unknown."""
    judge = judged.judge
    recorded = [judge.model, *judged.verdicts["model"].dropna().unique()]
    names = [provenance.model] if provenance.model else [*filter(None, recorded), judge.name]
    models = {model_key(name) for name in names}
    columns = ["system_a", "system_b"] if judged.criterion.kind is Kind.PAIRWISE else ["system"]
    own = []
    for column in columns:
        places, systems = pd.factorize(judged.items[column].array)
        own.append(np.array([*(model_key(system) in models for system in systems), np.nan])[places])
    return np.column_stack(own)


def _self_preference(judged: Judged, own: Floats, sizes: pd.DataFrame) -> Finding:
    if np.isnan(own).all():
        return Finding.unchecked(Unchecked.NO_SYSTEMS)
    if not (own == 1).any():
        return Finding.unchecked(Unchecked.NONE_OWN)
    if not (own == 0).any():
        return Finding.unchecked(Unchecked.ALL_OWN)
    is_pairwise = judged.criterion.kind is Kind.PAIRWISE
    known = pd.DataFrame(own, judged.items.index).dropna()
    one_own = known[known.sum(axis=1) == 1] if is_pairwise else known
    return preference_bias(judged, one_own[0], _length_bands(sizes, is_pairwise))
