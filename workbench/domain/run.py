"""One judge version over a set of items, and what it cost."""

from dataclasses import dataclass
from enum import StrEnum


class RunState(StrEnum):
    RUNNING = "running"
    FINISHED = "finished"
    CANCELLED = "cancelled"
    STOPPED = "stopped"
    """Going on would have been useless or over a cap. The run's message says which."""
    INTERRUPTED = "interrupted"
    """Its process died."""


@dataclass(frozen=True, slots=True)
class Usage:
    calls: int = 0
    """Every attempt, retries included."""
    replies: int = 0
    """The calls that were answered, which are those that the other figures cover."""
    seconds: float = 0.0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0
    """In US dollars. None once any reply has come at an unknown price."""

    @property
    def latency(self) -> float | None:
        """The mean wait for a reply, in seconds."""
        return self.seconds / self.replies if self.replies else None


@dataclass(frozen=True, slots=True)
class JudgeUsage(Usage):
    """The sum of all runs of one judge version."""

    items: int = 0
    """Items judged, each repeat counting again."""

    @property
    def cost_per_1000_items(self) -> float | None:
        return 1000 * self.cost / self.items if self.cost is not None and self.items else None


@dataclass(frozen=True, slots=True)
class Coverage:
    """What a run is asked to judge."""

    repeats: int = 1
    whole_pool: bool = False
    """Every item of the study, and not only its sample."""


@dataclass(frozen=True, slots=True)
class Run:
    id: int
    judge_id: int
    state: RunState
    coverage: Coverage
    total: int
    """The verdicts that it covers, those saved by earlier runs included."""
    done: int
    usage: Usage
    message: str
    """Why it stopped."""
    notes: tuple[str, ...]
    """What the lead should know about its verdicts."""
    cancel_requested: bool
