"""Sorting notes, what counts towards a rate, the drafted criterion, and files of notes."""

import pytest

from tests.support.cards import submission
from tests.support.importing import left_out
from tests.support.notes import read_all, sort, summary
from tests.support.studies import (
    GROUNDED,
    add_labels,
    import_items,
    join,
    make_study,
    numbered_items,
)
from workbench.domain.errors import AccessDeniedError, ChangedMeanwhileError, WorkbenchError
from workbench.domain.imports import ImportCode
from workbench.domain.item import Item
from workbench.domain.label import Label
from workbench.formats.records.problems import FileProblemsError
from workbench.store import seals
from workbench.workflows import failure_modes
from workbench.workflows.exclusions import exclude_items, plan_exclusion
from workbench.workflows.importing.undoing import list_imports, plan_undo, undo_import
from workbench.workflows.labelling import reading
from workbench.workflows.note_files import import_notes
from workbench.workflows.rubric import add_criteria, current_rubric

NOTES = {"i0": "=refund 退款", "i1": 'no refund, "ever"\nagain', "i2": "rude", "i3": "-unsorted"}


def read_study(owner):
    study = make_study(owner, (), numbered_items(10))
    read_all(study, NOTES)
    return study


def undo_last(study):
    plan = plan_undo(study, list_imports(study)[-1].id)
    undo_import(study, plan)
    return {note.code: note.rows for note in plan.consequences}


def test_failure_modes_are_renamed_merged_and_deleted(owner):
    study = read_study(owner)
    refund, rude = sort(study, "Refund", "refund"), sort(study, "Rude", "rude", "ever")
    assert sort(study, " refund ", "refund") == refund
    assert summary(study) == {"Refund": (2, 10, 0), "Rude": (2, 10, 0)}
    with pytest.raises(WorkbenchError, match="Merge"):
        failure_modes.rename_mode(study, rude, "REFUND", "")
    failure_modes.rename_mode(study, refund, "Poor service", "")
    with pytest.raises(ChangedMeanwhileError):
        failure_modes.rename_mode(study, refund, "From a stale tab", "")
    failure_modes.merge_modes(study, rude, refund)
    assert summary(study) == {"Poor service": (3, 10, 0)}
    with pytest.raises(ChangedMeanwhileError):
        sort(study, rude, "unsorted")
    with pytest.raises(AccessDeniedError):
        failure_modes.delete_mode(join(study, "first"), refund)
    failure_modes.delete_mode(study, refund)
    assert (summary(study), failure_modes.error_analysis(study).unsorted) == ({}, 4)


def test_a_note_that_is_reworded_must_be_sorted_again(sqlite_owner):
    study = make_study(sqlite_owner, (), numbered_items(1))
    read_all(study, {"i0": "rude"})
    [seen] = failure_modes.error_analysis(study).notes
    mode = sort(study, "Rude", "rude")
    reading.submit(study, submission(reading.earlier_card(study, 1), None, note="slow", question=0))
    assert summary(study) == {"Rude": (0, 1, 0)}
    with pytest.raises(ChangedMeanwhileError):
        failure_modes.sort_notes(study, [seen.wording], mode)


def test_only_open_items_that_were_read_at_random_count(owner):
    study = read_study(owner)
    add_criteria(study, [GROUNDED])
    add_labels(study, [Label("i5", "grounded", "first", "no", "refund, on a label")])
    import_notes(study, b"item_id,note\ni6,refund from a file", "notes.csv")
    sort(study, "Refund", "refund")
    assert summary(study) == {"Refund": (2, 10, 2)}
    assert (ImportCode.NOTES_LEFT_OUT, 1, ()) in plan_exclusion(study, ["i0"])
    exclude_items(study, ["i0"])
    assert summary(study) == {"Refund": (1, 9, 2)}

    row_id = failure_modes.error_analysis(study).notes[0].row_id
    with study.write() as (session, _, _):
        seals.add_seal(session, study.study_id, seals.cutoff_covering(numbered_items(10)))
    assert summary(study) == {"Refund": (0, 0, 0)}
    assert failure_modes.noted_item(study, row_id) is None
    assert reading.earlier_card(study, 1) is None


def test_held_out_items_are_not_dealt(sqlite_owner):
    everything = numbered_items(12)
    study, cutoff = make_study(sqlite_owner, (), everything), seals.cutoff_covering(everything[:1])
    with study.write() as (session, _, _):
        seals.add_seal(session, study.study_id, cutoff)
    assert set(read_all(study, {})) == {i.id for i in everything if not seals.covers(cutoff, i)}


