"""How a sample is drawn from the pool."""

from dataclasses import dataclass
from enum import StrEnum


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
