import json

import pytest

from tests.support.needs import shared_path
from tests.support.studies import add_labels, add_verdicts, make_study
from workbench.domain.item import Item
from workbench.domain.label import Label
from workbench.domain.verdict import Verdict


def test_report_as_text_json_and_html(dataset, cli, tmp_path):
    dataset("nq301")
    text = cli("report", "nq301", "--judge", "bem").stdout
    assert "bem caught 601 of 672 outputs that people failed (89%)" in text
    assert text.index("Decision") < text.index("h01 and h02") < text.index("Caveats")

    options = ("--json", "--html", "report.html", "--bands", "0.9", "--slice", "systems")
    judges = json.loads(cli("report", "nq301", *options).stdout)["criteria"]["acceptable"]["judges"]
    assert [(band["n"], band["passed"]) for band in judges["bem"]["bands"]] == [
        (915, 283),
        (573, 533),
    ]
    assert judges["gpt-4"]["slices"]["systems"]
    assert "caught 601 of 672" in (tmp_path / "report.html").read_text(encoding="utf-8")

    cli("report", "nq301", "--judge", "bem", "--summary", "--html", "summary.html")
    page = (tmp_path / "summary.html").read_text(encoding="utf-8")
    assert ("Risk taken" in page, page.count("<h2"), "<script" in page) == (True, 1, False)
    assert "not both" in cli("report", "nq301", "--summary", "--json", expect=2).stderr


def test_users_text_stays_text_and_a_bad_path_is_explained(sqlite_owner, cli):
    values = ["[bold]ação[/bold] :smile:", "\x1b[2Jwiped"]
    items = [Item(str(n), output="x", metadata={"tag": value}) for n, value in enumerate(values)]
    access = make_study(sqlite_owner, study_items=items)
    add_labels(access, [Label(item.id, "grounded", "[/ana]", "yes") for item in items])
    add_verdicts(access, "[red]j", [Verdict(item.id, "grounded", label="yes") for item in items])
    text = cli("report", "study").stdout
    assert all(typed in text for typed in (values[0], "[/ana]", "[red]j"))
    assert "\x1b" not in text
    piped = cli("report", "study", env={"PYTHONIOENCODING": "ascii"}, process=True)
    assert "a\\xe7\\xe3o" in piped.stdout
    assert "Cannot write" in cli("report", "study", "--html", "no/such.html", expect=2).stderr


def test_nq301_by_the_command_line_gives_the_known_figures(cli):
    folder = shared_path("datasets/nq301")
    roles = ("task=question", "reference=gold_answers", "output=answer", "group=question_id")
    cli("create", "nq", "--rubric", folder / "rubric.toml")
    cli("import", "items", "nq", folder / "items.jsonl", *(f"--map={role}" for role in roles))
    cli("import", "labels", "nq", folder / "labels.csv")
    cli("import", "labels", "nq", folder / "adjudicated.csv", "--final")
    cli("import", "verdicts", "nq", folder / "verdicts.csv")
    found = json.loads(cli("report", "nq", "--json").stdout)["criteria"]["acceptable"]
    people, bem = found["annotators"]["pairs"][0], found["judges"]["bem"]
    kappas = [each["kappa"]["value"] for each in (people, bem, found["judges"]["gpt-4"])]
    assert kappas == pytest.approx([0.7347, 0.6166, 0.6951], abs=5e-5)
    assert (people["a"], people["b"], people["kappa"]["n"]) == ("h01", "h02", 1483)
    assert (bem["confusion"], bem["missing"]) == ([[599, 217], [71, 601]], 2)
    assert (bem["bands"][-1]["passed"], bem["bands"][-1]["n"]) == (533, 573)
