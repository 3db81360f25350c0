from playwright.sync_api import expect

from tests.support.browser import choose, go_to, press, settled
from tests.support.calibrated import outputs
from tests.support.monitoring import (
    breaching_batch,
    labels_file,
    queued_rows,
    uncertified_study,
    watched,
)
from tests.support.triage import triaged
from workbench.workflows.live.tokens import create_token


def test_a_lead_tries_a_rule_puts_it_in_force_and_answers_a_breach(sqlite_owner, server, visit):
    study, _ = uncertified_study(sqlite_owner)
    page = visit(server.lead_link, "Thresholds")
    headline = page.locator(".wb-headline")
    press(page, "Put a promising policy on trial")
    batch = triaged(study, outputs(50, 3, 5))

    go_to(page, "Triage")
    page.get_by_text("Reviews made elsewhere").click()
    reviews = {
        "name": "r.csv",
        "mimeType": "text/csv",
        "buffer": labels_file(queued_rows(study, batch)).replace(b",yes", b",boa"),
    }
    upload = page.get_by_test_id("stFileUploader").filter(has_text="Labels for this batch")
    upload.locator("input").set_input_files(reviews)
    press(page, "Import the labels")
    choose(page, "“boa” means", "yes")
    press(page, "Import the labels")
    expect(headline).to_contain_text("People decided 58")

    go_to(page, "Home")
    press(page, "in force")
    page.get_by_role("button", name="Put it in force").dblclick()
    expect(headline).to_contain_text("Audits confirm")
    settled(page)
    assert watched(study).policy.accept.method == "audits"

    breaching_batch(study)
    create_token(study, "shop")
    go_to(page, "Live")
    expect(page.get_by_text("no longer holds")).to_contain_text("is still deciding")
    go_to(page, "Home")
    expect(headline).to_contain_text("Breach")
    press(page, "Look into the breach")
    page.get_by_role("link", name="Read the audits").click()
    expect(page.get_by_text("It is rejected, by the annotator.")).to_be_visible()
    settled(page)
    press(page, "Delete this batch")
    expect(page.get_by_role("dialog")).to_contain_text("erase the breach, since it holds 12 wrong")
    press(page, "Cancel")
    go_to(page, "Monitor")
    press(page, "Put it on trial")
    page.get_by_role("dialog").get_by_role("button", name="Put it on trial").click()
    expect(headline).to_contain_text("is on trial")

    go_to(page, "Live")
    expect(page.get_by_text("Every output is answered with review")).to_be_visible()
    go_to(page, "Thresholds")
    expect(page.get_by_role("button", name="Save the policy")).to_have_count(0)
    press(page, "End the trial, and save")
    assert watched(study).policy.on_trial
    page.get_by_role("dialog").get_by_role("button", name="End the trial").dblclick()
    expect(page.get_by_role("button", name="Save the policy")).to_be_visible()
    assert not watched(study).policy.on_trial
