"""Sheets for people who label outside the app. Once filled in, they import as labels."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from workbench.domain.errors import WorkbenchError
from workbench.domain.item import TEXT_ROLES, Item
from workbench.domain.rubric import Criterion
from workbench.formats import label_sheet
from workbench.formats.exports import items_table
from workbench.formats.tables.table import NumberedRecord, Record, Table
from workbench.judges.case import criteria_for
from workbench.store import criteria, items, labels
from workbench.store.bulk import batches
from workbench.workflows.access import StudyAccess

_ITEMS_A_READ = 500


def sample_sheet(access: StudyAccess) -> Table:
    """Items with the fewest labels come first. Shuffled, so that its top rows are a sample."""
    with access.read() as (session, study, _):
        shuffled = items.item_frame(session, study.id).sort_values("shuffle_key").index.tolist()
        rubric, given = criteria.current_criteria(session, study.id), Counter[int]()
        for key in rubric:
            given.update(labels.label_frame(session, key)["item_id"].tolist())
    if not rubric:
        raise WorkbenchError("The study has no criteria to label by. Write one first.")
    return sheet_of(access, sorted(shuffled, key=given.__getitem__))


def sheet_of(access: StudyAccess, item_ids: Sequence[int], criterion: str | None = None) -> Table:
    """For some of the study's items, on one criterion or on all."""
    with access.read() as (session, study, _):
        rubric = criteria.current_criteria(session, study.id).values()

    def outputs() -> Iterator[Item]:
        for batch in batches(item_ids, _ITEMS_A_READ):
            with access.read() as (session, _, _):
                found = items.get_items(session, study.id, batch)
            yield from (found[key] for key in batch if key in found)

    asked = [each for each in rubric if criterion in (None, each.name)]
    return sheet_to_label(outputs, asked, study.shown_metadata)


def sheet_to_label(
    outputs: Callable[[], Iterable[Item]],
    rubric: Sequence[Criterion],
    shown_metadata: Collection[str],
) -> Table:
    """A row for each output and criterion, with only what the card would show."""

    def shown() -> Iterator[tuple[Item, None]]:
        for item in outputs():
            metadata = {k: v for k, v in item.metadata.items() if k in shown_metadata}
            texts = {role: getattr(item, role) for role in TEXT_ROLES}
            yield Item(item.id, metadata=metadata, **texts), None

    def records() -> Iterator[Record]:
        for _, record in texts.rows():
            own = {"item_id": record.pop("id")} | record
            for each in criteria_for("output_a" in record, rubric):
                yield own | label_sheet.asking(each)

    def rows() -> Iterator[NumberedRecord]:
        return enumerate(records(), 1)

    texts = items_table(shown)
    own = [name for name in texts.columns if name not in ("id", *label_sheet.COLUMNS)]
    return Table("reviews", ["item_id", *own, *label_sheet.COLUMNS], rows)
