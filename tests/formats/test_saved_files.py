"""A file as people really save it gives the same result as a clean one."""

import gzip
import io
import json

import pandas as pd
import pytest

from tests.support.files import json_lines, problems_of, workbook
from tests.support.studies import GROUNDED
from workbench.domain.errors import WorkbenchError
from workbench.domain.item import Item
from workbench.formats.reading import read_items, read_verdicts
from workbench.formats.records.mapping import Choices

CLEAN = 'id,task,output\na1,"Qual é o preço, afinal?",São €5\na2,Where?,"Two\nlines, ""quoted"""\n'
SEMICOLONS = (
    'id;task;output\na1;Qual é o preço, afinal?;São €5\na2;Where?;"Two\nlines, ""quoted"""\n'
)
ROWS = [
    {"id": "a1", "task": "Qual é o preço, afinal?", "output": "São €5"},
    {"id": "a2", "task": "Where?", "output": 'Two\nlines, "quoted"'},
]
ITEMS = [Item(**row) for row in ROWS]
GRID = [["id", "task", "output"], *(list(row.values()) for row in ROWS)]
SAVED = {
    "clean": CLEAN.encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "UTF-16 with tabs": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "semicolons": SEMICOLONS.encode(),
    "Excel's delimiter line": f"sep=;\n{SEMICOLONS}".encode(),
    "title": f"Review, second round\n\n{CLEAN}".encode(),
    "padded title": f"Review;;\nOutput;of March;\n;;\n{SEMICOLONS}".encode(),
    "empty rows": CLEAN.replace("\na", "\n,,\n\n  \na").encode() + b",,\n",
    "empty columns": SEMICOLONS.replace(";", ";;").replace("\na", ";\na").encode(),
    "header case and spaces": CLEAN.replace("id,task,output", " Item ID ,TASK,Output ").encode(),
    "other spellings": CLEAN.replace("task,output", "Pergunta,response").encode(),
    "repeated header": CLEAN.replace("a2", "id,task,output\na2").encode(),
    "repeated row": (CLEAN + CLEAN.splitlines()[1]).encode(),
    "spaces after commas": b'id, task, output\na1, "Qual \xc3\xa9 o pre\xc3\xa7o, afinal?", '
    + 'São €5\na2, Where?, "Two\nlines, ""quoted"""'.encode(),
    "gzip": gzip.compress(CLEAN.encode()),
    "JSON Lines": json_lines(ROWS),
    "JSON Lines from Windows": json_lines(ROWS).decode().replace("\n", "\r\n\r\n").encode("utf-16"),
    "JSON": json.dumps(ROWS, indent=2).encode("utf-8-sig"),
    "JSON in an envelope": json.dumps({"count": 2, "data": ROWS}).encode(),
    "Excel": workbook(Sheet1=GRID),
    "Excel with a title and a margin": workbook(
        Notes=[["Read me first"]], Data=[["Review"], [], *([None, *row] for row in GRID), []]
    ),
    "Parquet": pd.DataFrame(ROWS, index=[3, 1]).to_parquet(),
}


@pytest.mark.parametrize("saved", SAVED)
def test_every_way_of_saving_gives_the_same_items(saved):
    assert read_items(SAVED[saved], "items") == ITEMS


def test_a_data_frame_is_read_like_a_file():
    frame = pd.DataFrame(ROWS).assign(context=[None, float("nan")]).set_index("id")
    assert read_items(frame, "items") == ITEMS


def test_byte_order_mark_semicolons_and_decimal_commas():
    clean = b"item_id,judge,probability\na,j,0.93\n"
    saved = "item_id;judge;probability\r\na;j;0,93\r\n".encode("utf-8-sig")
    assert read_verdicts(saved, "v.csv", [GROUNDED]) == read_verdicts(clean, "v.csv", [GROUNDED])
    assert read_verdicts(saved, "v.csv", [GROUNDED])[0].verdict.probability == 0.93


def test_ids_and_missing_looking_words_stay_text():
    items = read_items(b"id,output\n007,NA\n7,None\n7.0,null\n", "items.csv")
    assert [(i.id, i.output) for i in items] == [("007", "NA"), ("7", "None"), ("7.0", "null")]


def test_an_empty_or_true_output_is_an_item():
    rows = [{"output": value} for value in ("", True, None, 0, {"sum": 3})]
    outputs = [item.output for item in read_items(json_lines(rows), "items.jsonl")]
    assert outputs == ["", "true", "", "0", '{"sum": 3}']
    assert read_items(b"id,output\na,\n", "items.csv") == [Item("a", output="")]


def test_numbers_in_a_spreadsheet_are_ids_without_a_decimal_point():
    frame = pd.DataFrame({"id": [7.0, 12.0], "output": ["x", "y"]})
    assert [item.id for item in read_items(frame.to_parquet(), "items.parquet")] == ["7", "12"]


