"""What an import did, and what undoing it, adding a column or excluding an item would do."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum, auto
from typing import Any, NamedTuple

from workbench.domain.errors import WorkbenchError
from workbench.domain.left_out import LeftOut

IMPORTED = "import"
"""The source of a label that came from a file."""
EXCLUDED_COLUMN = "excluded_from_study"
"""In an export of items, why each excluded one is."""


class ImportCode(StrEnum):
    # What an import did.
    SAMPLE_KEPT = auto()
    EXCLUSIONS_KEPT = auto()
    WEIGHT_MISSING = auto()
    OUTPUT_EMPTY = auto()
    METADATA_KEPT = auto()
    JOINED_POOL = auto()
    RELEASE_APART = auto()
    RELEASE_IN_SAMPLE = auto()
    ITEMS_RETURNED = auto()
    NEW_RELEASE = auto()
    VERDICT_FAILED = auto()
    VERDICT_LACKING = auto()
    HAND_PICKED = auto()
    # What the lead is asked about.
    PROBABILITY_CONTRADICTS = auto()
    SYSTEM_UNSAID = auto()
    # What a new column does.
    ONLY_METADATA = auto()
    LABELS_LACKED_IT = auto()
    LABELS_SAW_IT = auto()
    VERDICTS_OUTDATED = auto()
    # What an undo does.
    ITEMS_STAY = auto()
    LABELS_STAY = auto()
    NOTES_STAY = auto()
    LABELS_GO = auto()
    NOTES_GO = auto()
    CRITIQUES_GO = auto()
    VERDICTS_GO = auto()
    DERIVED_VERDICTS_GO = auto()
    LABELS_RESTORED = auto()
    SAMPLE_SHRINKS = auto()
    SAMPLE_GOES = auto()
    HAND_PICKED_CLEARED = auto()
    # What an exclusion does.
    LABELS_LEFT_OUT = auto()
    NOTES_LEFT_OUT = auto()
    EXCLUDED_AFTER_VERDICTS = auto()
    # What any of them does.
    POLICIES_AFFECTED = auto()


class ImportNote(NamedTuple):
    code: ImportCode
    rows: int
    names: tuple[str, ...] = ()
    """The judges, items or columns that it is about."""


def noted(*counts: tuple[ImportCode, int]) -> list[ImportNote]:
    """A note for each count that is not 0."""
    return [ImportNote(code, int(rows)) for code, rows in counts if rows]


@dataclass
class Imported:
    """The counts are by kind of row: "items", "labels" or "verdicts"."""

    added: Counter[str] = field(default_factory=Counter)
    unchanged: Counter[str] = field(default_factory=Counter)
    """Those that the study already had."""
    amended: Counter[str] = field(default_factory=Counter)
    """By column, the stored items that gained it."""
    notes: list[ImportNote] = field(default_factory=list)
    left_out: LeftOut = field(default_factory=LeftOut)
    reading: list[str] = field(default_factory=list)
    """How the file was read, as its reader tells it."""
    id: int | None = None
    """Its number among the study's imports. None if it changed nothing."""

    def note(self, code: ImportCode, rows: int, *names: str) -> None:
        if rows:
            self.notes.append(ImportNote(code, rows, names))


class UnconfirmedError(WorkbenchError):
    """The file looks mistaken, or adds to stored items with consequences not yet agreed to."""

    def __init__(self, amended: Counter[str], consequences: list[ImportNote]) -> None:
        super().__init__("Nothing was imported: the file needs a confirmation.")
        self.amended, self.consequences = amended, consequences


class Amendment(NamedTuple):
    """What a file has for a stored item that lacks it."""

    row_id: int
    item_id: str
    fields: dict[str, Any]
    """By role, with "id" for one that replaces an id made from the text."""
    metadata: dict[str, Any]
    is_seen: bool
    """Whether annotators and judges are shown any of it."""


@dataclass(frozen=True, slots=True)
class ImportRecord:
    id: int
    file: str
    added: Counter[str]
    amended: Counter[str]
    hand_picked: bool
    imported_by: str
    imported_at: datetime


class Dependants(NamedTuple):
    """What has come to rest on one import."""

    kept_items: int
    """Its items that people have answered in the app."""
    kept_labels: int
    other_labels: int
    """From other files, on the rest of its items."""
    other_verdicts: int
    replaced_labels: int
    """The earlier labels that its own took the place of."""
    sampled: int
    kept_notes: int
    other_notes: int
    critiqued_items: int
    """Of those that would go, the ones with a critique or picked as an example."""


class UndoPlan(NamedTuple):
    record: ImportRecord
    consequences: list[ImportNote]


class Exclusion(NamedTuple):
    item_id: str
    reason: str
    """As the lead typed it or, with `by_undo`, the name of the file."""
    after_verdicts: bool
    by_undo: bool
    excluded_at: datetime


class Edits(NamedTuple):
    """What leads have done to the items since they came, as far as it bears on the figures."""

    excluded: int = 0
    excluded_after_verdicts: int = 0
    """Those that a judge had answered by then, so that the choice may flatter it."""
    labels_lacking_text: int = 0
    """Answers given in the app before a text was added to their item."""
