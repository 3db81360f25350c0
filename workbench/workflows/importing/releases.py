"""Keeping a new release apart from the last one, whose ids its file often has."""

from collections.abc import Sequence
from dataclasses import replace

from sqlmodel import Session

from workbench.domain.imports import ImportCode, ImportNote
from workbench.domain.item import Item
from workbench.domain.systems import release_id
from workbench.formats.records.items import GIVEN_ID, item_rows
from workbench.formats.records.mapping import Part
from workbench.formats.records.problems import Problems
from workbench.formats.records.subjects import Known
from workbench.formats.roles import RowKind
from workbench.store import contents, items, sample_changes, samples
from workbench.store.bulk import batches
from workbench.store.releases import release_ids, system_names, systems_by_id
from workbench.workflows.access import StudyAccess
from workbench.workflows.importing.matching import as_first_stored, same_text
from workbench.workflows.importing.staging import Staging

_ITEMS_A_READ = 500


def new_releases(session: Session, study_id: int, part: Part) -> set[str]:
    """The file's systems whose ids another system's outputs have. All their rows get new ones."""
    if not part.has("system") or not part.has("output"):
        return set()
    renamed, found = release_ids(session, study_id), set[str]()
    named = (item for _, item in item_rows(part, Problems()) if item.system)
    is_stored = set[bool]()
    for batch in batches(named, _ITEMS_A_READ):
        stored = items.find_items(session, study_id, [item.id for item in batch])
        for item in batch:
            system, known = item.system or "", stored.get(item.id)
            if item.id in renamed.get(system, ()) or (known and _is_anothers(item, known, part)):
                found.add(system)
            if known is None or known.system is None:
                is_stored.add(known is not None)
    # Ids made from the text clash only where a release repeats the last one's output.
    if len(is_stored) > 1 and part.columns.get("id", GIVEN_ID) == GIVEN_ID:
        found.update(filter(None, [part.constants.get("system", "").strip()]))
    return found


def _is_anothers(item: Item, known: Item, part: Part) -> bool:
    """The same output under a new name may be a slip in a column, or a name given late."""
    if known.system == item.system:
        return False
    is_same = same_text(item.output, known.output) or as_first_stored(item, known)
    return not is_same or ("system" in part.constants and known.system is not None)


def study_ids(session: Session, staged: Staging, system: str | None) -> dict[str, str]:
    """The ids in a file of answers that stand for others, since it is about this system."""
    if system is None:
        return staged.release_ids
    return release_ids(session, staged.study.id).get(system, {})


def with_systems(known: Known, session: Session, study_id: int) -> Known:
    """For answers that each name their system. Where releases share ids, it reads every item's."""
    if not (renamed := release_ids(session, study_id)):
        return known
    return replace(
        known,
        release_ids={name.casefold(): ids for name, ids in renamed.items()},
        systems={i: (name or "").casefold() for i, name in systems_by_id(session, study_id)},
    )


def ask_whose(staged: Staging, ids: set[str]) -> None:
    """Answers about a new release must not land on the old one's outputs unnoticed."""
    with staged.access.read() as (session, study, _):
        renamed = release_ids(session, study.id)
    if any(not ids.isdisjoint(own.values()) for own in renamed.values()):
        return
    for system, own in renamed.items():
        if shared := ids & own.keys():
            staged.doubts.append(ImportNote(ImportCode.SYSTEM_UNSAID, len(shared), (system,)))


def only_release(stagings: Sequence[Staging]) -> dict[str, str]:
    """Answers that come with one file of items are about its outputs."""
    with_items = [each for each in stagings if each.outcome.added[RowKind.ITEMS]]
    return dict(with_items[0].release_ids) if len(with_items) == 1 else {}


def settle_sample(stagings: Sequence[Staging], *, keeps_sample: bool) -> None:
    """Until there is a draw, people would be asked to label all of a new release.

    `keeps_sample` spares them, by drawing the items that they have been labelling.
    """
    with_items = [each for each in stagings if each.systems]
    written_by = [set(filter(None, names)) for each in with_items for names in each.systems]
    brings_labels = any(each.outcome.added[RowKind.LABELS] for each in stagings)
    if not written_by or not all(written_by) or brings_labels:
        return
    with stagings[-1].access.read() as (session, study, _):
        if items.has_draws(session, study.id) or not contents.count_labels(session, study.id):
            return
        if any(map(system_names(session, study.id).issuperset, written_by)):
            return
        if keeps_sample:
            draw, changes = samples.to_draw_all(session, study.id)
            # Last, because each file first checks that nothing has been drawn meanwhile.
            last = [each for each in stagings if each.changes_study][-1]
            last.finishing.append(lambda s: samples.add_draw(s, study.id, draw))
            last.finishing.append(lambda s: sample_changes.record(s, study.id, changes))
    code = ImportCode.RELEASE_APART if keeps_sample else ImportCode.RELEASE_IN_SAMPLE
    for each in with_items:
        each.outcome.note(code, each.outcome.added[RowKind.ITEMS])


def own_id(item: Item, releases: set[str]) -> str:
    return release_id(item.id, item.system) if item.system in releases and item.system else item.id


def renamed_systems(access: StudyAccess) -> list[str]:
    """Those that a file of answers has to name, if it has their files' own ids."""
    with access.read() as (session, study, _):
        return sorted(release_ids(session, study.id))
