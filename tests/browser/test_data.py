import io
import json

import pandas as pd
from playwright.sync_api import expect

from tests.support.browser import choose, fill, go_to, open_view, press
from tests.support.files import workbook
from tests.support.importing import ITEMS, rows_of
from tests.support.needs import shared_path
from tests.support.studies import make_study
from tests.support.uploads import confirm_import, pick_file, upload
from workbench.formats.rubric_file import read_rubric
from workbench.presentation.report import to_json
from workbench.workflows.contents import count_contents
from workbench.workflows.reporting import load_report

IMAGE = "![x](/fetched.png)"


def test_nq301_by_upload_gives_the_known_figures(sqlite_owner, server, visit):
    folder = shared_path("datasets/nq301")
    access = make_study(sqlite_owner, read_rubric((folder / "rubric.toml").read_bytes(), "rubric"))
    page = visit(server.lead_link, "Data")
    assert upload(page, folder / "items.jsonl") == "Imported 1,490 items."
    upload(page, folder / "labels.csv")
    upload(page, folder / "adjudicated.csv", final=True)
    upload(page, folder / "verdicts.csv")
    expect(page.get_by_text("holds 1,490 items, 4,686 labels and 4,467 verdicts")).to_be_visible()

    report = to_json(load_report(access))["criteria"]["acceptable"]
    [kappa] = [p["kappa"] for p in report["annotators"]["pairs"] if p["a"] + p["b"] == "h01h02"]
    assert (round(kappa["value"], 4), kappa["n"]) == (0.7347, 1483)
    bem, gpt = report["judges"]["bem"], report["judges"]["gpt-4"]
    assert (bem["confusion"], bem["missing"]) == ([[599, 217], [71, 601]], 2)
    assert (bem["bands"][-1]["passed"], bem["bands"][-1]["n"]) == (533, 573)
    assert [round(judge["kappa"]["value"], 4) for judge in (bem, gpt)] == [0.6166, 0.6951]


def test_one_sheet_leads_to_a_report_and_can_be_taken_away(sqlite_owner, server, visit, tmp_path):
    access = make_study(sqlite_owner, rubric=())
    rows = [
        [f"Texto {n}", ["Sim", IMAGE, "?"][n % 3], ["Sim", "Não"][n % 2], n / 12] for n in range(12)
    ]
    sheet = tmp_path / "sheet.xlsx"
    sheet.write_bytes(workbook(Março=[["Revisão"], [IMAGE, "Ana", "Rater 2", "jev prob"], *rows]))
    # A menu closes when the page scrolls, so the whole form is kept in view.
    page = visit(viewport={"width": 1366, "height": 2400})
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    open_view(page, server.lead_link, "Data")

    pick_file(page, sheet)
    choose(page, "Output", IMAGE)
    choose(page, "Ana holds", "A person's labels")
    fill(page, "Short name", "correta")
    fill(page, "Question", "A resposta está correta?")
    press(page, "Add criterion")
    press(page, "Import items, labels and verdicts")
    expect(page.get_by_role("alert")).to_contain_text(f'rows 4, 7, 10, 13, column "Ana": "{IMAGE}"')
    assert count_contents(access).total() == 0
    choose(page, "fetched", "no")
    choose(page, "?” means", "(treat as missing)")
    assert confirm_import(page).startswith("Imported 12 items, 20 labels and 12 verdicts.")
    assert not [url for url in requests if "fetched.png" in url]
    assert to_json(load_report(access))["criteria"]["correta"]["judges"]["jev"]["n"] == 8

    link = page.get_by_role("link", name="The whole study").get_attribute("href")
    sheets = pd.read_excel(io.BytesIO(page.request.get(server.url + link).body()), sheet_name=None)
    assert [len(sheets[name]) for name in ("items", "labels", "verdicts")] == [12, 20, 12]
    assert visit().request.get(server.url + link).status == 403

    page.get_by_text("Delete this study").click()
    press(page, "Delete for good")
    expect(page.get_by_role("alert")).to_contain_text("Nothing was deleted")
    fill(page, "Type the study's name to confirm", "study")
    press(page, "Delete for good")
    expect(page.get_by_role("heading", name="Data", level=1)).to_have_count(0)
    assert sqlite_owner.studies() == []


