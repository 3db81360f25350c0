"""Which items of a pool a sample design draws, and the chance that each had."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.analysis.evidence import clusters
from workbench.domain.rubric import Criterion
from workbench.domain.sample import Draw, Method, SampleDesign
from workbench.domain.verdict import Status
from workbench.stats.sampling import allocate, draw_within

HARD, OTHER = "hard", "other"
HARD_OVERSAMPLING = 4
UNSURE_BETWEEN = (0.3, 0.7)


@dataclass(frozen=True)
class SampleSummary:
    pool: int
    size: int
    draws: list[Draw]
    strata: pd.DataFrame
    """The sampled `items` for each `stratum` and sampling `probability`."""
    labelled_outside: int
    can_discard: bool
    confirming: int
    """The items beyond the sample that confirmation draws ask people to label."""

    @property
    def drawn(self) -> int:
        return self.size if self.draws else 0


def after_draw(
    pool: pd.DataFrame, strata: pd.Series, design: SampleDesign, wanted: int, earlier_draws: int
) -> pd.DataFrame:
    """Each item's `in_sample`, `sampling_probability` and `stratum` once more have been drawn.

    `pool` has those columns and `group`. The items that are not in the sample fall in no more
    `strata` than items are wanted.
    """
    free = pool.assign(stratum=strata)[~pool["in_sample"]]
    drawn, chances = _draw(
        free, design, wanted, np.random.default_rng([design.seed, earlier_draws])
    )
    is_drawn = pool.index.isin(drawn)
    before = pool["sampling_probability"].fillna(0)
    # A stratum with nothing left would have given up any item that it still had.
    codes, names = pd.factorize(strata)
    chance = np.array([chances.get(name, 1.0) for name in names])[codes]
    stratum = pool["stratum"].copy()
    stratum[is_drawn] = [name or np.nan for name in strata[is_drawn]]
    return pool.assign(
        in_sample=pool["in_sample"] | is_drawn,
        sampling_probability=before + (1 - before) * chance,
        stratum=stratum,
    )


def _draw(
    free: pd.DataFrame, design: SampleDesign, wanted: int, rng: np.random.Generator
) -> tuple[pd.Index, dict[str, float]]:
    """The items drawn, and the chance that an item had in each stratum."""
    if design.method is Method.GROUPS:
        groups, distinct = pd.factorize(clusters(free["group"]))
        # The number of groups is fixed first: stopping at a count of items would favour large ones.
        count = max(1, round(wanted * len(distinct) / len(free)))
        chosen = rng.choice(len(distinct), count, replace=False)
        return free.index[np.isin(groups, chosen)], {"": count / len(distinct)}
    strata, names = pd.factorize(free["stratum"], sort=True)
    available = np.bincount(strata)
    shares = np.ones(len(names)) if design.equal else available.astype(float)
    if design.method is Method.HARD:
        shares[names == HARD] *= HARD_OVERSAMPLING
    taken = allocate(available, shares, wanted)
    chances = dict(zip(names, (taken / available).tolist(), strict=True))
    return free.index[draw_within(strata, taken, rng)], chances


def hard_items(answers: pd.DataFrame, criterion: Criterion) -> set[int]:
    """Where a judge is unsure or two disagree, given their `judge_answers` one below another."""
    unsure = answers["probability"].between(*UNSURE_BETWEEN)
    unsure |= answers["status"] == Status.ABSTAINED
    outcomes = answers["judge_passed" if criterion.passing else "judge_label"]
    distinct = outcomes.groupby(level="item_id").nunique()
    return {*answers.index[unsure], *distinct.index[distinct > 1]}
