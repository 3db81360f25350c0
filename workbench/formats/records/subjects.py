"""What a label or a verdict is about: an item, and a version of a criterion."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from workbench.domain.errors import WorkbenchError
from workbench.domain.left_out import Reason
from workbench.domain.rubric import Criterion, Kind, reworded
from workbench.formats.quoting import quote
from workbench.formats.records import cells
from workbench.formats.records.answers import Vocabulary
from workbench.formats.records.items import GIVEN_ID
from workbench.formats.records.mapping import version_role
from workbench.formats.records.problems import CellError, Unknown
from workbench.formats.records.rows import Cursor
from workbench.formats.roles import fold
from workbench.formats.tables.table import FORMER, Record

UNWANTED = Reason("criterion_unwanted", "answer", "you chose to treat the criterion as missing")


@dataclass(frozen=True)
class Known:
    """What the rows of a file may refer to."""

    criteria: Sequence[Criterion]
    is_pair: Mapping[str, bool] | None = None
    """Each item by its id. With None, any id is accepted."""
    earlier_criteria: Sequence[Criterion] = ()
    """Versions that have been replaced or retired."""
    batch: int | None = None
    """Set where the items are the outputs of a triaged batch."""
    study_ids: Mapping[str, str] = field(default_factory=dict)
    """The file's ids that stand for others."""
    release_ids: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """The same for each system, by its name without case, for the rows that name theirs."""
    systems: Mapping[str, str] = field(default_factory=dict)
    """That name for each item, or an empty one. It is known only where releases share ids."""

    @cached_property
    def lookalikes(self) -> dict[str, str]:
        return {_mangled(item_id): item_id for item_id in self.is_pair or ()}

    def may_have(self, item_id: str) -> bool:
        return item_id in self.study_ids or _mangled(item_id) in self.lookalikes

    def item_id(self, value: Any) -> str:
        item_id = cells.identifier(value)
        return self._stored(self.study_ids.get(item_id, item_id))

    def item_of(self, value: Any, system: str) -> str:
        """An answer about one release must not land on another's output."""
        given, name = cells.identifier(value), system.casefold()
        item_id = self._stored(self.release_ids.get(name, {}).get(given, given))
        stored = self.systems.get(item_id, name)
        is_shared = any(given in ids for ids in self.release_ids.values())
        if stored != name and (is_shared or (name and stored)):
            raise CellError(
                f"The system {quote(system)} has no output with this id. Correct one of the two."
                if system
                else "Several systems have an output with this id. Say which it is about."
            )
        return item_id

    def _stored(self, item_id: str) -> str:
        if self.is_pair is None or item_id in self.is_pair:
            return item_id
        if not self.is_pair:
            raise CellError("The study has no items yet. Import them first.")
        fix = "Import that item first, or correct the id."
        if self.batch is not None:
            fix = f"Correct the id, or check that the file is for batch {self.batch}."
        if alike := self.lookalikes.get(_mangled(item_id)):
            fix = f"If it is {quote(alike)}, write it so, in a column formatted as text."
        raise CellError(f"No item has the id {quote(item_id)}. {fix}")


class Subject(NamedTuple):
    item_id: str
    criterion: Criterion
    vocabulary: Vocabulary


