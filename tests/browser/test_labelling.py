"""An annotator at the keyboard."""

import pytest
from playwright.sync_api import expect

from tests.support.cards import (
    LONGEST_PAUSE_MS,
    READING_MS,
    answer,
    current_labels,
    expect_finished,
    label_history,
    shown_output,
)
from tests.support.studies import BETTER, GROUNDED, HELPFUL, TONE, make_study, numbered_items
from workbench.domain.item import Item
from workbench.workflows import invites


@pytest.fixture
def start(sqlite_owner, server, visit):
    """Make a study, and open its first card as an annotator."""

    def start_labelling(items, rubric=(GROUNDED,), **options):
        study = make_study(sqlite_owner, rubric, items)
        page = visit(server.invite(study, "first"), **options)
        expect(page.locator(".question")).to_be_visible()
        return study, page

    return start_labelling


def item_id(output):
    return "i" + output.removeprefix("Answer ").removesuffix(".")


def test_answers_undo_notes_and_going_back(start):
    study, page = start(numbered_items(3), [GROUNDED, HELPFUL])
    expect(page.get_by_role("button", name="1 Yes: All of it is backed.")).to_be_visible()
    first = shown_output(page)
    answer(page, "1")
    answer(page, "4")
    second = shown_output(page)
    expect(page.locator(".count")).to_contain_text("1 done · 2 left")

    answer(page, "u")
    assert shown_output(page) == first
    page.keyboard.press("w")
    page.keyboard.type("Curt: 1 or 2 sure")
    page.keyboard.press("Enter")
    answer(page, "5")
    assert shown_output(page) == second

    page.keyboard.press("s")
    page.keyboard.type("Não sei")
    answer(page, "Enter")
    answer(page, "3")

    for _ in range(4):
        answer(page, "ArrowLeft")
    assert shown_output(page) == first
    expect(page.locator(".banner")).to_contain_text("2 items ago")
    expect(page.get_by_role("button", pressed=True)).to_contain_text("Yes")
    answer(page, "n")
    answer(page, "Escape")
    assert shown_output(page) not in (first, second)

    assert [(r.status, r.label, r.note, r.is_current) for r in label_history(study)] == [
        ("answered", "yes", "", False),
        ("answered", "4", "", False),
        ("withdrawn", None, "", False),
        ("answered", "5", "Curt: 1 or 2 sure", True),
        ("skipped", None, "Não sei", True),
        ("answered", "3", "", True),
        ("answered", "no", "", True),
    ]


def test_a_draft_note_survives_moving_about_and_a_cancelled_reason_is_not_stored(start):
    study, page = start(numbered_items(2), [GROUNDED, HELPFUL])
    answer(page, "1")
    answer(page, "4")
    page.keyboard.press("w")
    page.keyboard.type("Rascunho")
    for button in ("Forward", "← Back", "← Back", "Return"):
        page.get_by_role("button", name=button).click()
        expect(page.locator(".desk")).to_have_attribute("aria-busy", "false")
    expect(page.get_by_label("Note")).to_have_value("Rascunho")
    page.reload()
    expect(page.get_by_label("Note")).to_have_value("Rascunho")
    for key in ("2", "3"):
        page.keyboard.press("s")
        page.keyboard.type(" unclear")
        page.keyboard.press("Escape")
        answer(page, key)
    assert [row.note for row in label_history(study)] == ["", "", "Rascunho", ""]


def test_an_empty_study_thanks_nobody(sqlite_owner, server, visit):
    page = visit(server.invite(make_study(sqlite_owner), "first"))
    expect(page.locator(".finished")).to_contain_text("nothing for you to label yet")


def test_on_a_phone_the_output_fills_the_screen_and_a_slip_of_the_thumb_stores_nothing(start):
    item = Item("i0", task="Why? " * 60, context="word " * 3_000, output="Because. " * 400)
    screen = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
    study, page = start([item], [HELPFUL, GROUNDED, TONE], **screen)
    output, answers = (page.locator(each).bounding_box() for each in (".outputs .text", "aside"))
    assert answers["y"] - output["y"] > 667 / 2
    expect(page.locator(".legend")).to_contain_text("5: All the way")
    expect(page.get_by_role("button", name="Undo")).to_be_in_viewport(ratio=1)

    page.get_by_role("button", name="Can't tell", exact=True).dblclick()
    targets = [button.bounding_box() for button in page.locator(".desk button:visible").all()]
    assert min(min(box["width"], box["height"]) for box in targets) >= 44
    page.get_by_role("button", name="Cancel").tap()
    page.wait_for_timeout(READING_MS)
    page.get_by_role("button", name="4", exact=True).tap()
    expect(page.locator(".status")).to_contain_text("Saved your answer")
    assert [row.label for row in label_history(study)] == ["4"]


