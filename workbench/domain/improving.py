"""What a lead keeps while improving a judge."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any

from workbench.domain.errors import WorkbenchError
from workbench.domain.run import Usage

USUAL_EXAMPLES, MOST_EXAMPLES = 4, 20
USUAL_ROUNDS, MOST_ROUNDS = 3, 10


@dataclass(frozen=True, slots=True)
class Critique:
    """What a lead made of one item, for one judge and criterion."""

    text: str = ""
    """Why the judge is wrong."""
    is_example: bool = False
    """The lead wants the judge to be shown this item, with its label."""


@dataclass(frozen=True, slots=True)
class Look:
    """One showing of two judges on the held-out part."""

    criterion: str
    first: str
    second: str
    evidence: str
    """A hash of the labels and verdicts that were shown."""


@dataclass(frozen=True, slots=True)
class DraftOptions:
    criterion: str | None = None
    """None for all that the judge answers and people have labelled."""
    examples: int | None = None
    """To add on each criterion. None is the usual number, or all the lead's picks if more."""
    guidelines: bool = True
    rounds: int = USUAL_ROUNDS
    on_passing: bool = False
    max_calls: int | None = None
    max_cost: float | None = None

    def __post_init__(self) -> None:
        if not 0 <= (self.examples or 0) <= MOST_EXAMPLES:
            raise WorkbenchError(f"A draft can add 0 to {MOST_EXAMPLES} examples.")
        if not 1 <= self.rounds <= MOST_ROUNDS:
            raise WorkbenchError(f"A draft can have 1 to {MOST_ROUNDS} rounds.")
        if not all(cap is None or cap > 0 for cap in (self.max_calls, self.max_cost)):
            raise WorkbenchError("A cap must be above 0.")


@dataclass(frozen=True, slots=True)
class DraftForecast:
    """The most that a draft can take. It ends sooner once no mistake is left."""

    items: int
    sharing: int
    """Open items that it may not use, since a held-out item has their prompt."""
    has_held_out: bool
    lacks_advisor: bool
    verdicts: int
    judge_calls: int
    advisor_calls: int
    cost: float | None
    """Of the judge's calls, roughly. None where there is no price to go by."""
    max_calls: int
    max_cost: float | None


class Fate(StrEnum):
    KEPT = auto()
    NO_HELP = auto()
    COPIED = auto()


@dataclass(frozen=True, slots=True)
class RuleTrial:
    """A rule of the advisor's, and what it did on items that the advisor never read."""

    rule: str
    fate: Fate
    fixed: int = 0
    broken: int = 0
    n: int = 0


class Ending(StrEnum):
    """Why no more guidelines were drafted."""

    ROUNDS = auto()
    NOT_ASKED = auto()
    NO_MISTAKES = auto()
    NONE_TO_TEST_ON = auto()
    ALL_RIGHT = auto()
    NO_RULES = auto()


@dataclass(frozen=True, slots=True)
class CriterionDraft:
    criterion: str
    items: int
    mistakes: int
    added: list[str]
    """The label of each new example."""
    trials: list[RuleTrial]
    ending: Ending
    earlier: int = 0
    """The examples that it had before these, the lead's picks among them."""


@dataclass(frozen=True, slots=True)
class Draft:
    definition: dict[str, Any]
    criteria: list[CriterionDraft]
    dropped: int = 0
    """The judge's own examples that went, since their items are held out."""
    usage: Usage = field(default_factory=Usage)
