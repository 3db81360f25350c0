"""Storing items. One that the study has can gain a column, but what it holds is never changed."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from sqlmodel import Session

from workbench.domain.imports import EXCLUDED_COLUMN, Amendment, ImportCode, ImportNote
from workbench.domain.item import TEXT_ROLES, Item
from workbench.domain.left_out import Reason
from workbench.domain.sample import Draw
from workbench.formats.quoting import quote
from workbench.formats.records.items import GIVEN_ID, item_rows
from workbench.formats.records.mapping import Part
from workbench.formats.records.problems import Problems
from workbench.formats.records.sample import Membership, has_sample, memberships, without_draws
from workbench.formats.roles import RowKind
from workbench.store import amendments, exclusions, items, samples, seals
from workbench.store.bulk import insert_columns
from workbench.store.tables.items import ItemRow
from workbench.workflows.importing import matching, releases
from workbench.workflows.importing.staging import Staging

STORED_SHORTER = Reason(
    "stored_shorter",
    "new reading",
    "the study holds each such item as an earlier release read it, which is what its labels answer",
    "To have them read anew, import the file into a new study.",
)
# It quotes no id, so that a whole release is one problem.
_NAME_THE_RELEASE = (
    "The study already has an item with this id, and another output. If the file is from a new "
    "release, name that system (--set system=NAME). If not, give this one a new id, or undo the "
    "import that brought the other."
)


def lacks_output(part: Part) -> bool:
    return part.holds is RowKind.ITEMS and not any(map(part.has, TEXT_ROLES[3:]))


def stage_items(staging: Staging, part: Part) -> None:
    """Store a table's items, and the sample too if it is an export that has one."""
    with staging.access.read() as (session, _, _):
        table = _ItemTable(session, staging, part)
    drawn = memberships(part, staging.problems) if has_sample(part) else {}
    table.stage((n, without_draws(item, drawn.get(item.id))) for n, item in table.rows())
    if table.was_empty and drawn:
        _keep_sample(staging, drawn)
    elif drawn and staging.outcome.added[RowKind.ITEMS]:
        message = "Its sample cannot be joined to other items. Import it into a new study."
        staging.problems.add(part.table.name, None, "in_sample", message)
    if table.excluded:
        _keep_exclusions(staging, table.excluded)


def _keep_sample(staging: Staging, drawn: dict[str, Membership]) -> None:
    study_id = staging.study.id
    size = sum(membership.in_sample for membership in drawn.values())
    staging.steps.store(drawn.items(), lambda s, batch: items.mark_drawn(s, study_id, dict(batch)))
    staging.finishing.append(lambda s: samples.add_draw(s, study_id, Draw(None, size, len(drawn))))
    staging.outcome.note(ImportCode.SAMPLE_KEPT, size)


def _keep_exclusions(staging: Staging, excluded: dict[str, str]) -> None:
    with staging.access.read() as (session, study, _):
        every = items.every_id(session, study.id)
        reasons = {row_id: excluded[key] for key, row_id, _ in every if key in excluded}
    # An export does not say that they were excluded before any verdict.
    staging.finishing.append(partial(exclusions.exclude, reasons=reasons, judged=reasons))
    staging.outcome.note(ImportCode.EXCLUSIONS_KEPT, len(reasons))


