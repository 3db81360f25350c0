"""Sorting notes into failure modes, and making a criterion of one."""

from collections.abc import Collection
from typing import NamedTuple

from sqlmodel import Session

from workbench.analysis.notes import examples
from workbench.analysis.notes.proposals import Proposal, propose
from workbench.analysis.notes.rates import ErrorAnalysis, analyse
from workbench.domain.errors import ChangedMeanwhileError, WorkbenchError
from workbench.domain.item import TEXT_ROLES, Item
from workbench.domain.language import language_of
from workbench.domain.messages import as_message, transcript
from workbench.domain.names import clean_name
from workbench.domain.note import MAX_DESCRIPTION_LENGTH, FailureMode, Wording
from workbench.domain.rubric import About, Criterion
from workbench.presentation.failure_modes import drafted
from workbench.store import failure_modes, items, notes, reading
from workbench.workflows.access import StudyAccess
from workbench.workflows.contents import holds_only_pairs
from workbench.workflows.rubric import add_criteria

_ITEMS_COMPARED = 200


class Sorted(NamedTuple):
    """What one action did, which is what it takes to undo it."""

    mode: FailureMode
    notes: list[Wording]
    is_new: bool


def error_analysis(access: StudyAccess) -> ErrorAnalysis:
    with access.read() as (session, study, _):
        written = notes.notes_where(session, study.id, *notes.IN_VIEW)
        modes = failure_modes.all_modes(session, study.id).values()
        read = reading.read_items(session, study.id)
    return analyse(written, modes, read, hand_picked=study.hand_picked)


def proposals(access: StudyAccess) -> list[Proposal]:
    """Nothing is stored. The lead sorts any that they agree with."""
    return propose(error_analysis(access).notes)


def noted_item(access: StudyAccess, row_id: int) -> Item | None:
    """None if it has been sealed, excluded or removed since its note was listed."""
    with access.read() as (session, study, _):
        in_view = notes.in_view(session, [row_id])
        return items.get_items(session, study.id, in_view).get(row_id)


def sort_notes(access: StudyAccess, chosen: Collection[Wording], into: FailureMode | str) -> Sorted:
    """Put notes in a failure mode, or in the one with this name, which is made if it is new."""
    with access.write() as (session, study, _):
        if isinstance(into, str):
            name = clean_name(into, "a failure mode")
            known = _named(session, study.id, name)
            mode = known or FailureMode(
                failure_modes.add_mode(session, study.id, name), name, "", None
            )
        else:
            mode = known = _current(session, study.id, into)
        written = notes.notes_on(session, study.id, {each.row_id for each in chosen})
        if not {note.wording for note in written}.issuperset(chosen):
            message = "Nothing was sorted, because one of these notes has changed in the meantime."
            raise ChangedMeanwhileError(message, None)
        new = sorted(set(chosen) - failure_modes.sorted_into(session, mode.id))
        failure_modes.put_in(session, mode.id, new)
    return Sorted(mode, new, is_new=known is None)


def unsort_notes(
    access: StudyAccess, chosen: Collection[Wording], mode: FailureMode, *, is_new: bool = False
) -> None:
    """With `is_new`, this undoes the making of the failure mode too, unless it has other notes."""
    with access.write() as (session, study, _):
        now = _current(session, study.id, mode)
        failure_modes.take_out(session, mode.id, chosen)
        if is_new and now == mode and not failure_modes.sorted_into(session, mode.id):
            failure_modes.delete_mode(session, mode.id)


def rename_mode(access: StudyAccess, seen: FailureMode, name: str, description: str) -> None:
    name, description = clean_name(name, "a failure mode"), description.strip()
    if len(description) > MAX_DESCRIPTION_LENGTH:
        raise WorkbenchError(f"Keep a description to {MAX_DESCRIPTION_LENGTH:,} characters.")
    with access.write() as (session, study, _):
        now = _current(session, study.id, seen)
        if (now.name, now.description) not in ((seen.name, seen.description), (name, description)):
            raise ChangedMeanwhileError(f'"{seen.name}" has been changed in the meantime.', now)
        if (other := _named(session, study.id, name)) and other.id != seen.id:
            raise WorkbenchError(f'There is already a failure mode "{other.name}". Merge the two.')
        failure_modes.update_mode(session, seen.id, name=name, description=description)


def merge_modes(access: StudyAccess, seen: FailureMode, into: FailureMode) -> None:
    if seen.id == into.id:
        raise WorkbenchError("Choose another failure mode to merge it into.")
    with access.write() as (session, study, _):
        gone, kept = (_current(session, study.id, each) for each in (seen, into))
        moved, there = (failure_modes.sorted_into(session, each.id) for each in (gone, kept))
        failure_modes.put_in(session, kept.id, sorted(moved - there))
        description, criterion = (
            kept.description or gone.description,
            kept.criterion or gone.criterion,
        )
        failure_modes.update_mode(session, kept.id, description=description, criterion=criterion)
        failure_modes.delete_mode(session, gone.id)


def delete_mode(access: StudyAccess, seen: FailureMode) -> None:
    """Its notes stay, unsorted."""
    with access.write() as (session, study, _):
        if seen.id in failure_modes.all_modes(session, study.id):
            failure_modes.delete_mode(session, seen.id)


def draft_criterion(access: StudyAccess, seen: FailureMode) -> Criterion:
    """Nothing is stored."""
    with access.read() as (session, study, _):
        mode = _current(session, study.id, seen)
        written = notes.notes_where(session, study.id, *notes.IN_VIEW)
        its_own = [each for each in written if mode.id in each.failure_modes]
        typical = examples.candidates(its_own)
        others = reading.some_readable(session, study.id, _ITEMS_COMPARED)
        found = items.get_items(session, study.id, {*others, *(note.row_id for note in typical)})
    texts = {key: _whole_text(item) for key, item in found.items()}
    # A reader's note can be about any turn.
    about = About.CONVERSATION if any(map(_is_conversation, found.values())) else About.ANSWER
    language = language_of([mode.name, mode.description, *(note.text for note in typical)])
    shown = examples.examples(typical, texts)
    return drafted(mode, shown, about, language, for_pairs=holds_only_pairs(access))


def make_criterion(access: StudyAccess, seen: FailureMode, criterion: Criterion) -> None:
    [added] = add_criteria(access, [criterion])
    with access.write() as (session, study, _):
        if seen.id in failure_modes.all_modes(session, study.id):
            failure_modes.update_mode(session, seen.id, criterion=added.criterion.name)


def _is_conversation(item: Item) -> bool:
    return isinstance(item.task, list) and any(map(as_message, item.task))


def _whole_text(item: Item) -> str:
    return "\n".join([item.id, *(transcript(getattr(item, role)) for role in TEXT_ROLES)])


def _named(session: Session, study_id: int, name: str) -> FailureMode | None:
    modes = failure_modes.all_modes(session, study_id).values()
    return next((mode for mode in modes if mode.name.casefold() == name.casefold()), None)


def _current(session: Session, study_id: int, seen: FailureMode) -> FailureMode:
    if now := failure_modes.all_modes(session, study_id).get(seen.id):
        return now
    raise ChangedMeanwhileError(f'"{seen.name}" has been merged or deleted in the meantime.', None)