def test_a_teams_own_headers_and_a_sheet_of_labels_alone(sqlite_owner, server, visit, tmp_path):
    access = make_study(sqlite_owner)
    outputs = [f"{n},When does shop {n // 2} open?,It opens at {n}.,0.{n}5" for n in range(6)]
    header = "Ticket #,User question,Reply,Judge probability"
    labels = [f"{n},yes,{'no' if n else ''}" for n in range(6)]
    (tmp_path / "outputs.csv").write_text("\n".join([header, *outputs]))
    (tmp_path / "labels.csv").write_text("\n".join(["Ticket #,Morning,Evening", *labels]))
    page = visit(server.lead_link, "Data")
    assert upload(page, tmp_path / "outputs.csv") == "Imported 6 items and 6 verdicts."
    press(page, "Group them by prompt")
    expect(page.get_by_text("Made 3 groups.")).to_be_visible()
    assert upload(page, tmp_path / "labels.csv") == "Imported 11 labels."
    [pair] = to_json(load_report(access))["criteria"]["grounded"]["annotators"]["pairs"]
    assert (pair["a"], pair["b"], pair["kappa"]["n"]) == ("Evening", "Morning", 5)
    (tmp_path / "more.csv").write_text("Ticket #,Probability grounded\n0,0.9\n1,0.2")
    pick_file(page, tmp_path / "more.csv")
    fill(page, "Name of the judge", "second")
    assert confirm_import(page).startswith("Imported 2 verdicts.")
    row = {"prompt": "When?", "completions": ["Now.", "Never."], "rm_scores": [7.5, 2]}
    (tmp_path / "rollouts.jsonl").write_text(json.dumps(row))
    assert upload(page, tmp_path / "rollouts.jsonl").startswith("Imported 2 items and 2 verdicts.")
    go_to(page, "Home")
    expect(
        page.get_by_text("6 of 8 items have a first label, and 5 have all").first
    ).to_be_visible()


def test_several_files_come_in_together_and_the_next_is_mapped_alike(
    sqlite_owner, server, visit, tmp_path
):
    access = make_study(sqlite_owner)
    rows = [{"id": 1, "model": model, "Bot": f"By {model}"} for model in ("old", "new")]
    (tmp_path / "run.json").write_text(json.dumps({"id": "run", "log": {"cases": rows}}))
    (tmp_path / "labels.csv").write_text("item_id,rater,label\n1/old,Ana,yes\n2/new,Ana,no")
    page = visit(server.lead_link, "Data", viewport={"width": 1366, "height": 1800})
    pick_file(page, [tmp_path / "labels.csv", tmp_path / "run.json"])
    page.get_by_role("tab", name="run.json").click()
    choose(page, "Output", "Bot")
    press(page, "Import items and labels from 2 files")
    expect(page.get_by_role("alert")).to_contain_text("labels.csv, row 3")
    assert count_contents(access).total() == 0
    (tmp_path / "labels.csv").write_text("item_id,rater,label\n1/old,Ana,yes\n1/new,Ana,no")
    pick_file(page, tmp_path / "labels.csv")
    expect(page.get_by_text("takes the place of")).to_be_visible()
    assert confirm_import(page).startswith("Imported 2 items and 2 labels from 2 files.")
    expect(page.get_by_role("button", name="Undo")).to_have_count(2)
    (tmp_path / "next.csv").write_text("id,model,Bot\n2,old,Again")
    pick_file(page, tmp_path / "next.csv")
    assert confirm_import(page) == "Imported 1 item."
    assert [row["id"] for row in rows_of(access, ITEMS)] == ["1/old", "1/new", "2/old"]
