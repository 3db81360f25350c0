"""The buttons that fit a judge, on Calibration and on Compare."""

from playwright.sync_api import expect

from tests.support.browser import choose, go_to, press, settled
from tests.support.fitted import judged_study, label
from workbench.workflows.evidence import judges_of


def test_one_button_fits_a_judge_and_shows_what_that_gained(sqlite_owner, server, visit):
    study, items, good = judged_study(sqlite_owner, 200, labelled=160)

    def fitted():
        return sorted(judge.name for judge in judges_of(study, "grounded") if judge.is_fitted)

    page = visit(server.lead_link, "Calibration")
    choose(page, "Judge", "noise")
    page.get_by_role("button", name="Recalibrate this judge").dblclick()
    expect(page.get_by_text("No gain. Fitted on noise")).to_be_visible()
    settled(page)
    assert fitted() == ["fitted-noise"]

    go_to(page, "Compare")
    press(page, "Combine these judges")
    expect(page.get_by_text("the best of them fitted alone")).to_be_visible()
    expect(page.get_by_role("button", name="Combine these judges")).to_have_count(0)
    expect(page.get_by_role("button", name="Fit it again")).to_have_count(0)
    [_, combined] = fitted()

    label(study, items[160:], good[160:])
    go_to(page, "Calibration")
    assert fitted() == ["fitted-noise", combined]
    press(page, "Fit it again")
    expect(page.get_by_role("button", name="Fit it again")).to_have_count(0)
    assert fitted() == ["fitted-noise", combined, combined]