class _ItemTable:
    """One table of items on its way into the study."""

    def __init__(self, session: Session, staging: Staging, part: Part) -> None:
        study_id = staging.study.id
        self._staging, self._part = staging, part
        self._stored = matching.StoredItems(session, study_id)
        self._has_draws = items.has_draws(session, study_id)
        self._cutoff = seals.current_cutoff(session, study_id)
        staging.relies_on(items.has_draws, session)
        staging.relies_on(seals.current_cutoff, session)
        self.was_empty = not items.count_items(session, study_id)
        self._releases = set() if self.was_empty else releases.new_releases(session, study_id, part)
        excluded = exclusions.all_exclusions(session, study_id)
        self._undone = {row_id for row_id, exclusion in excluded.items() if exclusion.by_undo}
        self._returning: list[int] = []
        self.excluded: dict[str, str] = {}
        self._met: set[int] = set()
        self._counts = Counter[str]()

    def rows(self) -> Iterator[tuple[int, Item]]:
        """A table without outputs can only add its columns to the items that its ids name."""
        part, problems = self._part, self._staging.problems
        if lacks_output(part) and part.has("id") and part.columns.get("id") != GIVEN_ID:
            blank = replace(part, constants={**part.constants, "output": ""})
            first = next(item_rows(blank, Problems()), None)
            if first and first[1].id in self._stored.row_ids:
                if part.columns.keys() == {"id"}:
                    self._staging.doubts.append(ImportNote(ImportCode.ONLY_METADATA, 1))
                return ((n, replace(item, output=None)) for n, item in item_rows(blank, problems))
        return ((n, self._apart(item)) for n, item in item_rows(part, problems))

    def _apart(self, item: Item) -> Item:
        if (own := releases.own_id(item, self._releases)) == item.id:
            return item
        self._staging.release_ids[item.id] = own
        return replace(item, id=own)

    def stage(self, rows: Iterable[tuple[int, Item]]) -> None:
        staging, counts = self._staging, self._counts
        for batch in staging.steps.batches(rows, lambda row: row[1].size):
            self._stage_batch(batch)
        added, outcome = counts["added"], staging.outcome
        outcome.added[RowKind.ITEMS] += added
        outcome.note(ImportCode.WEIGHT_MISSING, counts["weighted"] and added - counts["weighted"])
        outcome.note(ImportCode.OUTPUT_EMPTY, counts["empty"])
        outcome.note(ImportCode.METADATA_KEPT, counts["other metadata"])
        outcome.note(ImportCode.JOINED_POOL, added * self._has_draws)
        for system in sorted(self._releases):
            outcome.note(ImportCode.NEW_RELEASE, added, system)
        if self._returning:
            outcome.added[RowKind.ITEMS] += len(self._returning)
            outcome.note(ImportCode.ITEMS_RETURNED, len(self._returning))
            staging.finishing.append(self._take_back)

    def _stage_batch(self, batch: list[tuple[int, Item]]) -> None:
        staging, known = self._staging, {}
        if self._stored.row_ids:
            # A new release's output is not the stored one that has the same text.
            ids, apart = self._stored.row_ids, self._releases
            sought = [item for _, item in batch if item.id in ids or item.system not in apart]
            with staging.access.read() as (session, _, _):
                known = self._stored.find(session, sought)
        new, amended = [], []
        for row, item in batch:
            reason = item.metadata.pop(EXCLUDED_COLUMN, None)
            if item.id in known:
                amended += self._compare(row, item, *known[item.id])
            elif item.output is None and not item.is_pair:
                self._refuse(row, "id", f"No item has the id {quote(item.id)}. Correct the id.")
            else:
                new.append(item)
                if reason:
                    self.excluded[item.id] = str(reason)
        if not new and not amended:
            return
        columns = items.item_columns(staging.study.id, new)
        columns["import_id"] = [staging.id] * len(new)
        if self._cutoff is not None:
            columns["held_out"] = [seals.covers(self._cutoff, item) for item in new]
        with staging.steps.write() as (session, _, _):
            self._counts["added"] += len(new) and insert_columns(session, ItemRow, columns)
            if amended:
                amendments.add_amendments(session, staging.id, amended)
        staging.systems.update((item.system, item.system_a, item.system_b) for item in new)
        self._counts["empty"] += sum(item.output == "" for item in new)
        self._counts["weighted"] += sum(item.weight is not None for item in new)

    def _compare(self, row: int, item: Item, row_id: int, known: Item) -> list[Amendment]:
        outcome = self._staging.outcome
        if row_id in self._met:
            message = f"An earlier row was taken for the study's item {quote(known.id)}, too."
            self._refuse(row, "id", f"{message} Put this row first.")
            return []
        self._met.add(row_id)
        if former := matching.as_first_stored(item, known):
            self._staging.same_items[item.id], item = known.id, former
            self._staging.problems.left_out.add(STORED_SHORTER, row)
        if role := matching.conflict(item, known):
            self._refuse(
                row,
                role,
                _NAME_THE_RELEASE
                if role == "output" and item.system is None
                else f"The study already has an item {quote(item.id)}, with "
                f"{'no' if getattr(known, role) is None else 'another'} {role}. "
                "Give this one a new id, or undo the import that brought the other.",
            )
        self._counts["other metadata"] += matching.has_other_metadata(item, known)
        fields, metadata = matching.new_fields(item, known), matching.new_metadata(item, known)
        if item.id not in self._stored.row_ids:
            fields["id"] = item.id
        if row_id in self._undone:
            self._returning.append(row_id)
        elif not fields and not metadata:
            outcome.unchanged[RowKind.ITEMS] += 1
        if not fields and not metadata:
            return []
        if self._cutoff is not None and fields.keys() & {"id", "group"}:
            message = "The held-out part was split by the present ids and groups. Open it first."
            self._staging.problems.add(self._part.table.name, None, None, message)
        outcome.amended.update(fields.keys() | metadata.keys())
        shown = {*TEXT_ROLES, *self._staging.study.shown_metadata}
        is_seen = not shown.isdisjoint([*fields, *metadata])
        return [Amendment(row_id, known.id, fields, metadata, is_seen)]

    def _take_back(self, session: Session) -> None:
        exclusions.take_back(session, self._staging.study.id, self._returning)
        items.move_to_import(session, self._returning, self._staging.id)

    def _refuse(self, row: int, role: str, message: str) -> None:
        part = self._part
        self._staging.problems.add(part.table.name, row, part.columns.get(role), message)