def test_utf_8_that_mentions_another_charset_is_still_utf_8():
    [item] = read_items("output\n<meta charset=windows-1252> não\n".encode(), "items.csv")
    assert item.output.endswith("não")


def test_repeated_answers_without_ids_stay_apart_and_keep_their_ids():
    ids = [item.id for item in read_items(b"output\nYes\nNo\nYes\n", "items.csv")]
    reordered = read_items(json_lines({"output": o} for o in ("No", "Yes", "Yes")), "items.jsonl")
    assert len(set(ids)) == 3
    assert set(ids) == {item.id for item in reordered}


def test_nested_fields_are_mapped_by_path_and_the_rest_is_metadata():
    row = {"run": {"in": {"q": "Why?"}, "lang": "pt"}, "choices": [{"text": "No"}, {"text": "So"}]}
    choices = Choices({"task": "run.in.q", "output": "choices[-1].text"})
    [item] = read_items(json_lines([row]), "items.jsonl", choices)
    assert (item.task, item.output, item.metadata["run.lang"]) == ("Why?", "So", "pt")


def test_a_list_in_a_cell_is_a_list_unless_it_is_the_output():
    [item] = read_items(b'reference,output\n"[""a"", ""b""]","[""a""]"\n', "items.csv")
    assert (item.reference, item.output) == (["a", "b"], '["a"]')


def test_a_pair_needs_both_outputs():
    [pair] = read_items(b"id,response_a,response_b\np,One,\n", "items.csv")
    assert (pair.output, pair.output_a, pair.output_b) == (None, "One", "")
    assert "No column is the output b" in problems_of(read_items, b"output_a\nx\n", "items.csv")[0]


def test_two_columns_that_could_be_the_output_are_not_guessed_between():
    content = b"answer,response\nGold,Model\n"
    assert problems_of(read_items, content, "items.csv") == [
        'items.csv: "answer" and "response" could each be the output. '
        "Choose one (--map output=COLUMN)."
    ]
    [item] = read_items(content, "items.csv", Choices({"output": "Response"}))
    assert (item.output, item.metadata) == ("Model", {"answer": "Gold"})


def test_all_that_is_wrong_with_items_is_listed_at_once():
    content = b"id,output,weight\na,One,2\na,Other,2\nb,Yes, really,2\nc,Three,0\nTotal,,4\n"
    problems = problems_of(read_items, content, "items.csv")
    assert [problem.partition(": ")[0] for problem in problems] == [
        'items.csv, row 3, column "id"',
        "items.csv, row 4",
        'items.csv, row 5, column "weight"',
        "items.csv, row 6",
    ]
    assert "also on row 2" in problems[0]
    assert 'quotation marks around any cell that holds ","' in problems[1]


def test_a_sheet_must_be_named_when_several_could_be_meant():
    content = workbook(March=GRID, April=GRID[:2])
    with pytest.raises(WorkbenchError, match=r'--sheet.*"March", "April"'):
        read_items(content, "items.xlsx")
    assert read_items(content, "items.xlsx", Choices(sheet="april")) == ITEMS[:1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b'id,output\na,"Never closed\nb,Two\n', "row 2: a quotation mark"),
        (b'{"output": "a"}\n{"output": "b\n', "row 2 is not valid JSON"),
        (b'{"output": "a"}\n7\n', "row 2 is not an object"),
        (b'[{"output": "a"},', "ends before its array does"),
        (SAVED["Excel"][:900], "damaged or cut short"),
        (SAVED["Parquet"][:-20], "damaged or cut short"),
        (SAVED["gzip"][:-9], "damaged or cut short"),
        (b"\xd0\xcf\x11\xe0 and so on", "old Excel file"),
        (b"%PDF-1.7\n", "is not a table"),
        (b"id,text\na,b\n", 'No column is the output.*Its columns: "id", "text"'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_names_the_cause(content, message):
    with pytest.raises(WorkbenchError, match=message):
        read_items(content, "items")


def test_a_mapping_that_names_no_column_or_role_is_refused():
    with pytest.raises(WorkbenchError, match='no column "reply"'):
        read_items(CLEAN.encode(), "items.csv", Choices({"output": "reply"}))
    with pytest.raises(WorkbenchError, match='no role "outptu"'):
        read_items(CLEAN.encode(), "items.csv", Choices({"outptu": "task"}))


def test_excel_s_own_escapes_and_dates_are_read():
    buffer = io.BytesIO()
    pd.DataFrame({"output": ["a_x000D_\nb"], "day": [pd.Timestamp("2026-03-01")]}).to_excel(
        buffer, index=False
    )
    [item] = read_items(buffer.getvalue(), "items.xlsx")
    assert (item.output, item.metadata) == ("a\r\nb", {"day": "2026-03-01T00:00:00"})


def test_a_text_that_a_script_saved_as_a_formula_is_still_that_text():
    assert read_items(workbook(Sheet=[["output"], ["=1+1"]]), "items.xlsx")[0].output == "=1+1"
