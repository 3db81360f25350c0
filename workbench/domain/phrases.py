"""Numbers as they are written in sentences, the same in the app, the terminal and files."""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime

from workbench.domain.estimate import Estimate


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """As in "1 item" and "1,490 items"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def in_words(parts: Iterable[str], conjunction: str = "and") -> str:
    """As in "a, b and c"."""
    listed = list(parts)
    return f" {conjunction} ".join(filter(None, [", ".join(listed[:-1]), *listed[-1:]]))


def percent(share: float) -> str:
    """A whole percentage that never rounds "nearly all" to all, or "a few" to none."""
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.999 < share < 1:
        return ">99.9%"
    return f"{share:.1%}" if 0 < share < 0.01 or 0.99 < share < 1 else f"{share:.0%}"


def moment(when: datetime) -> str:
    return f"{when.astimezone(UTC):%d %b %Y, %H:%M} UTC"


def decimal(value: float) -> str:
    return f"{value:z.2f}"


def with_interval(estimate: Estimate, write: Callable[[float], str] = decimal) -> str:
    """As in "0.73 (0.70 to 0.77)". The caller shows `reason` where it is undefined."""
    if estimate.value is None:
        return "undefined"
    if estimate.low is None or estimate.high is None:
        return write(estimate.value)
    return f"{write(estimate.value)} ({write(estimate.low)} to {write(estimate.high)})"
