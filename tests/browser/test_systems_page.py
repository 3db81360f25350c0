from playwright.sync_api import expect

from tests.support.browser import fill
from tests.support.releases import releases


def test_a_lead_draws_for_two_releases_and_reads_what_got_worse(sqlite_owner, server, visit):
    study = releases(sqlite_owner)
    page = visit(server.lead_link, "Systems")
    expect(page.locator(".wb-headline")).to_contain_text("Undecided")
    fill(page, "The gap that you care about (points)", "12")
    page.get_by_role("button", name="Draw").dblclick()
    expect(page.get_by_text("Draw 1 is being labelled")).to_be_visible()

    [draw] = study.compared().draws
    study.label(draw.items.loc[~draw.items["responded"], "external_id"])
    page.reload()
    expect(page.locator(".wb-headline")).to_contain_text("Worse: v2 is behind v1")
    expect(page.get_by_text("jev treats the two systems differently")).to_be_visible()
    for item_id in study.compared().worse[0].ids:
        expect(page.get_by_text(item_id.replace("-", " on "), exact=True)).to_be_visible()
