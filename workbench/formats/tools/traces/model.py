"""A trace, whichever tool logged it."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import Enum, auto
from typing import Any

from workbench.domain.envelopes import parsed
from workbench.domain.errors import WorkbenchError
from workbench.domain.left_out import LeftOut, Reason
from workbench.formats import limits
from workbench.formats.quoting import quote
from workbench.formats.records.cells import short_text
from workbench.formats.roles import fold
from workbench.formats.tables.table import Record, Table

NO_TRACE = Reason("no_trace_id", "row", "no trace is named")
NOT_A_GRADE = Reason("not_a_grade", "score", "a remark or a correction is no answer to a criterion")


class StepKind(Enum):
    MODEL = auto()
    TOOL = auto()
    RETRIEVAL = auto()
    EVALUATION = auto()
    """A judge at work, which no annotator may see."""
    OTHER = auto()


_STEP_KINDS = {
    StepKind.MODEL: "llm generation chat chat_model text_completion generate_content",
    StepKind.TOOL: "tool execute_tool",
    StepKind.RETRIEVAL: "retriever retrieval reranker",
    StepKind.EVALUATION: "evaluator",
}


def step_kind(word: Any) -> StepKind:
    named = (
        kind for kind, words in _STEP_KINDS.items() if fold(str(word)) in map(fold, words.split())
    )
    return next(named, StepKind.OTHER)


@dataclass
class Step:
    """A span, run or observation."""

    id: str
    parent: str
    kind: StepKind
    name: str
    start: float
    input: Any = None
    output: Any = None
    model: Any = None
    error: Any = None
    call_id: Any = None


@dataclass
class Trace:
    id: str
    row: int
    steps: list[Step] = field(default_factory=list)
    input: Any = None
    output: Any = None
    messages: list[Any] = field(default_factory=list)
    """The conversation, where the tool records that and no steps."""
    columns: Record = field(default_factory=dict)
    """Whichever of the item's other roles the tool records, such as `reference`."""
    metadata: Record = field(default_factory=dict)


@dataclass
class Score:
    trace: str
    row: int
    name: str
    value: Any = None
    by: str = ""
    is_human: bool | None = False
    """None where it was sent by a program, which may have spoken for a person."""
    step: str = ""
    passed: bool | None = None
    """The tool's own decision, where `value` is the number behind it."""
    comment: Any = None
    error: Any = None
    model: Any = None
    given_at: Any = None
    saw_verdict: bool = False
    is_unnamed: bool = False
    """Its name is only the tool's word for it, so it may answer a study's only criterion."""


@dataclass
class Log:
    """All that a reader finds in a file."""

    table: Table
    traces: dict[str, Trace] = field(default_factory=dict)
    scores: list[Score] = field(default_factory=list)
    left_out: LeftOut = field(default_factory=LeftOut)
    row: int = 0

    @property
    def place(self) -> str:
        return f"{self.table.name}, row {self.row}"

    def rows(self) -> Iterator[Record]:
        for number, record in self.table.rows():
            self.row = number
            yield record

    def trace(self, given_id: Any) -> Trace:
        """The trace of that id, which is begun if it is new. One with no id is not kept."""
        if not (key := short_text(given_id)):
            self.left_out.add(NO_TRACE, self.row)
            return Trace("", self.row)
        return self.traces.setdefault(key, Trace(key, self.row))

    def score(self, trace: Any, name: Any, value: Any, **rest: Any) -> None:
        if not short_text(trace):
            self.left_out.add(NO_TRACE, self.row)
        elif isinstance(value, dict | list):
            self.left_out.add(NOT_A_GRADE, self.row, name=short_text(name))
        else:
            self.scores.append(Score(short_text(trace), self.row, short_text(name), value, **rest))

    def start(self, value: Any) -> float:
        """When a step began. Steps that do not say keep the order that they have in the file."""
        written = short_text(value).removesuffix(" UTC") or "0"
        if re.fullmatch(r"[0-9]{1,25}(\.[0-9]+)?", written):
            return float(written)
        try:
            moment = datetime.fromisoformat(written)
        except ValueError:
            raise WorkbenchError(
                f"{self.place}: the start time {quote(written)} is not written as "
                "2026-03-31T14:05:09.120, so the steps cannot be put in order. Import the "
                "export itself, and not a copy that a spreadsheet has saved."
            ) from None
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()

    def opened(self, value: Any) -> Any:
        """What a field holds, which tools often write as JSON inside a string."""
        if not isinstance(value, str):
            return value
        start = value.lstrip()[:1]
        if start not in ("{", "[", '"'):
            return None if value == "null" else value
        try:
            inner = json.loads(value, parse_constant=lambda _: None, strict=False)
        except RecursionError:
            limits.refuse_nesting(self.place)
        except ValueError:
            # In a sheet, pandas writes an object as Python prints it.
            inner = parsed(value) if self.table.is_flat else None
        limits.check_field(inner, self.place)
        return value if inner is None else inner

    def object(self, value: Any) -> Record:
        inner = self.opened(value)
        return inner if isinstance(inner, dict) else {}

    def objects(self, value: Any) -> list[Record]:
        inner = self.opened(value)
        return [each for each in inner if isinstance(each, dict)] if isinstance(inner, list) else []
