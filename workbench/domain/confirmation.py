"""Fresh items from one zone of the pool, labelled to certify that zone."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto

from workbench.domain.answer import Basis
from workbench.domain.policy import Limits, Zone

MAX_SIZE = 10_000


@dataclass(frozen=True, slots=True)
class ConfirmationPlan:
    """All that is fixed before an item is drawn."""

    criterion: str
    criterion_fingerprint: str
    judge: str
    version: str
    basis: Basis
    zone: Zone
    cuts: tuple[float, ...]
    """The thresholds that are tested, narrowest first."""
    size: int
    seed: int
    max_error: float
    confidence: float
    level: float
    """Of each cut's test: 1 - confidence, less the risk that the sample and earlier draws took."""
    risk: float
    """The part of the level that this attempt takes."""
    shares: tuple[float, ...]
    """Of the pool, inside each cut."""
    pool: int
    available: int
    """The items that it is drawn from."""
    sample: int
    """The size of the sample at the time."""
    annotators: int
    """How many people had labelled a typical item of the sample."""
    expected_share: float
    """Of all outputs, counting the chance of certifying none."""
    chance: float
    """Of certifying anything."""

    @property
    def reference(self) -> str:
        return f"{self.judge}@{self.version}"

    @property
    def threshold(self) -> float:
        """The edge of the zone that is drawn from."""
        return self.cuts[-1]

    @property
    def sign(self) -> int:
        return 1 if self.zone is Zone.ACCEPT else -1

    def meets(self, limits: Limits) -> bool:
        """Whether what it tests is at least as strict."""
        return self.max_error <= limits.on(self.zone) and self.confidence >= limits.confidence


class Ending(StrEnum):
    ABANDONED = auto()
    WITHDRAWN = auto()
    """Abandoned before anyone had answered, so it took no risk, and its items are fresh again."""


@dataclass(frozen=True, slots=True)
class Confirmation:
    """One attempt."""

    number: int
    """From 1, in the study."""
    plan: ConfirmationPlan
    drawn_by: str
    drawn_at: datetime
    ending: Ending | None = None


@dataclass(frozen=True, slots=True)
class DrawnItem:
    item_id: str
    value: float
    """Its pass value when it was drawn."""
    weight: float
    winner: str | None = None
    """The judge's, on a pair."""