class Subjects:
    def __init__(self, cursor: Cursor, known: Known) -> None:
        if not known.criteria and not known.earlier_criteria:
            raise WorkbenchError(
                f"The study has no criteria yet. Write them before importing {cursor.part.holds}."
            )
        self._cursor, self._known = cursor, known
        self._versions = {
            (each.name, each.version): Vocabulary(each, cursor.part.read_as, known.criteria)
            for each in (*known.earlier_criteria, *known.criteria)
        }
        self._current = {criterion.name: criterion.version for criterion in known.criteria}
        self._reworded = reworded([*known.earlier_criteria, *known.criteria])
        self._by_former_ids = self._is_stored_as_formerly()
        self._by_system = self._names_systems()

    @property
    def needs(self) -> list[tuple[str, ...]]:
        return [("item_id",), *([("criterion",)] if len(self._current) != 1 else [])]

    def read(self) -> Subject | None:
        """None where the criterion is unknown or left out. Other problems mark the cursor."""
        cursor = self._cursor
        name = next(iter(self._current), None)
        if len(self._current) != 1 or not cells.is_blank(cursor.raw("criterion")):
            name = cursor.require("criterion", self._criterion_name)
        if name == "":
            cursor.leave_out(UNWANTED)
            return None
        item_id = (
            cursor.require("item_id", self._known.item_of, cells.short_text(cursor.raw("system")))
            if self._by_system
            else cursor.require("item_id", self._known.item_id)
        )
        if self._by_former_ids:
            item_id = _former_id(cursor.record)
        if name is None:
            return None
        try:
            vocabulary = self._vocabulary(name)
        except CellError as error:
            cursor.refuse("criterion_version", str(error))
            return None
        if item_id and self._known.is_pair is not None:
            self._check_shape(self._known.is_pair[item_id], vocabulary.criterion)
        return Subject(item_id or "", vocabulary.criterion, vocabulary)

    def _vocabulary(self, name: str) -> Vocabulary:
        """Of the version that this row answered."""
        cursor, role = self._cursor, version_role(name)
        said = cursor.raw(role if cursor.part.has(role) else "criterion_version")
        version = self._current.get(name) if cells.is_blank(said) else cells.whole_number(said)
        is_unsaid = said is None and not cursor.part.has("criterion_version")
        if is_unsaid and name in self._reworded:
            listed = "; ".join(
                f"{each.version}{' (current)' * (each.version == version)}, {quote(each.question)}"
                for each in self._reworded[name]
            )
            raise CellError(
                f"{quote(name)} has been reworded. Say which version these rows answered "
                f"(--set {role}=NUMBER): {listed}."
            )
        if version is None:
            raise CellError(
                f"{quote(name)} has been removed from the study. Restore it, or remove these rows."
            )
        if (name, version) not in self._versions:
            raise CellError(
                f"The study has no version {version} of {quote(name)}. Remove these rows, or "
                f"say which of its versions they answered (--set {role}=NUMBER)."
            )
        return self._versions[name, version]

    def _criterion_name(self, value: Any) -> str:
        text = cells.short_text(value)
        if text in self._current:
            return text
        text = self._cursor.part.read_as.get(text, text)
        names = {name for name, _ in self._versions}
        if not text or text in names:
            return text
        alike = [name for name in names if fold(name) == fold(text)]
        if len(alike) != 1:
            raise CellError(
                f"The study has no criterion {quote(text)}. Write one of "
                f"{', '.join(self._current)}, or say which it means (--read-as).",
                Unknown(text, tuple(self._current)),
            )
        return alike[0]

    def _names_systems(self) -> bool:
        """A column with that heading may also hold something else, such as a system prompt."""
        part, names = self._cursor.part, set(self._known.systems.values()) - {""}
        if not names or "system" not in part.columns:
            return False
        said = part.table.values(part.columns["system"])
        return any(cells.short_text(each).casefold() in names for each in said)

    def _is_stored_as_formerly(self) -> bool:
        """Whether the study has an item for every row, under the id that was first made for it."""
        part, stored = self._cursor.part, self._known.is_pair
        if not stored or part.columns.get("item_id") != GIVEN_ID:
            return False
        return all(_former_id(record) in stored for _, record in part.table.rows())

    def _check_shape(self, is_pair: bool, criterion: Criterion) -> None:
        if is_pair != (criterion.kind is Kind.PAIRWISE):
            has, needs = ("a pair of outputs", "one") if is_pair else ("one output", "a pair")
            self._cursor.refuse(
                "item_id",
                f"The item has {has}, but {quote(criterion.name)} is asked of {needs}. "
                "Name another criterion, or remove the row.",
            )


def _former_id(record: Record) -> str:
    return str(record.get(FORMER, record).get(GIVEN_ID, record[GIVEN_ID]))


def _mangled(item_id: str) -> str:
    """What is left of an id once a spreadsheet has taken it for a number."""
    return cells.word(item_id).lstrip("0")
