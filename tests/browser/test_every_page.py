"""Each page opens without an error and leads with a sentence, on the demo and on an empty study."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support.browser import address_of, choose, go_to, press, settled
from tests.support.importing import LABELS, rows_of
from tests.support.processes import fork
from tests.support.server import serving
from tests.support.sessions import lead_session
from tests.support.studies import make_study
from workbench.web.navigation import VIEWS
from workbench.workflows.access import Caller
from workbench.workflows.thresholds import saved_policies

CARD_PAGES = ("Read", "Label", "Disputes")
OTHER_STUDIES = ("demo-support-bot", "demo-pairs", "empty")
NOTICE = "Demo data: the text is synthetic"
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
    notice = page.get_by_text(NOTICE)
    assert notice.first.is_visible() == (study != "empty"), title


def test_every_entry_and_tab_leads_to_its_page(demo_server, visit):
    page = visit(demo_server.lead_link)
    choose(page, "Study", "demo-groups")
    unlisted = {view.title for view in VIEWS.values() if view.entry}
    for title in walk(page):
        check_opening(page, title, "demo-groups")
        unlisted.remove(title)
    assert unlisted <= CONDITIONAL - {"Groups"}
    demo_server.check_log()


def test_the_cards_open_on_the_other_studies(demo_server, visit):
    page = visit(demo_server.lead_link)
    for title in CARD_PAGES:
        go_to(page, title)
        for study in OTHER_STUDIES:
            cards = page.locator(".desk").element_handles()
            choose(page, "Study", study)
            page.wait_for_function("cards => cards.every(card => !card.isConnected)", arg=cards)
            expect(page.get_by_role("heading", level=1)).to_have_text(title)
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


@pytest.mark.parametrize("study", OTHER_STUDIES)
def test_every_page_is_served_on_the_other_studies(demo_server, study):
    """What a page holds for a study is the server's work, so one study is enough to draw."""
    linked = set()
    with lead_session(demo_server, study) as elements_of:
        for name, view in VIEWS.items():
            elements = elements_of(address_of(view.title))
            html = "".join(each.html.body for each in elements)
            assert [each.heading.body for each in elements if each.heading.tag == "h1"] == [
                view.title
            ]
            assert view.title in CARD_PAGES or 'class="wb-headline"' in html, name
            assert "wb-callout wb-error" not in html, name
            assert (NOTICE in html) == (study != "empty" and name != "new_study"), name
            pages = {each.page_link.page for each in elements if each.HasField("page_link")}
            linked |= pages - {name}
    unlisted = {view.title for view in VIEWS.values() if address_of(view.title) not in linked}
    assert unlisted <= CONDITIONAL
    assert study != "empty" or unlisted == CONDITIONAL
    demo_server.check_log()


@pytest.fixture(scope="module")
def demo_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    make_study(Caller.owner(folder / "demo.db"), rubric=(), name="empty")
    with serving(folder / "demo.db", command=("demo", "--no-browser"), launch=fork) as server:
        yield server
