import pandas as pd
from playwright.sync_api import expect

from tests.support.browser import choose, fill, press, settled
from tests.support.studies import make_study, numbered_items
from workbench.domain.sample import SampleDesign
from workbench.workflows.sampling import draw_sample, summarise_sample


def test_a_top_up_adds_what_was_asked_once_and_discarding_asks_first(sqlite_owner, server, visit):
    make_study(sqlite_owner, study_items=numbered_items(7), name="small")
    study = make_study(sqlite_owner, study_items=numbered_items(200))
    draw_sample(study, SampleDesign(10))
    page = visit(server.lead_link, "Sample", locale="pt-BR")
    with page.expect_download() as download:
        page.get_by_role("link", name="Excel").first.click()
    assert pd.read_excel(download.value.path())["Drawn"].tolist() == [10]
    fill(page, "Items to add", "20")
    draw_sample(study, SampleDesign(15))
    press(page, "Top up the sample")
    expect(page.get_by_role("alert")).to_contain_text("now has 15 items")
    expect(page.get_by_label("Items to add", exact=True)).to_have_value("20")

    page.get_by_role("button", name="Top up the sample").dblclick(delay=60)
    expect(page.get_by_text("label 35 of the 200 items")).to_be_visible()
    settled(page)
    # The second click of a slower hand.
    press(page, "Top up the sample")
    assert summarise_sample(study).size == 35

    fill(page, "Items to add", "170")
    press(page, "Top up the sample")
    expect(page.get_by_text("Drew the 165 items that remained")).to_be_visible()

    press(page, "Discard this sample")
    expect(page.get_by_role("dialog")).to_contain_text("sample of 200 items")
    assert [draw.drawn for draw in summarise_sample(study).draws] == [10, 5, 20, 165]
    page.get_by_role("dialog").get_by_role("button", name="Discard this sample").click()
    expect(page.get_by_text("No sample is drawn")).to_be_visible()

    for name, size in (("small", "7"), ("study", "200")):
        choose(page, "Study", name)
        expect(page.get_by_label("Items", exact=True)).to_have_value(size)
