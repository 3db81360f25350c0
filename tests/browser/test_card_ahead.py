"""The item that the card shows while an answer is on its way."""

import pytest
from playwright.sync_api import expect

from tests.support.cards import (
    LONGEST_PAUSE_MS,
    READING_MS,
    current_labels,
    expect_saved,
    shown_output,
)
from tests.support.studies import add_labels, make_study, numbered_items
from tests.support.waiting import wait_until
from workbench.domain.label import Label
from workbench.workflows import invites


@pytest.fixture
def study(sqlite_owner):
    return make_study(sqlite_owner, study_items=numbered_items(9))


@pytest.fixture
def page(study, server, visit):
    page = visit()
    with page.expect_response("**/ahead"):
        page.goto(server.invite(study, "first"))
    return page


def answer_held_up(page):
    """Answer, and return the request, which has yet to reach the server."""
    held = []
    page.route("**/answer", lambda route: held.append(route), times=1)
    page.wait_for_timeout(READING_MS)
    page.keyboard.press("1")
    expect(page.locator(".status")).to_have_text("Saving…")
    wait_until(lambda: page.wait_for_timeout(10) or held)
    return held[0]


def id_shown(page):
    return "i" + shown_output(page).removeprefix("Answer ").removesuffix(".")


def test_it_takes_no_answer_until_the_last_is_saved_and_gives_way_if_it_was_taken(study, page):
    first = id_shown(page)
    request = answer_held_up(page)
    second = id_shown(page)
    assert second != first
    page.wait_for_timeout(READING_MS)
    page.keyboard.press("2")
    expect(page.locator(".ignored")).to_contain_text("came too soon")
    with page.expect_response("**/ahead"):
        request.continue_()
    expect(page.locator(".status")).to_contain_text("Saved your answer (Yes)")
    assert (id_shown(page), current_labels(study)) == (second, {(first, "first"): "yes"})

    page.wait_for_timeout(LONGEST_PAUSE_MS)
    request = answer_held_up(page)
    taken = id_shown(page)
    add_labels(study, [Label(taken, "grounded", name, "no") for name in ("second", "third")])
    request.continue_()
    expect_saved(page)
    assert id_shown(page) not in (first, second, taken)


def test_an_outage_or_a_refusal_brings_the_unsaved_item_back(study, page):
    first = id_shown(page)
    request = answer_held_up(page)
    assert id_shown(page) != first
    request.abort()
    expect(page.locator(".status")).to_contain_text("Not saved yet")
    assert id_shown(page) == first
    with page.expect_response("**/ahead"):
        expect_saved(page)

    second = id_shown(page)
    request = answer_held_up(page)
    assert id_shown(page) != second
    invites.revoke(study, "first")
    request.continue_()
    expect(page.locator(".refusal")).to_contain_text("Not saved")
    assert (id_shown(page), current_labels(study)) == (second, {(first, "first"): "yes"})
