"""A calibration, frozen so that later judges can be held to it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from workbench.domain.errors import WorkbenchError
from workbench.domain.item import Item
from workbench.domain.label import Label
from workbench.domain.policy import Policy
from workbench.domain.rubric import Criterion
from workbench.domain.verdict import Verdict


@dataclass(frozen=True, slots=True)
class Consensus:
    """None is a dispute. Levels 4 and 5 leave `label` disputed, yet may agree on passing."""

    item_id: str
    criterion: str
    label: str | None
    passed: bool | None


@dataclass(frozen=True, slots=True)
class JudgeRun:
    """A judge, the rubric that it was given, and what it said."""

    name: str
    version: str
    definition: dict[str, Any] | None
    """None for verdicts recorded elsewhere."""
    rubric: list[Criterion]
    verdicts: list[Verdict]
    sources: dict[str, dict[str, Any] | None] = field(default_factory=dict)
    """For a derived judge: the definition of each of its inputs, by `NAME@VERSION`."""

    @property
    def reference(self) -> str:
        return f"{self.name}@{self.version}"

    @property
    def repeats(self) -> list[int]:
        return sorted({verdict.repeat for verdict in self.verdicts})

    @property
    def answered(self) -> list[Criterion]:
        names = {verdict.criterion for verdict in self.verdicts}
        return [criterion for criterion in self.rubric if criterion.name in names]

    def require_same_answers(self, rubric: Sequence[Criterion]) -> None:
        """Labels outlast a criterion's rewording, but not a change of its answers."""
        for old in self.answered:
            if not any(new.name == old.name and old.takes_same_answers(new) for new in rubric):
                raise WorkbenchError(
                    f'The criterion "{old.name}" is gone, or takes other answers than it was '
                    "frozen with. Freeze a new set on today's criteria."
                )


@dataclass(frozen=True, slots=True, eq=False)
class SetItems:
    """A set's items. Their text may not fit in memory, so each pass reads it anew."""

    outlines: list[Item]
    """Each item without its text and metadata."""
    read: Callable[[Iterable[str]], Iterator[Item]]
    """The whole items that have these ids, in the same order."""

    def __len__(self) -> int:
        return len(self.outlines)

    def __iter__(self) -> Iterator[Item]:
        return self.read(item.id for item in self.outlines)


@dataclass(frozen=True, slots=True)
class RegressionSet:
    baseline: JudgeRun
    policies: list[Policy]
    items: SetItems
    """Each `weight` includes the study's own sampling."""
    held_out: frozenset[str]
    labels: list[Label]
    consensus: list[Consensus]
    notice: str
    hand_picked: bool
    high_stakes: bool
    shown_metadata: tuple[str, ...]
    is_pilot: bool = False

    def policy_on(self, criterion: str) -> Policy | None:
        return next((policy for policy in self.policies if policy.criterion == criterion), None)


class Result(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    INCONCLUSIVE = "inconclusive"


@dataclass(frozen=True, slots=True)
class Tolerances:
    """Drops in the share of items that the judge gets right, overall and within a class."""

    floor: float = 0.02
    """A smaller drop never fails."""
    class_floor: float = 0.03
    margin: float = 0.05
    """To pass, a drop this large must be ruled out."""
    class_margin: float = 0.15
    fail_on_lost_certificate: bool = False

    def __post_init__(self) -> None:
        for share in (self.floor, self.class_floor, self.margin, self.class_margin):
            if not 0 <= share <= 1:
                raise WorkbenchError(f"A floor or margin is a share from 0 to 1, not {share}.")
