"""What is written reads back the same, and never runs as a formula."""

import csv
import io
from functools import partial

import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from tests.support.studies import GROUNDED
from workbench.domain.errors import WorkbenchError
from workbench.domain.item import Item
from workbench.domain.verdict import Verdict
from workbench.formats.exports import items_table, verdicts_table
from workbench.formats.paths import replacing
from workbench.formats.reading import read_items, read_verdicts
from workbench.formats.records.verdicts import RecordedVerdict
from workbench.formats.spreadsheet import to_csv
from workbench.formats.writing import to_bytes, writer_for

FILES = [f"f.{ending}" for ending in ("csv", "tsv", "xlsx", "parquet", "json", "jsonl")]
FORMULAS = ["=1+1", "+55 11", "- a bullet", "@SUM(A1)", "\t=cmd", " =1"]
AWKWARD = [*FORMULAS, "'=x", "''-", "'", "_x000D_", "_x005F_", "x005F_", "\r", "\r\n", "\0", '"']
AWKWARD += ["#N/A", "NA", "007", " ", ";", ",", "\u2028", "\ufeff", "id", "output", "\uffff"]
texts = st.lists(st.text(min_size=1) | st.sampled_from(AWKWARD), min_size=1, max_size=4).map(
    "".join
)
briefly = settings(max_examples=60)


def written(items, file_name):
    table = items_table(lambda: ((item, None) for item in items))
    return to_bytes(partial(writer_for(file_name), table))


@pytest.mark.parametrize("file_name", FILES)
@briefly
@given(st.lists(st.tuples(texts, texts, texts), min_size=1, max_size=5))
@example([(text, text, text) for text in AWKWARD])
def test_any_text_survives_every_format(file_name, rows):
    items = [
        Item(f"i{n}", task=task, reference=[task, note], output=output, metadata={"remark": note})
        for n, (task, output, note) in enumerate(rows)
    ]
    assert read_items(written(items, file_name), file_name) == items


@pytest.mark.parametrize("file_name", FILES)
@briefly
@given(st.floats(0, 1), st.floats(allow_nan=False, allow_infinity=False), texts)
@example(0.1 + 0.2, 1.234, "-")
def test_any_number_survives_every_format(file_name, probability, score, rationale):
    verdict = Verdict("a", "grounded", probability=probability, score=score, rationale=rationale)
    table = verdicts_table(lambda: [RecordedVerdict("j", "v", verdict, 1)])
    content = to_bytes(partial(writer_for(file_name), table))
    assert read_verdicts(content, file_name, [GROUNDED])[0].verdict == verdict


json_values = st.recursive(
    st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)
names = st.text() | st.sampled_from(["id", "Answer", "metadata", "metadata.x", "messages", "noul"])


@briefly
@given(st.dictionaries(names, json_values, max_size=4), st.text() | st.lists(json_values))
@example({"data": 1, "annotations": 2, "eval": 3, "samples": 4, "x_noul": 0.5}, "")
@example({"rows": [{"a": 1}], "in_sample": 1, "stratum": 1, "sampling_probability": 1}, '["a"]')
def test_json_lines_is_exact(metadata, content):
    items = [Item("a", context=content, output=content, weight=1 / 3, metadata=metadata)]
    assert read_items(written(items, "f.jsonl"), "f.jsonl") == items


def test_no_cell_of_a_csv_file_begins_a_formula():
    items = [Item(str(n), output=text, metadata={"=name": -1.5}) for n, text in enumerate(FORMULAS)]
    header, *rows = csv.reader(io.StringIO(written(items, "f.csv").decode("utf-8-sig")))
    assert header == ["id", "output", "'=name"]
    assert [row[1:] for row in rows] == [[f"'{text}", "-1.5"] for text in FORMULAS]


def test_a_table_on_a_page_is_guarded_too():
    frame = pd.DataFrame({"@who": ["=1+1", None], "kappa": [-0.25, float("nan")], "n": [3, 4]})
    lines = to_csv(frame).decode("utf-8-sig").splitlines()
    assert list(csv.reader(lines)) == [
        ["'@who", "kappa", "n"],
        ["'=1+1", "-0.25", "3"],
        ["", "", "4"],
    ]


def test_excel_holds_formulas_as_text():
    items = [Item(str(n), output=text) for n, text in enumerate(FORMULAS)]
    cells = load_workbook(io.BytesIO(written(items, "f.xlsx"))).active["B"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in FORMULAS]


def test_a_text_too_long_for_excel_is_refused_and_not_cut():
    with pytest.raises(WorkbenchError, match='Row 1 of the items has more in "output"'):
        written([Item("a", output="x" * 32_768)], "f.xlsx")


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "items.csv"
    path.write_text("old")
    with pytest.raises(WorkbenchError, match="midway"), replacing(path) as file:
        file.write(b"new")
        raise WorkbenchError("midway")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("items.csv", "old")]
