import pytest
from playwright.sync_api import expect

from tests.support.browser import drawn, settled
from tests.support.calibrated import calibrated_study

SHOWN_ONCE = [
    ("Live", "Application's name", "Create token", "wbt_"),
    ("Team", "Name", "Create link", "/join/"),
]
_COUNT_PRESSES = """button => {
    window.presses = 0;
    button.addEventListener("click", () => window.presses++);
}"""


@pytest.mark.parametrize(("view", "field", "button", "secret"), SHOWN_ONCE)
def test_a_secret_is_shown_when_a_second_press_overtakes_the_first(
    sqlite_owner, server, visit, view, field, button, secret
):
    study, _ = calibrated_study(sqlite_owner)
    page = visit(server.lead_link, view)
    page.get_by_label(field, exact=True).fill("loja")
    with study.write(changes=False):
        for _ in range(2):
            page.get_by_role("button", name=button).click()
            # Nothing shows that the run has come to the held lock.
            page.wait_for_timeout(600)
    settled(page)
    expect(page.locator("code", has_text=secret).first).to_be_visible()
    expect(page.get_by_text("already")).to_have_count(0)


def test_a_double_click_on_an_action_is_one_press(sqlite_owner, server, visit):
    calibrated_study(sqlite_owner)
    page = visit(server.lead_link, "Live")
    create = page.get_by_role("button", name="Create token")
    create.evaluate(_COUNT_PRESSES)
    create.dblclick()
    drawn(page)
    assert page.evaluate("presses") == 1
    settled(page)

    audit = page.get_by_label("Audit (%)", exact=True)
    before = int(audit.input_value())
    page.get_by_test_id("stNumberInputStepUp").dblclick()
    expect(audit).to_have_value(str(before + 2))