def test_a_double_press_or_a_held_key_labels_only_the_item_on_screen(start):
    study, page = start(numbered_items(5))
    first = shown_output(page)
    page.wait_for_timeout(READING_MS)
    # The second press comes from the page itself, the instant that the next item is drawn.
    page.locator(".item").evaluate(
        """item => new MutationObserver((_, observer) => {
            observer.disconnect();
            document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "1", bubbles: true }));
        }).observe(item, { childList: true })"""
    )
    page.keyboard.press("1")
    expect(page.locator(".count")).to_contain_text("1 done")
    expect(page.locator(".ignored")).to_contain_text("came too soon")
    second = shown_output(page)
    page.wait_for_timeout(LONGEST_PAUSE_MS)
    for _ in range(4):
        page.wait_for_timeout(READING_MS)
        page.keyboard.down("2")
    page.keyboard.up("2")
    expect(page.locator(".count")).to_contain_text("2 done")
    assert current_labels(study) == {
        (item_id(first), "first"): "yes",
        (item_id(second), "first"): "no",
    }


def test_two_people_lose_nothing_over_a_refresh_and_a_restart(start, server, visit):
    study, first = start(numbered_items(4))
    second_link = server.invite(study, "second")
    second = visit(second_link)
    answer(first, "1")
    answer(second, "2")

    open_item = shown_output(first)
    first.reload()
    assert shown_output(first) == open_item
    other_device = visit(second_link)
    assert shown_output(other_device) == shown_output(second)

    server.kill()
    first.wait_for_timeout(READING_MS)
    first.keyboard.press("1")
    expect(first.get_by_text("Not saved yet")).to_be_visible()
    assert shown_output(first) == open_item
    server.start()
    expect(first.locator(".count")).to_contain_text("2 done")

    for page, key, left in ((first, "1", 2), (other_device, "2", 3)):
        for _ in range(left):
            answer(page, key)
        expect_finished(page)
    assert current_labels(study) == {
        (f"i{n}", name): label
        for n in range(4)
        for name, label in (("first", "yes"), ("second", "no"))
    }


@pytest.mark.parametrize("width", [1366, 390])
def test_long_text_leaves_the_answers_in_view(start, width):
    turns = [{"role": "user", "content": "Olá"}, {"role": "assistant", "content": "Bom dia"}]
    item = Item("p", task=turns, context="word " * 20_000, output_a="A" * 5_000, output_b="B")
    study, page = start([item], [BETTER], viewport={"width": width, "height": 760})
    expect(page.locator(".turn")).to_have_text(["userOlá", "assistantBom dia"])
    for name in ("Output 1 is better", "Neither", "Undo"):
        expect(page.get_by_role("button", name=name)).to_be_in_viewport(ratio=1)
    left, right = (output.bounding_box() for output in page.locator(".outputs section").all())
    assert (left["y"] == right["y"]) == (width > 760)
    assert right["x"] + right["width"] <= width

    on_the_left = shown_output(page)[0].lower()
    page.wait_for_timeout(READING_MS)
    page.get_by_role("button", name="Output 1 is better").click()
    expect_finished(page)
    assert current_labels(study) == {("p", "first"): on_the_left}


def test_an_open_tab_stops_when_its_link_is_replaced_or_revoked(start, server):
    study, page = start(numbered_items(2))
    other_tab = page.context.new_page()
    other_tab.goto(server.invite(study, "second"))
    expect(other_tab.locator(".question")).to_be_visible()
    page.keyboard.press("1")
    expect(page.get_by_text("Not saved. Someone else has signed in")).to_be_visible()

    invites.revoke(study, "second")
    other_tab.wait_for_timeout(READING_MS)
    other_tab.keyboard.press("1")
    expect(other_tab.get_by_text("Not saved. This link does not work")).to_be_visible()
    assert current_labels(study) == {}
