"""How a sample is drawn from the pool."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

PILOT_SIZE, PILOT_BELOW = 100, 150
"""A smaller sample of a large pool is a pilot: too small to prove much, but enough to aim."""
PILOT_PART = 1 / 5
"""Of the risk of a false certificate. A pilot leaves the rest to confirmation draws."""
_MOST_OF_POOL = 1 / 4


class Method(StrEnum):
    RANDOM = "random"
    GROUPS = "groups"
    """Whole groups, so that the outputs for one prompt can be ranked against each other."""
    STRATIFIED = "stratified"
    HARD = "hard"
    """Oversamples the items on which a judge is unsure, or judges disagree."""


@dataclass(frozen=True, slots=True)
class SampleDesign:
    size: int
    """The size that the sample is brought up to, counting what was drawn before."""
    seed: int = 0
    method: Method = Method.RANDOM
    column: str | None = None
    """What to stratify by: `system`, or a metadata column."""
    equal: bool = False
    """Draw as many from each stratum, instead of in proportion to its size."""


@dataclass(frozen=True, slots=True)
class Draw:
    design: SampleDesign | None
    """None for a sample that was imported with its items."""
    drawn: int
    pool: int
    is_pilot: bool = False
    """Fixed before any label is seen, so that no result can choose how it is tested."""


def makes_pilot(size: int, pool: int, earlier: Sequence[Draw]) -> bool:
    is_small = size < PILOT_BELOW and size <= _MOST_OF_POOL * pool
    return is_small and all(draw.is_pilot for draw in earlier)


def is_pilot(draws: Sequence[Draw]) -> bool:
    return bool(draws) and draws[-1].is_pilot


def pilot_confidence(confidence: float) -> float:
    """That at which a pilot's own thresholds are tested."""
    return 1 - PILOT_PART * (1 - confidence)
