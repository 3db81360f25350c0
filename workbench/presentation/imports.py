"""What an import did, and what undoing it, adding a column or excluding an item does, in words."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from workbench.domain.imports import (
    Exclusion,
    ImportCode,
    Imported,
    ImportNote,
    ImportRecord,
    UnconfirmedError,
    UndoPlan,
)
from workbench.domain.left_out import Omission
from workbench.domain.phrases import counted, in_words
from workbench.formats.layout import Layout
from workbench.formats.quoting import quote
from workbench.formats.records.items import GIVEN_ID
from workbench.formats.records.lists import likely_lists
from workbench.formats.roles import RowKind

HAND_PICKED_WARNING = (
    "This marks the whole study as hand-picked, and not only these items. Its figures then "
    "describe its own items alone, and no threshold can be certified. To keep its certificates, "
    "put these items in a study of their own."
)
_NAMED = 5
_NOTES = {
    ImportCode.SAMPLE_KEPT: "The file's sample of {items} was kept, and the rest are the pool.",
    ImportCode.WEIGHT_MISSING: "The weight is missing, so 1, for {items}.",
    ImportCode.OUTPUT_EMPTY: "The output is empty in {items}.",
    ImportCode.METADATA_KEPT: "The file has other metadata for {items}; the study's was kept.",
    ImportCode.PROBABILITY_CONTRADICTS: "The probability says the opposite of the label in "
    "{verdicts} by {0}. A probability is the chance of yes, of output A or of a pass, whatever "
    "the label. A judge's confidence in its own label has the role confidence. Check which of "
    "the two the column holds (--map confidence=COLUMN or probability=COLUMN).",
    ImportCode.JOINED_POOL: "The sample is already drawn, so {items} joined the pool.",
    ImportCode.RELEASE_APART: "The sample stays as it was, so nobody is asked to label this "
    "release's {items}. The Systems page draws the few that a comparison needs.",
    ImportCode.RELEASE_IN_SAMPLE: "No sample is drawn, so people are asked to label this release's "
    "{items} too. To spare them, undo this import, draw the sample, and import it again.",
    ImportCode.NEW_RELEASE: "Another system's outputs have these ids, so each id of {0} "
    "now ends in @ and that name. With their labels or verdicts, name the system again "
    "(--set system=NAME).",
    ImportCode.SYSTEM_UNSAID: "The ids of {items} are also those of {0}'s file, and these answers "
    "would go to the earlier outputs. If they are about {0}, name it (--set system=NAME).",
    ImportCode.VERDICT_FAILED: "Kept as missing, because the judge gave no answer: {verdicts}.",
    ImportCode.VERDICT_LACKING: "{0} has no verdict on {items} of the study, such as {1}.",
    ImportCode.EXCLUSIONS_KEPT: "Excluded, as in the study that the file came from: {items}.",
    ImportCode.ITEMS_RETURNED: "Back with their labels, after an earlier undo: {items}.",
    ImportCode.HAND_PICKED: "The whole study is now marked as hand-picked. Undoing this import "
    "removes the mark.",
    ImportCode.ONLY_METADATA: "The file has no outputs, so its columns would be kept as metadata. "
    "If they are labels or verdicts, import it as those.",
    ImportCode.LABELS_LACKED_IT: "Given in the app without the new text: {labels}. Such labels "
    "still count, and the report warns of them until they are given again.",
    ImportCode.LABELS_SAW_IT: "Given in the app with that text in view: {labels}. Such labels "
    "stay, and still count.",
    ImportCode.VERDICTS_OUTDATED: "Deleted for good, because the items' text changes: {verdicts} "
    "from judges that are run here. The next run asks again. Imported verdicts stay.",
    ImportCode.ITEMS_STAY: "Kept but excluded, because people have answered in the app: {items}. "
    "Importing such an item again brings it back.",
    ImportCode.LABELS_STAY: "Kept with them, and still in the export: {labels}.",
    ImportCode.LABELS_GO: "Deleted with the items: {labels} from other files.",
    ImportCode.NOTES_STAY: "Kept with them, and still in the export: {notes}.",
    ImportCode.NOTES_GO: "Deleted with the items: {notes} from other files.",
    ImportCode.CRITIQUES_GO: "Deleted with the items: the critiques and picks of examples made "
    "on {items}, on the Improve page.",
    ImportCode.NOTES_LEFT_OUT: "Kept, but no longer counted in failure modes: {notes}.",
    ImportCode.VERDICTS_GO: "Deleted with the items: {verdicts} from runs or other files.",
    ImportCode.DERIVED_VERDICTS_GO: "Deleted, because they were worked out from its verdicts: "
    "{verdicts} of fitted or combined judges. Running those again makes no call.",
    ImportCode.LABELS_RESTORED: "Current again, because the file had replaced them: {labels}.",
    ImportCode.SAMPLE_SHRINKS: "The drawn sample loses {items}.",
    ImportCode.SAMPLE_GOES: "The drawn sample of {items} is discarded.",
    ImportCode.HAND_PICKED_CLEARED: "The study is no longer marked as hand-picked.",
    ImportCode.LABELS_LEFT_OUT: "Kept, but no longer counted: {labels}.",
    ImportCode.EXCLUDED_AFTER_VERDICTS: "A judge has already answered on {items}. Leaving out "
    "items after seeing verdicts can flatter the judge and bias a certificate, and reports "
    "will say so.",
    ImportCode.POLICIES_AFFECTED: "The evidence changes under {policies}, which may then no "
    "longer be certified. Regression sets that are already frozen do not change.",
}


def import_lines(outcome: Imported) -> list[str]:
    """A summary, and then each note."""
    added, unchanged = listed(outcome.added), listed(outcome.unchanged)
    summary = [f"Imported {added}."] if added else []
    summary += [f"Added {_columns(outcome.amended)}."] if outcome.amended else []
    summary = summary or ["Nothing new was imported."]
    summary += [f"The study already had {unchanged}."] if unchanged else []
    notes = [*left_out_lines(outcome.left_out), *note_lines(outcome.notes), *outcome.reading]
    return [" ".join(summary), *notes]


def left_out_lines(omissions: Iterable[Omission]) -> list[str]:
    """As in "Left out: 2 replies (rows 3, 9), because the request failed."."""
    lines = []
    for reason, number, rows, names, has_more in omissions:
        places = ", ".join(map(quote, names))
        if rows and not names:
            places = f"{'rows' if rows[1:] else 'row'} {', '.join(map(str, rows))}"
        where = f" ({places}{' and more' * has_more})" if places else ""
        what = counted(number, reason.noun, reason.plural)
        lines.append(f"Left out: {what}{where}, because {reason.because}. {reason.remedy}".strip())
    return lines


def note_lines(notes: Iterable[ImportNote]) -> list[str]:
    return [
        _NOTES[code].format(
            *map(quote, names),
            policies=counted(rows, "saved policy", "saved policies"),
            notes=counted(rows, "note"),
            **{kind.value: counted(rows, kind[:-1]) for kind in RowKind},
        )
        for code, rows, names in notes
    ]


def amending_question(asked: UnconfirmedError) -> tuple[str, list[str]]:
    """The question, and what agreeing does."""
    question = f"Add {_columns(asked.amended)}?" if asked.amended else "Import it as it is?"
    return question, note_lines(asked.consequences)


def brought(record: ImportRecord) -> str:
    """As in "40 items and 80 labels"."""
    return _additions(record) + ", marked as hand-picked" * record.hand_picked


def undo_question(plan: UndoPlan) -> tuple[str, list[str]]:
    record = plan.record
    lines = note_lines(plan.consequences) or ["Nothing else depends on it."]
    question = f"Undo import {record.id}, {quote(record.file)}?"
    return question, [f"This takes back what it added: {_additions(record)}.", *lines]


def undone(record: ImportRecord) -> str:
    return f"Undid import {record.id}, {quote(record.file)}."


def import_json(record: ImportRecord) -> dict[str, Any]:
    return {
        "id": record.id,
        "file": record.file,
        **{kind.value: record.added[kind] for kind in RowKind},
        "notes": record.added["notes"],
        "columns": dict(record.amended),
        "hand_picked": record.hand_picked,
        "imported_by": record.imported_by,
        "imported_at": record.imported_at.isoformat(),
    }


def exclusion_question(
    item_ids: Sequence[str], notes: Iterable[ImportNote]
) -> tuple[str, list[str]]:
    named = (
        in_words(map(quote, item_ids)) if len(item_ids) <= _NAMED else f"{len(item_ids):,} items"
    )
    effect = (
        "An excluded item leaves the queue, runs, figures and new regression sets. Nothing is "
        "deleted, and it can be included again."
    )
    return f"Exclude {named}?", [effect, *note_lines(notes)]


def why_excluded(exclusion: Exclusion) -> str:
    if exclusion.by_undo:
        return f"Kept for its labels when {quote(exclusion.reason)} was undone"
    return exclusion.reason


def _additions(record: ImportRecord) -> str:
    columns = _columns(record.amended, "for")
    noun = "columns" if len(record.amended) > 1 else "column"
    added = [listed(record.added), columns and f"the {noun} {columns}"]
    return "; ".join(filter(None, added)) or "no rows"


def _columns(amended: Counter[str], joined_by: str = "to") -> str:
    """As in '"context" and "id" to 40 stored items'."""
    by_count: dict[int, list[str]] = {}
    for column in sorted(amended):
        by_count.setdefault(amended[column], []).append(quote(column))
    return in_words(
        f"{in_words(names)} {joined_by} {counted(n, 'stored item')}"
        for n, names in by_count.items()
    )


def listed(counts: Counter[str]) -> str:
    """As in "40 items, 80 labels and 1 verdict"."""
    kinds = (*RowKind, "notes", "failure modes", "sorted notes")
    return in_words([counted(counts[kind], kind[:-1]) for kind in kinds if counts[kind]])


def how_it_was_read(layout: Layout) -> list[str]:
    """What a preview would have shown."""
    notes = []
    for part in layout.parts:
        pairs = [
            f"{quote(column)} as {answer.role if (answer := layout.answers.get(column)) else role}"
            for role, column in part.columns.items()
            if column in layout.answers or (not part.is_wide and column != role)
        ]
        notes += [f"Read {', '.join(pairs)}."] if pairs else []
    first = layout.parts[0]
    if first.holds is RowKind.ITEMS and first.columns.get("id", GIVEN_ID) == GIVEN_ID:
        notes.append(
            "No column was read as the id, so each item has one made from its text. If other "
            "files use ids of your own, import it again with --map id=COLUMN."
        )
        if any(not part.is_wide for part in layout.parts[1:]):
            notes.append("Rows with the same text are one item, unless someone answered it twice.")
    if first.holds is RowKind.ITEMS and (lists := likely_lists(first.table)):
        notes.append(
            f"The lists in {quote(lists[0])} were kept whole. If each holds several outputs, "
            "undo this import and repeat it with --split."
        )
    if layout.others:
        notes.append(f"The file also holds {' and '.join(layout.others)}: see `import all`.")
    if layout.unclaimed:
        notes.append(
            f"If there are answers in {', '.join(map(quote, layout.unclaimed))}, import them "
            "with `import all` and --map annotator:NAME=COLUMN or --map judge:NAME=COLUMN."
        )
    return notes
