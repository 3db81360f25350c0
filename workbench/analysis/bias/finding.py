"""The result of one bias check."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Literal, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.special import ndtri

from workbench.domain.estimate import Estimate
from workbench.stats.design import Floats, Ints, Z

_MAX_EXAMPLES = 20
Unit = Literal["picks", "rates", "passes", "scores"]
"""What the judge does to an output, which sets the scale of an effect."""


class BiasCheck(StrEnum):
    POSITION = auto()
    VERBOSITY = auto()
    SELF_PREFERENCE = auto()


class Unchecked(StrEnum):
    NO_PASS_MARK = auto()
    TOO_FEW_ALIKE = auto()
    ONE_ORDER = auto()
    NO_SYSTEMS = auto()
    NONE_OWN = auto()
    ALL_OWN = auto()


class PositionLean(NamedTuple):
    first_wins: Estimate
    consistency: Estimate
    toward_first: int
    toward_second: int
    left_out: int


class Preference(NamedTuple):
    unit: Unit
    people: float
    """How far people put the marked kind ahead, over all items."""
    excess: Estimate
    """The judge's gap less theirs."""


@dataclass(frozen=True, slots=True)
class Finding:
    effect: Estimate
    """A difference between two shares, so 0 is no bias. Undefined where it cannot be checked."""
    found: bool
    grounds: Unchecked | PositionLean | Preference
    examples: list[str] = field(default_factory=list)
    """The ids of the items that show it most, held-out ones apart."""

    @classmethod
    def unchecked(cls, why: Unchecked, n: int = 0) -> Self:
        return cls(Estimate.undefined(n, why), False, why)


def direction(effect: Estimate) -> int:
    """1 or -1 where the whole interval is on one side of 0."""
    return int((effect.low or 0) > 0) - int((effect.high or 0) < 0)


def stands_among(effect: Estimate, checks: int) -> bool:
    """Whether an effect is still clear at Bonferroni's level for so many checks."""
    value, nearer = effect.value or 0, (effect.low if direction(effect) > 0 else effect.high) or 0
    return abs(value) * Z > abs(value - nearer) * ndtri(1 - 0.025 / checks)


def is_borderline(effect: Estimate) -> bool:
    """The interval holds 0, but only in its last tenth."""
    low, high = effect.low or 0, effect.high or 0
    return low < high and 0 <= min(-low, high) < (high - low) / 10


def strongest(items: pd.DataFrame, rows: Ints, strength: Floats) -> list[str]:
    """The ids of the open items among these rows with the greatest positive strength."""
    shown = (strength > 0) & ~items["held_out"].to_numpy(bool)[rows]
    first = pd.unique(rows[shown][np.argsort(-strength[shown], kind="stable")])[:_MAX_EXAMPLES]
    return items["external_id"].array.take(first).tolist()
