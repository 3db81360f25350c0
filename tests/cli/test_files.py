import json

import pandas as pd
import pytest

from tests.support.needs import shared_path
from tests.support.studies import make_study, numbered_items


def save_as_in_brazil(source, target):
    """Windows-1252, semicolons, decimal commas, Sim and Não, and ? for what the encoding lacks."""
    if source.suffix == ".jsonl":
        frame = pd.read_json(source, lines=True, dtype=False)
        frame = frame.map(lambda cell: json.dumps(cell) if isinstance(cell, list) else cell)
    else:
        frame = pd.read_csv(source)
        frame["label"] = frame["label"].map({"yes": "Sim", "no": "Não"})
    text = frame.to_csv(sep=";", decimal=",", index=False, lineterminator="\r\n")
    target.write_bytes(text.encode("cp1252", errors="replace"))
    return target


def test_nq301_saved_by_a_brazilian_excel_gives_the_same_report(cli, dataset, tmp_path):
    folder = shared_path("datasets/nq301")
    dataset("nq301")
    cli("create", "brasil", "--rubric", folder / "rubric.toml")
    for holds, name, *options in (
        ("items", "items.jsonl"),
        ("labels", "labels.csv"),
        ("labels", "adjudicated.csv", "--final"),
        ("verdicts", "verdicts.csv"),
    ):
        cli(
            "import",
            holds,
            "brasil",
            save_as_in_brazil(folder / name, tmp_path / "f.csv"),
            *options,
        )
    clean, saved = (
        json.loads(cli("report", study, "--json").stdout)["criteria"]
        for study in ("nq301", "brasil")
    )
    assert saved == clean
    bem = saved["acceptable"]["judges"]["bem"]
    assert (bem["confusion"], bem["missing"]) == ([[599, 217], [71, 601]], 2)


def test_a_wide_sheet_is_refused_then_explained_then_exported(cli, sqlite_owner, tmp_path):
    make_study(sqlite_owner)
    (tmp_path / "sheet.csv").write_text("id,reply,Ana,GPT\n1,=1+1,good,no\n2,Two,no,93%\n")
    command = ["import", "all", "study", "sheet.csv", "--map", "annotator:ana=Ana"]
    refusal = cli(*command, expect=2)
    assert 'sheet.csv, row 2, column "Ana": "good" is not a label' in refusal.stderr
    done = cli(*command, "--read-as", "good=yes", "--set", "blind=yes", "--hand-picked")
    assert not done.stdout and "Imported 2 items and 2 labels." in done.stderr.splitlines()
    assert sqlite_owner.study("study").study().hand_picked

    cli("export", "labels", "study", "--out", "labels.jsonl")
    labels = pd.read_json(tmp_path / "labels.jsonl", lines=True)
    assert labels[["label", "blind"]].to_numpy().tolist() == [["yes", True], ["no", True]]
    cli("export", "all", "study", "--out", "study.xlsx")
    sheets = pd.read_excel(tmp_path / "study.xlsx", sheet_name=None)
    assert list(sheets) == ["items", "labels", "verdicts", "criteria", "study"]
    assert sheets["items"]["output"].tolist() == ["=1+1", "Two"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("import items study absent.csv", "Cannot read absent.csv"),
        ("import items study absent.csv --map output", 'two parts joined by "="'),
        ("export items study --out items.txt", "in one of .jsonl"),
        ("export items study --out absent/items.csv", "Cannot write absent/items.csv"),
    ],
)
def test_bad_arguments_name_the_cause_and_leave_no_file(
    cli, sqlite_owner, tmp_path, arguments, message
):
    make_study(sqlite_owner)
    assert message in cli(*arguments.split(), expect=2).stderr
    assert all(path.name.startswith("workbench.db") for path in tmp_path.iterdir())


def test_deleting_asks_for_the_study_s_name(cli, sqlite_owner):
    make_study(sqlite_owner, study_items=numbered_items(2))
    assert "2 items" in cli("delete", "study", expect=2).stderr
    assert len(sqlite_owner.studies()) == 1
    cli("delete", "study", typed="study\n")
    assert sqlite_owner.studies() == []


def test_several_files_at_once_and_the_next_with_no_mapping(cli, sqlite_owner, tmp_path):
    make_study(sqlite_owner)
    for name, row in (("a", "1,One"), ("b", "2,Two"), ("c", "3,Three")):
        (tmp_path / f"{name}.csv").write_text(f"id,Bot\n{row}\n")
    cli("import", "items", "study", "a.csv", "absent.csv", "--map", "output=Bot", expect=2)
    cli("import", "items", "study", "a.csv", "b.csv", "--map", "output=Bot")
    cli("import", "items", "study", "c.csv", "--afresh", expect=2)
    assert 'as in "b.csv"' in cli("import", "items", "study", "c.csv").stderr
    listed = json.loads(cli("imports", "study", "--json").stdout)
    assert [(each["file"], each["items"]) for each in listed] == [(f"{n}.csv", 1) for n in "abc"]