def test_a_draft_has_examples_that_name_no_item(sqlite_owner):
    people = {"a": "Okafor", "b": "Lindqvist", "c": "Tanaka"}
    chats = [
        Item(key, task=f"{name} wants a refund", output="Done") for key, name in people.items()
    ]
    study = make_study(sqlite_owner, (), chats)
    read_all(study, {key: f"Promised {name} a refund" for key, name in people.items()})
    mode = sort(study, "False refund", "refund")
    draft = failure_modes.draft_criterion(study, mode)
    assert (
        draft.answers["yes"].count("- ") == draft.answers["yes"].count("Promised … a refund") == 1
    )
    assert (draft.passing, current_rubric(study)) == (("no",), [])
    for _ in range(2):
        failure_modes.make_criterion(study, mode, draft)
    assert current_rubric(study) == [draft]
    assert failure_modes.error_analysis(study).occurrences[0].mode.criterion == draft.name


@pytest.mark.parametrize(
    ("name", "note", "question"),
    [
        ("Rude tone", "dismissive", "Does this failure occur: “Rude tone”?"),
        ("Data inventada", "Inventou a data", "Esta falha ocorre: “Data inventada”?"),
        ("Fecha inventada", "Inventó la fecha", "¿Ocurre este fallo: “Fecha inventada”?"),
    ],
)
def test_a_draft_is_in_the_language_of_its_failure_mode(sqlite_owner, name, note, question):
    study = make_study(sqlite_owner, (), [Item("a", output="Ok")])
    read_all(study, {"a": note})
    assert failure_modes.draft_criterion(study, sort(study, name, note)).question == question


@pytest.mark.parametrize("file", ["notes.csv", "notes.xlsx", "notes.jsonl", "study.xlsx"])
def test_notes_travel_whole_and_import_once(sqlite_owner, cli, file):
    study = read_study(sqlite_owner)
    sort(study, "=Refund", "refund")
    failure_modes.rename_mode(study, sort(study, "Rude", "rude", "ever"), "Rude", "@curt")
    what = "all" if file == "study.xlsx" else "notes"
    copy = make_study(sqlite_owner, (), numbered_items(10 * (what == "notes")), name="copy")
    cli("export", what, "study", "--out", file)
    for name in ("copy", "copy", "study"):
        cli("import", what, name, file)

    def held(access):
        found = failure_modes.error_analysis(access)
        notes = [(n.item_id, n.annotator, n.text, len(n.failure_modes)) for n in found.notes]
        return notes, summary(access), [each.mode.description for each in found.occurrences]

    assert held(copy) == held(study)
    assert (len(list_imports(copy)), len(list_imports(study))) == (1, 0)
    undo_last(copy)
    assert held(copy) == ([], {}, [])


def test_a_workbook_keeps_the_sorting_of_notes_on_labels(sqlite_owner, cli):
    study = make_study(sqlite_owner, study_items=numbered_items(2))
    add_labels(study, [Label("i0", "grounded", "first", "no", "refund ")])
    sort(study, "Refund", "refund")
    cli("export", "all", "study", "--out", "study.xlsx")
    cli("create", "copy")
    cli("import", "all", "copy", "study.xlsx")
    assert summary(sqlite_owner.study("copy")) == {"Refund": (0, 0, 1)}


def test_a_teams_own_sheet_is_read_or_refused_whole(owner):
    study = make_study(owner, (), numbered_items(3))
    sheet = "ID;Comentário;Failure mode\ni0;grosseiro;Tom\ni1;;\ni2;seco;tom\n"
    with pytest.raises(FileProblemsError) as refused:
        import_notes(study, f"{sheet}i9;x;\n".encode("cp1252"), "notas.csv")
    assert [problem.rows for problem in refused.value.problems] == [[5]] and not summary(study)
    outcome = import_notes(study, sheet.encode("cp1252"), "notas.csv")
    assert (left_out(outcome.left_out), summary(study)) == ({"note_empty": 1}, {"Tom": (0, 0, 2)})

    read_all(study, {"i1": "rude"})
    sort(study, "Tom", "rude")
    undo_last(study)
    assert summary(study) == {"Tom": (1, 3, 0)}


def test_undoing_an_import_keeps_the_items_that_people_wrote_on(owner):
    study = make_study(owner, ())
    import_items(study, numbered_items(3))
    reading.submit(study, submission(reading.next_card(study), None, note="rude"))
    import_notes(study, b"item_id,note\ni0,a\ni1,b\ni2,c", "notes.csv")
    plan = plan_undo(study, list_imports(study)[0].id)
    found = {note.code: note.rows for note in undo_import(study, plan).consequences}
    assert found == {ImportCode.ITEMS_STAY: 1, ImportCode.NOTES_STAY: 1, ImportCode.NOTES_GO: 2}
    assert failure_modes.error_analysis(study).notes == []
    import_items(study, numbered_items(3))
    assert "rude" in [note.text for note in failure_modes.error_analysis(study).notes]
