"""The card under fast hands, a slow network and a second screen."""

from playwright.sync_api import expect

from tests.support import cards
from tests.support.needs import ROOT
from tests.support.studies import GROUNDED, HELPFUL, TONE, add_labels, make_study, numbered_items
from workbench.domain.label import Label
from workbench.domain.study import Role


def test_keys_every_200_ms_over_500_ms_of_delay_land_where_they_were_meant(
    sqlite_owner, server, visit
):
    study = make_study(sqlite_owner, [GROUNDED, HELPFUL, TONE], numbered_items(3))
    page = visit(server.invite(study, "first"))
    expect(page.locator(".question")).to_be_visible()
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    unlimited = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.emulateNetworkConditions", {"latency": 500, **unlimited})

    # The fourth key of the first item is for a question that is not yet on screen.
    for keys in ("1112", "253", "222"):
        item = page.locator(".outputs").element_handle()
        page.wait_for_timeout(cards.LONGEST_PAUSE_MS)
        for key in keys:
            page.keyboard.press(key)
            page.wait_for_timeout(200)
        assert ("“2” came too soon" in page.locator(".ignored").inner_text()) == (len(keys) > 3)
        page.wait_for_function("item => !item.isConnected", arg=item)
    cards.expect_finished(page)
    rows = cards.label_history(study)
    assert [row.label for row in rows] == [
        "yes",
        "1",
        "polite",
        "no",
        "5",
        "rude",
        "no",
        "2",
        "curt",
    ]
    assert [len({row.item_id for row in rows[n : n + 3]}) for n in (0, 3, 6)] == [1, 1, 1]


def test_after_a_refused_key_the_rest_of_its_run_is_refused_at_any_pace(visit):
    page = visit()
    page.add_script_tag(path=ROOT / "workbench/web/assets/card/pace.js")
    for gap in (60, 200, 450, 900):
        admitted = page.evaluate(
            """gap => {
                let now = 5000;
                performance.now = () => now;
                const pace = new Pace();
                const press = (wait, isFit) => ((now += wait), pace.admits("1", isFit));
                const run = [true, false, true, true, true].map((isFit) => press(gap, isFit));
                return [...run, press(1300, true)];
            }""",
            gap,
        )
        assert admitted == [True, False, False, False, False, True]


def test_undo_takes_back_only_what_this_screen_did(sqlite_owner, server, visit):
    study = make_study(sqlite_owner, study_items=numbered_items(2))
    link = server.invite(study, "first")
    laptop = visit(link)
    for key in ("1", "ArrowLeft", "2", "u"):
        cards.answer(laptop, key)
    assert list(cards.current_labels(study).values()) == ["yes"]
    cards.answer(laptop, "u")
    assert cards.current_labels(study) == {}

    cards.answer(laptop, "1")
    phone = visit(link)
    cards.answer(phone, "ArrowLeft")
    cards.answer(phone, "2")
    laptop.keyboard.press("u")
    expect(laptop.locator(".status")).to_contain_text("Not undone")
    assert list(cards.current_labels(study).values()) == ["no"]


def test_disputes_stay_current_and_a_second_lead_chooses(sqlite_owner, server, visit):
    study = make_study(sqlite_owner, study_items=numbered_items(3))
    one, other = (
        visit(server.invite(study, name, Role.LEAD), "Disputes") for name in ("one", "other")
    )
    for page in (one, other):
        expect(page.locator(".finished")).to_contain_text("will appear here")
    sides = (("first", "yes"), ("second", "no"))
    add_labels(study, [Label(f"i{n}", "grounded", *side) for n in range(3) for side in sides])
    assert cards.shown_output(one) == cards.shown_output(other)

    for choice in ("Escape", "2"):
        cards.answer(one, "1")
        other.keyboard.press("w")
        other.keyboard.type("Mine")
        other.keyboard.press("Enter")
        cards.answer(other, "2")
        expect(other.locator(".refusal")).to_contain_text("It now says “Yes”")
        expect(other.get_by_label("Note")).to_have_value("Mine")
        cards.answer(other, choice)
    finals = [(r.label, r.note) for r in cards.label_history(study) if r.final and r.is_current]
    assert finals == [("yes", ""), ("no", "Mine")]

    one.keyboard.press("s")
    cards.answer(one, "Enter")
    expect(one.locator(".count")).to_contain_text("1 could not be settled")
    one.get_by_role("button", name="Put it back in the queue").click()
    expect(one.locator(".question")).to_be_visible()
