import pytest
from openpyxl import load_workbook

from tests.support.importing import load, rows_of
from tests.support.studies import GROUNDED, HELPFUL, add_labels, make_study, numbered_items
from workbench.domain.item import Item
from workbench.domain.label import Label
from workbench.domain.sample import SampleDesign
from workbench.formats.guessing import first_guess
from workbench.formats.roles import RowKind
from workbench.formats.tables import read_tables
from workbench.workflows.evidence import load_evidence
from workbench.workflows.importing import Choices
from workbench.workflows.importing.recalling import adds_only_labels, recall_mapping
from workbench.workflows.labelling.sheets import sample_sheet
from workbench.workflows.sampling import draw_sample


def test_the_sample_s_sheet_asks_each_question_and_starts_with_unanswered_items(sqlite_owner):
    study = make_study(sqlite_owner, (GROUNDED, HELPFUL), numbered_items(30))
    draw_sample(study, SampleDesign(8))
    first, second, *rest = sample_sheet(study).head()
    assert (first["criterion_question"], first["allowed_answers"]) == (
        GROUNDED.question,
        "yes: All of it is backed.\nno: Some of it is not.",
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
