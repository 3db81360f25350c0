"""A page's address opens its study, and a download's gives what its tab shows."""

import json

from playwright.sync_api import expect

from tests.support.browser import choose, go_to, settled
from tests.support.studies import make_study, numbered_items
from workbench.domain.item import Item
from workbench.domain.sample import SampleDesign
from workbench.workflows.sampling import draw_sample


def save(page, link):
    with page.expect_download() as download:
        link.click()
    return download.value.suggested_filename, download.value.path().read_text("utf-8-sig")


def test_a_reload_a_shared_link_and_the_back_button_keep_the_study(sqlite_owner, server, visit):
    make_study(sqlite_owner, study_items=numbered_items(3), name="Março & abril")
    make_study(sqlite_owner, study_items=numbered_items(5), name="second")
    page = visit(server.lead_link)
    go_to(page, "Sample")
    expect(page).to_have_url(f"{server.url}/sample?study=second")
    make_study(sqlite_owner, study_items=numbered_items(7), name="newest")
    page.reload()
    expect(page.get_by_text("label all 5 items")).to_be_visible()

    choose(page, "Study", "Março & abril")
    page.get_by_role("link", name="Invite annotators").click()
    expect(page.get_by_role("heading", name="Team", level=1)).to_be_visible()
    settled(page)
    page.go_back()
    expect(page.get_by_text("label all 3 items")).to_be_visible()
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Team").click(button="middle")
    other_tab = opened.value
    other_tab.bring_to_front()
    expect(other_tab.get_by_role("combobox", name="Study")).to_have_value("Março & abril")

    other_tab.goto(f"{server.url}/sample?study=gone")
    expect(other_tab.get_by_text('There is no study "gone"')).to_be_visible()
    choose(other_tab, "Study", "newest")
    expect(other_tab.get_by_text("label all 7 items")).to_be_visible()


def test_each_tab_downloads_what_it_shows_also_after_a_restart(sqlite_owner, server, visit):
    long = Item("long", output="x" * 40_000)
    study = make_study(sqlite_owner, study_items=[*numbered_items(9), long], name="Bot: março")
    draw_sample(study, SampleDesign(2))
    page = visit(server.lead_link, "Sample")
    draw_sample(study, SampleDesign(5))
    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    expect(other_tab.get_by_text("label 5 of the 10 items")).to_be_visible()
    for tab, lines in ((other_tab, 3), (page, 2)):
        name, draws = save(tab, tab.get_by_role("link", name="CSV").first)
        assert (name, len(draws.splitlines())) == ("Bot-março-draws.csv", lines)
    other_tab.close()

    go_to(page, "Data")
    page.get_by_role("radio", name="JSON Lines").click()
    settled(page)
    link = page.get_by_role("link", name="Items").last
    outdated = link.get_attribute("href")
    server.kill()
    server.start()
    expect(link).not_to_have_attribute("href", outdated)
    name, items = save(page, link)
    assert (name, len(items.splitlines())) == ("Bot-março-items.jsonl", 10)

    with page.expect_popup() as popup:
        page.get_by_role("link", name="The whole study, for Excel").click()
    expect(popup.value.get_by_role("alert")).to_contain_text("32,767 characters")
    _, items = save(popup.value, popup.value.get_by_role("link", name="Bot-março-items.jsonl"))
    assert json.loads(items.splitlines()[-1])["output"] == long.output
