"""A figure together with its uncertainty."""

from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True, slots=True)
class Estimate:
    """A value with its 95% interval and the number of items behind it. Never NaN."""

    value: float | None
    low: float | None
    high: float | None
    n: int
    reason: str | None = None
    """Why the value is undefined, or what to keep in mind when reading it."""

    @classmethod
    def undefined(cls, n: int, reason: str) -> Self:
        return cls(None, None, None, n, reason)
