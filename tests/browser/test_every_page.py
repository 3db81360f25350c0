"""Each page opens without an error and leads with a sentence, on the demo and on an empty study."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support.browser import choose, go_to, press, settled
from tests.support.importing import LABELS, rows_of
from tests.support.server import serving
from tests.support.studies import make_study
from workbench.web.navigation import VIEWS
from workbench.workflows.access import Caller
from workbench.workflows.thresholds import saved_policies

CARD_PAGES = ("Read", "Label", "Disputes")
CONDITIONAL = {view.title for view in VIEWS.values() if view.needs}


def walk(page):
    """Click each entry and each of its tabs, and yield each title that they lead to."""
    entries, tabs = page.locator(".st-key-entries a"), page.locator(".st-key-views a p")
    for entry in entries.all():
        entry.click()
        expect(entry.locator("strong")).to_be_visible()
        settled(page)
        yield page.get_by_role("heading", level=1).inner_text()
        for title in tabs.all_inner_texts()[1:]:
            go_to(page, title)
            expect(entry.locator("strong")).to_be_visible()
            yield title


def check_opening(page, title, study):
    opening = ".question, .finished" if title in CARD_PAGES else ".wb-headline"
    expect(page.locator(opening).first).to_be_visible()
    assert page.locator(".wb-error").all_inner_texts() == [], title
    notice = page.get_by_text("Demo data: the text is synthetic")
    assert notice.first.is_visible() == (study != "empty"), title


@pytest.mark.parametrize("study", ["demo-support-bot", "demo-pairs", "demo-groups", "empty"])
def test_every_page_opens(demo_server, visit, study):
    page = visit(demo_server.lead_link)
    choose(page, "Study", study)
    unlisted = {view.title for view in VIEWS.values() if view.entry}
    for title in walk(page):
        check_opening(page, title, study)
        unlisted.remove(title)
    assert unlisted <= CONDITIONAL
    assert study != "demo-groups" or "Groups" not in unlisted
    if study == "empty":
        assert unlisted == CONDITIONAL
        for title in (*unlisted, "New study"):
            go_to(page, title)
            check_opening(page, title, study)
    demo_server.check_log()


def test_the_demo_leads_from_nothing_certified_to_a_saved_rule(demo_server, visit):
    page = visit(demo_server.lead_link)
    choose(page, "Study", "demo-orders")
    headline = page.locator(".wb-headline").first
    expect(headline).to_contain_text("Nothing is certified at a limit of 10%")
    go_to(page, "Thresholds")
    page.get_by_role("button", name="Combine the judges").dblclick()
    expect(page.get_by_role("button", name="Combine the judges")).to_have_count(0)
    settled(page)
    press(page, "Confirm with 200 items")
    page.get_by_role("button", name="Draw", exact=True).click()
    press(page, "Have the simulated annotators label them")
    expect(headline).to_contain_text("with 95% confidence at most 1 in 10")
    press(page, "Save the policy")

    with closing((owner := Caller.owner(demo_server.database)).database):
        study = owner.study("demo-orders")
        [saved] = saved_policies(study)
        people = {row["annotator"] for row in rows_of(study, LABELS)}
    assert (saved.policy.confirmed_zones, saved.policy.accept.certified) == (["accept"], True)
    assert people == {"simulated-1", "simulated-2", "model-labelled"}
    demo_server.check_log()


@pytest.fixture(scope="module")
def demo_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    make_study(Caller.owner(folder / "demo.db"), rubric=(), name="empty")
    with serving(folder / "demo.db", command=("demo", "--no-browser")) as server:
        yield server
