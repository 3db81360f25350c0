"""What reaches the browser of someone who must not see it."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.browser import go_to, settled
from tests.support.cards import answer, current_labels, expect_finished
from tests.support.needs import ROOT
from tests.support.studies import add_labels, add_verdicts, make_study
from tests.support.traffic import Traffic
from workbench.domain.item import Item
from workbench.domain.label import Label
from workbench.domain.study import Role
from workbench.domain.verdict import Verdict
from workbench.web.sign_in import COOKIE

ITEMS = [
    Item(f"SECRET-id-{n}", output=f"Visible {n}", system="SECRET-system", metadata={"SECRET": n})
    for n in range(2)
]


@pytest.fixture
def study(sqlite_owner):
    access = make_study(sqlite_owner, study_items=ITEMS)
    make_study(sqlite_owner, study_items=[Item("x", output="SECRET output")], name="SECRET-study")
    add_labels(access, [Label(i.id, "grounded", "SECRET-name", "no", "Their note") for i in ITEMS])
    verdicts = [Verdict(i.id, "grounded", probability=0.123456, rationale="SECRET") for i in ITEMS]
    add_verdicts(access, "SECRET-judge", verdicts)
    return access


def assert_blind(received):
    assert "SECRET" not in received
    assert "0.123456" not in received


def test_the_second_annotator_is_sent_nothing_from_anyone_else(study, server, visit):
    page = visit()
    traffic = Traffic(page)
    page.goto(server.invite(study, "second"))
    for key in ("1", "ArrowLeft", "Escape", "1"):
        answer(page, key)
    expect_finished(page)
    received = traffic.received()
    assert "Visible 0" in received and "Signed in as second" in received
    assert_blind(received)
    assert "Their note" not in received
    assert '"status":"answered","value":"no"' not in received
    (cookie,) = (each for each in page.context.cookies() if each["name"] == COOKIE)
    assert cookie["httpOnly"] and cookie["sameSite"] == "Lax"
    assert cookie["value"] not in page.url


def test_a_dispute_shows_notes_but_no_name_and_no_verdict(sqlite_owner, study, server, visit):
    add_labels(study, [Label(item.id, "grounded", "SECRET-other", "yes") for item in ITEMS])
    page = visit(server.invite(study, "adjudicator", Role.LEAD))
    settled(page)
    traffic = Traffic(page)
    go_to(page, "Disputes")
    expect(page.locator(".opinions")).to_contain_text("No “Their note”")
    answer(page, "2")
    answer(page, "2")
    expect_finished(page)
    assert "Their note" in traffic.received()
    assert_blind(traffic.received())
    assert [current_labels(study)[item.id, "adjudicator"] for item in ITEMS] == ["no", "no"]


@pytest.mark.parametrize("who", ["stranger", "annotator"])
def test_no_leads_page_opens_even_as_the_first_request(study, server, visit, who):
    server.kill()
    server.start()
    page = visit()
    if who == "annotator":
        token = server.invite(study, "second").rpartition("/")[2]
        page.context.add_cookies([{"name": COOKIE, "value": token, "url": server.url}])
    for name in ("team", "agreement", "data"):
        assert (ROOT / "pages" / f"{name}.py").exists()
        tab = page.context.new_page()
        traffic = Traffic(tab)
        tab.goto(f"{server.url}/{name}?study=SECRET-study")
        expect(tab.locator("h1")).to_have_text("Label" if who == "annotator" else "Judge Workbench")
        settled(tab)
        assert_blind(traffic.received().replace("study=SECRET-study", ""))
        tab.close()


def test_downloads_and_queues_are_refused_to_all_but_the_studys_leads(
    sqlite_owner, study, server, visit
):
    other = sqlite_owner.study("SECRET-study")
    lead_link = server.invite(study, "co-lead", Role.LEAD)
    page = visit(lead_link, "Team")
    download = page.get_by_role("link", name="CSV").first.get_attribute("href")
    disputes = f"/_card/{study.study_id}/disputes/next"

    def statuses(link, *paths):
        with httpx.Client(base_url=server.url, trust_env=False) as client:
            client.get(link)
            return [client.get(path).status_code for path in paths]

    assert statuses(lead_link, download, disputes) == [200, 200]
    assert statuses(server.invite(other, "outsider", Role.LEAD), download, disputes) == [403, 403]
    for link in (server.invite(study, "second"), "/join/not-a-token"):
        other_queue = f"/_card/{other.study_id}/labels/next"
        assert statuses(link, download, disputes, other_queue, "/media/any") == [403] * 4
