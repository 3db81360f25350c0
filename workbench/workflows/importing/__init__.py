"""Bringing items, labels and verdicts into a study: all of the files given, or nothing."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from sqlmodel import Session

from workbench.domain.errors import WorkbenchError
from workbench.domain.imports import ImportCode, Imported, ImportNote, UnconfirmedError, noted
from workbench.domain.study import Study
from workbench.formats.layout import Layout, lay_out
from workbench.formats.quoting import quote
from workbench.formats.records.labels import label_rows
from workbench.formats.records.lists import likely_lists
from workbench.formats.records.mapping import Choices, Part
from workbench.formats.records.problems import MAX_PROBLEMS, FileProblemsError, Problem
from workbench.formats.records.verdicts import verdict_rows
from workbench.formats.remembered import to_remember
from workbench.formats.roles import RowKind
from workbench.formats.tables import read_tables
from workbench.formats.tables.table import NumberedRecord, Table
from workbench.presentation.import_files import mapped_as
from workbench.presentation.imports import how_it_was_read
from workbench.store import amendments, criteria, imports, mappings, studies
from workbench.store.reviews import reviewed_in_import
from workbench.store.standing import seeing
from workbench.workflows.access import StudyAccess
from workbench.workflows.importing import releases
from workbench.workflows.importing.items import lacks_output, stage_items
from workbench.workflows.importing.keys import Keys
from workbench.workflows.importing.labels import stage_labels
from workbench.workflows.importing.notes import stage_notes
from workbench.workflows.importing.recalling import keeps_places, recall_mapping
from workbench.workflows.importing.restoring import study_restored
from workbench.workflows.importing.staging import Staging, staging, update_queue
from workbench.workflows.importing.undoing import (
    count_policies,
    disturbs_a_run,
    refuse_during_a_run,
)
from workbench.workflows.importing.verdicts import stage_verdicts
from workbench.workflows.rubric import answered_rubric

__all__ = [
    "Choices",
    "Imported",
    "Incoming",
    "RowKind",
    "import_file",
    "import_files",
    "read_incoming",
]
# The script that made the released fixtures is never edited, and imports this name.
Holds = RowKind
OnProgress = Callable[[str], object]
_ROWS_BETWEEN_UPDATES = 5_000


@dataclass(frozen=True)
class Incoming:
    """A file whose columns have been mapped."""

    name: str
    tables: Sequence[Table]
    layout: Layout
    choices: Choices
    reading: Sequence[str] = ()
    """How it was read, for a user who saw no preview."""


def import_file(
    access: StudyAccess,
    holds: RowKind | None,
    content: Path | bytes,
    file_name: str,
    choices: Choices | None = None,
    *,
    final: bool = False,
    hand_picked: bool = False,
    confirmed: bool = False,
    on_progress: OnProgress = lambda _: None,
) -> Imported:
    """Import one kind of row from a file or, with None, all that it holds. See `import_files`."""
    file = read_incoming(access, holds, content, file_name, choices or Choices(), final=final)
    return import_files(
        access, [file], hand_picked=hand_picked, confirmed=confirmed, on_progress=on_progress
    )[0]


def read_incoming(
    access: StudyAccess,
    holds: RowKind | None,
    content: Path | bytes,
    file_name: str,
    choices: Choices,
    *,
    final: bool = False,
    recalls: bool = False,
) -> Incoming:
    """Map a file's columns. With `recalls`, the study's last file like it fills in the choices."""
    if final:
        choices = replace(choices, constants={**choices.constants, "final": "yes"})
    tables, rubric = read_tables(content, file_name), answered_rubric(access, choices.constants)
    recalled = recall_mapping(access, tables, holds, rubric, choices) if recalls else None
    choices = recalled.choices if recalled else choices
    choices = replace(choices, keeps_places=keeps_places(access, tables, choices))
    layout = lay_out(tables, holds, rubric, choices)
    first = layout.parts[0]
    if lacks_output(first) and (lists := likely_lists(first.table)):
        raise WorkbenchError(
            f"{file_name}: No column is the output. If {quote(lists[0])} lists several for each "
            "prompt, name it with --split. Otherwise choose one with --map output=COLUMN."
        )
    reading = [mapped_as(recalled.file)] if recalled and recalled.file else []
    return Incoming(file_name, tables, layout, choices, reading + how_it_was_read(layout))


def import_files(
    access: StudyAccess,
    files: Sequence[Incoming],
    *,
    hand_picked: bool = False,
    confirmed: bool = False,
    on_progress: OnProgress = lambda _: None,
    batch: int | None = None,
    keeps_sample: bool = False,
) -> list[Imported]:
    """Store all of the files, each as an import of its own, or none. Those with items go first.

    With a `batch`, they hold labels on its outputs. With `keeps_sample`, a new release stays out
    of a sample that people have begun to label, though it was never drawn.

    Returns:
        What each did, in the order given.

    Raises:
        FileProblemsError: Lists all that is wrong with the rows. Nothing has been stored.
        UnconfirmedError: Says what needs agreeing to. Call again, `confirmed`, to go ahead.
    """
    order = sorted(range(len(files)), key=lambda place: _turn(files[place]))
    stagings: dict[int, Staging] = {}
    found: list[Problem] = []
    with ExitStack() as under_way:
        for place in order:
            file = files[place]
            # Answers about items that could not be read would each be a problem too.
            if found and _turn(file) and not all(_has_rows(s.outcome) for s in stagings.values()):
                break
            with seeing([each.id for each in stagings.values()]):
                stagings[place] = staged = under_way.enter_context(staging(access, file.name))
                staged.batch = batch
                staged.outcome.reading += under_way.enter_context(
                    study_restored(staged, file.layout.study if batch is None else None)
                )
                if _turn(file):
                    staged.release_ids = releases.only_release(list(stagings.values()))
                try:
                    _stage(staged, file, on_progress)
                except FileProblemsError as error:
                    found += error.problems
        if found:
            raise FileProblemsError(found[:MAX_PROBLEMS])
        releases.settle_sample(list(stagings.values()), keeps_sample=keeps_sample)
        changing = [
            (staged, marks)
            for place, staged in stagings.items()
            if (marks := hand_picked and (not _turn(files[place]) or len(files) == 1))
            or staged.changes_study
        ]
        if changing:
            _show(changing, confirmed=confirmed)
        for staged, _ in changing if batch is not None else ():
            with access.read() as (session, _study, _person):
                reviewed = reviewed_in_import(session, staged.id)
            update_queue(staged.steps, reviewed)
    return [stagings[place].outcome for place in range(len(files))]


def _turn(file: Incoming) -> int:
    """Items, then new columns for items, then answers."""
    first = file.layout.parts[0]
    return 2 if first.holds is not RowKind.ITEMS else int(lacks_output(first))


def _stage(staged: Staging, file: Incoming, on_progress: OnProgress) -> None:
    parts = [_watched(part, on_progress) for part in file.layout.parts]
    outcome, problems = staged.outcome, staged.problems
    for part in parts:
        if part.holds is RowKind.ITEMS:
            stage_items(staged, part)
    # Without a usable table of items, every answer beside them would be a problem too.
    if not problems or _has_rows(outcome):
        _stage_answers(staged, parts, file.choices.constants.get("system"))
    if (study := file.layout.study) and study.notes and not problems:
        stage_notes(staged, study.notes, Choices())
    problems.raise_any()
    if not (_has_rows(outcome) or outcome.notes or outcome.left_out):
        raise WorkbenchError(f"{parts[0].table.name} has no rows to import.")
    outcome.left_out.extend([*file.layout.left_out, *problems.left_out])
    outcome.reading += file.reading
    mapping = to_remember(file.name, file.tables, file.layout, file.choices)._asdict()
    staged.finishing.append(lambda s: mappings.add_mapping(s, staged.study.id, mapping, staged.id))


def _has_rows(outcome: Imported) -> bool:
    return bool(outcome.added.total() or outcome.unchanged.total() or outcome.amended)


def _show(changing: Sequence[tuple[Staging, bool]], *, confirmed: bool) -> None:
    """The one transaction in which the study changes. Each import may mark it as hand-picked."""
    amended, doubts = Counter[str](), list[ImportNote]()
    with changing[-1][0].steps.write(changes=True) as (session, study, _):
        for staged, hand_picked in changing:
            outcome = staged.outcome
            if disturbs_a_run(study, outcome.amended):
                refuse_during_a_run(session, study.id)
            consequences = _of_amending(session, study.id, staged.id) if outcome.amended else []
            amended += outcome.amended
            doubts += staged.doubts + consequences
            outcome.notes += consequences
            if outcome.amended:
                amendments.mark_pending(session, staged.id)
            for finish in staged.finishing:
                finish(session)
            record = {"added": outcome.added, "amended": outcome.amended}
            marks = hand_picked and _mark_hand_picked(session, study, outcome)
            imports.show_import(session, staged.id, hand_picked=marks, **record)
            outcome.id = staged.id
        if doubts and not confirmed:
            raise UnconfirmedError(amended, doubts)


def _of_amending(session: Session, study_id: int, import_id: int) -> list[ImportNote]:
    labels = amendments.count_labels_on(session, import_id, since=False)
    verdicts = amendments.count_verdicts_on(session, study_id, import_id)
    return noted(
        (ImportCode.LABELS_LACKED_IT, labels),
        (ImportCode.VERDICTS_OUTDATED, verdicts),
        (ImportCode.POLICIES_AFFECTED, verdicts and count_policies(session, study_id)),
    )


def _mark_hand_picked(session: Session, study: Study, outcome: Imported) -> bool:
    """Whether the mark rests on imports, so that undoing the last of them removes it."""
    if study.hand_picked:
        return any(record.hand_picked for record in imports.all_imports(session, study.id))
    studies.update_study(session, study.id, hand_picked=True)
    outcome.note(ImportCode.HAND_PICKED, 1)
    return True


def _watched(part: Part, on_progress: OnProgress) -> Part:
    def rows() -> Iterator[NumberedRecord]:
        for count, row in enumerate(part.table.rows(), 1):
            if count % _ROWS_BETWEEN_UPDATES == 0:
                on_progress(f"Importing {part.holds}: {count:,} rows read…")
            yield row

    return replace(part, table=replace(part.table, rows=rows))


def _stage_answers(staged: Staging, parts: Sequence[Part], system: str | None) -> None:
    labels = [part for part in parts if part.holds is RowKind.LABELS]
    verdicts = [part for part in parts if part.holds is RowKind.VERDICTS]
    if not labels and not verdicts:
        return
    with staged.access.read() as (session, study, _):
        keys = Keys(session, study.id, staged.same_items, staged.batch)
        staged.relies_on(criteria.current_criteria, session)
        known = replace(keys.known, study_ids=releases.study_ids(session, staged, system))
        if not staged.batch and any("system" in part.columns for part in (*labels, *verdicts)):
            known = releases.with_systems(known, session, study.id)
    named: set[str] = set()
    if labels:
        said = label_rows(labels, known, staged.problems)
        stage_labels(staged, keys, said)
        named |= {label.item_id for label in said}
    if verdicts:
        given = verdict_rows(verdicts, known, staged.problems)
        stage_verdicts(staged, keys, given, verdicts[0].table.name)
        named |= {entry.verdict.item_id for entry in given}
    if system is None and staged.batch is None and parts[0].holds is not RowKind.ITEMS:
        releases.ask_whose(staged, named)
