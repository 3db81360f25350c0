import pytest
from openpyxl import load_workbook

from tests.support.calibrated import calibrated_study, outputs
from tests.support.importing import load, rows_of
from tests.support.studies import GROUNDED, HELPFUL, add_labels, make_study, numbered_items
from tests.support.triage import triaged
from workbench.domain.errors import WorkbenchError
from workbench.domain.item import Item
from workbench.domain.label import Label
from workbench.domain.sample import SampleDesign
from workbench.formats.guessing import first_guess
from workbench.formats.roles import RowKind
from workbench.formats.tables import read_tables
from workbench.store.triages import numbered_triage
from workbench.workflows.evidence import load_evidence
from workbench.workflows.importing import Choices
from workbench.workflows.importing.recalling import adds_only_labels, recall_mapping
from workbench.workflows.labelling.sheets import sample_sheet
from workbench.workflows.sampling import draw_sample
from workbench.workflows.team import load_team
from workbench.workflows.triage.elsewhere import import_reviews
from workbench.workflows.triage.evidence import read_batch


def test_the_sample_s_sheet_asks_each_question_and_starts_with_unanswered_items(sqlite_owner):
    study = make_study(sqlite_owner, (GROUNDED, HELPFUL), numbered_items(30))
    draw_sample(study, SampleDesign(8))
    first, second, *rest = sample_sheet(study).head()
    assert (first["criterion_question"], first["allowed_answers"]) == (
        GROUNDED.question,
        "yes: All of it is backed.\nno: Some of it is not.\ncan't tell",
    )
    assert (second["item_id"], second["criterion"]) == (first["item_id"], "helpful")
    ids = [row["item_id"] for row in (first, *rest[::2])]
    imported = load_evidence(study, "grounded").items["external_id"].tolist()
    assert ids != imported and sorted(ids) == sorted(imported)
    add_labels(study, [Label(ids[0], "grounded", "ana", "yes")])
    assert [row["item_id"] for row in sample_sheet(study).head()[::2]] == [*ids[1:], ids[0]]


@pytest.mark.parametrize("what", ["labels", "all"])
def test_a_half_filled_sheet_brings_its_labels_and_nothing_else(sqlite_owner, cli, tmp_path, what):
    items = [Item(f"00{n}", output=f"={n}") for n in range(4)]
    study = make_study(sqlite_owner, (GROUNDED, HELPFUL), items)
    before, path = rows_of(study, RowKind.ITEMS), tmp_path / "sheet.xlsx"
    cli("export", "items", "study", "--sample", "--out", path)
    book = load_workbook(path)
    header, *rows = book.active.rows
    who, label = ([cell.value for cell in header].index(c) for c in ("annotator", "label"))
    for row, answer in zip(rows, ("Sim", 4, "no"), strict=False):
        row[who].value, row[label].value = "ana", answer
    book.save(path)

    summary, *notes = cli("import", what, "study", path).stderr.splitlines()
    assert summary.startswith("Imported 3 labels.")
    [left_out] = (note for note in notes if note.startswith("Left out"))
    assert left_out.startswith("Left out: 5 rows")
    assert rows_of(study, RowKind.ITEMS) == before


def test_a_name_typed_for_one_sheet_does_not_hide_the_next_one_s_names(sqlite_owner):
    study = make_study(sqlite_owner, study_items=numbered_items(1))
    header = "item_id,annotator,label\n"
    typed = Choices(columns={"annotator": ""}, constants={"annotator": "ana"})
    load(study, RowKind.LABELS, f"{header}i0,,yes", typed)
    tables = read_tables(f"{header}i0,bo,no".encode(), "next.csv")
    assert not recall_mapping(study, tables, RowKind.LABELS, [GROUNDED]).choices.metadata


def test_a_cell_may_say_that_one_cannot_tell(sqlite_owner):
    study = make_study(sqlite_owner, study_items=numbered_items(4))
    text = "item_id,annotator,label\ni0,ana,Can\u2019t tell\ni1,ana,Não sei\ni2,ana,no sé\ni3,ana,?"
    load(study, RowKind.LABELS, text, Choices(read_as={"no sé": "no", "grounded:?": "can't tell"}))
    [ana] = load_team(study).members
    assert (ana.skips, ana.labels) == (3, 1)


def test_a_name_beside_a_batch_s_sheet_is_for_its_unsigned_rows_and_a_note_is_kept(sqlite_owner):
    study, _ = calibrated_study(sqlite_owner)
    batch = triaged(study, outputs(0, 3, 0))
    text = "item_id,annotator,label,note\ni0,ana,yes,\ni1,,no,\ni2,,,Unclear"
    import_reviews(study, batch, text.encode(), "reviews.csv", "bo")
    with study.read() as (session, own, _):
        given = read_batch(session, numbered_triage(session, own.id, batch)).labels
    assert given["annotator"].tolist() == ["ana", "bo", "bo"]


def test_a_batch_s_sheet_is_sent_to_triage(sqlite_owner):
    study = make_study(sqlite_owner, study_items=numbered_items(1))
    text = "item_id,output,criterion,criterion_version,annotator,label\nx,Hi,grounded,1,ana,yes"
    with pytest.raises(WorkbenchError, match="on the Triage page"):
        load(study, RowKind.LABELS, text)


def test_a_sheet_is_taken_for_labels_however_the_items_were_mapped(sqlite_owner, cli, tmp_path):
    study = make_study(sqlite_owner)
    load(study, RowKind.ITEMS, "id,task,output\na,Q,Hi", Choices(columns={"task": ""}))
    load(study, RowKind.ITEMS, "id,task,output\nb,Q,Ho")
    cli("export", "items", "study", "--sample", "--out", "sheet.csv")
    tables = read_tables(tmp_path / "sheet.csv", "sheet.csv")
    assert recall_mapping(study, tables, None, [GROUNDED]).holds is None
    guesses = [first_guess(tables, [GROUNDED], Choices(), has_items=h)[0] for h in (True, False)]
    assert guesses == [RowKind.LABELS, RowKind.ITEMS]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id,output,label\na,Hi,yes\nb,Ho,no", True),
        ("id,output,rater_ana\na,Hi,yes\nb,Ho,no", True),
        ("id,output,rater_ana\na,Hi,yes\nc,New,no", False),
        ("id,output,rater_ana\na,Another release,yes", False),
        ("id,output,context,rater_ana\na,Hi,Forgotten,yes", False),
        ("id,output,rater_ana,judge_jev\na,Hi,yes,0.9", False),
        ("id,output\na,Hi", False),
    ],
)
def test_a_lead_s_own_copy_of_the_items_may_add_only_labels(sqlite_owner, text, expected):
    study = make_study(sqlite_owner, study_items=[Item("a", output="Hi"), Item("b", output="Ho")])
    tables = read_tables(text.encode(), "mine.csv")
    assert adds_only_labels(study, tables, [GROUNDED], Choices()) is expected
