import pandas as pd
from playwright.sync_api import expect

from tests.support.browser import fill, go_to, press, settled
from tests.support.studies import GROUNDED, add_labels, make_study
from tests.support.uploads import confirm_import, pick_file
from workbench.analysis.thresholds.confirmation import attempts_on
from workbench.domain.item import Item
from workbench.domain.label import Label
from workbench.domain.policy import Limits
from workbench.domain.run import Coverage
from workbench.domain.sample import SampleDesign
from workbench.judges.kinds import parse_judge
from workbench.presentation.thresholds.caveats import choice_warnings
from workbench.workflows.evidence import load_judged
from workbench.workflows.judging.run import run_judge
from workbench.workflows.sampling import draw_sample
from workbench.workflows.thresholds import choose, load_analysis, saved_policies

WORDS = [f"w{n}" for n in range(20)]


def test_a_lead_judges_the_pool_draws_and_saves_the_confirmed_rule(
    sqlite_owner, server, visit, tmp_path
):
    def label(ids):
        said = [Label(i, "grounded", "ana", "yes" if int(i) % 20 > 9 else "no") for i in ids]
        add_labels(access, said)

    items = [
        Item(str(n), output=" ".join(WORDS[: n % 20]), reference=" ".join(WORDS))
        for n in range(400)
    ]
    access = make_study(sqlite_owner, (GROUNDED,), items)
    draw_sample(access, SampleDesign(50))
    run_judge(access, parse_judge({"name": "overlap", "kind": "rouge_l"}), Coverage())
    label(load_judged(access, None, "overlap").items["external_id"])

    page = visit(server.lead_link, "Thresholds")
    page.get_by_text("Confirmation draws", exact=True).click()
    settled(page)
    fill(page, "Items to label", "80")
    expect(page.get_by_text("The pool is judged first").first).to_be_visible()
    page.get_by_role("button", name="Confirm with 80 items").last.click()
    page.get_by_role("button", name="Judge the pool, and draw").dblclick()
    expect(page.locator(".wb-headline")).to_contain_text("0 of 80 outputs labelled")

    [attempt] = attempts_on(load_judged(access, None, "overlap"))
    label(attempt.drawn.items["external_id"][:5])
    page.reload()
    with page.expect_download() as download:
        page.get_by_role("link", name="Sheet to fill in").click()
    sheet = pd.read_excel(download.value.path())
    sheet["label"] = (sheet["item_id"] % 20 > 9).map({True: "Sim", False: "Não"})
    sheet[:40].to_csv(tmp_path / "sheet.csv", index=False)
    sheet[40:].assign(annotator=["ana", *[None] * 34]).to_csv(tmp_path / "rest.csv", index=False)
    go_to(page, "Data")
    pick_file(page, tmp_path / "sheet.csv")
    expect(page.get_by_role("button", name="Import ")).to_be_disabled()
    fill(page, "Name of the annotator", "ana")
    assert confirm_import(page) == "Imported 40 labels."
    pick_file(page, tmp_path / "rest.csv")
    fill(page, "Who gave the labels that name nobody", "ana")
    assert confirm_import(page) == "Imported 35 labels."
    stricter = choose(load_analysis(access, None, "overlap", Limits(0.01)), None, None)
    assert "cannot prove a stricter one" in choice_warnings(stricter)[-1]

    go_to(page, "Home")
    press(page, "Look over the policy, and save it")
    expect(page.locator(".wb-headline")).to_contain_text("with 95% confidence at most 1 in 10")
    press(page, "Save the policy")
    expect(page.get_by_text("This is the saved policy.")).to_be_visible()
    expect(page.get_by_text("Certified by a confirmation draw, and")).to_be_visible()
    assert saved_policies(access)[0].policy.confirmed_zones == ["accept"]
