from playwright.sync_api import expect

from tests.support import traces
from tests.support.browser import fill, go_to, press, settled
from tests.support.files import json_lines
from tests.support.studies import make_study
from tests.support.uploads import upload


def test_traces_come_before_any_criterion_and_their_scores_after(
    sqlite_owner, server, visit, tmp_path
):
    make_study(sqlite_owner, rubric=())
    (path := tmp_path / "trace.json").write_bytes(json_lines(traces.langfuse()))
    page = visit(server.lead_link, "Data")
    assert upload(page, path).startswith("Imported 1 item.")

    go_to(page, "Criteria")
    fill(page, "Short name", "grounded")
    fill(page, "Question", "Did the agent keep to what its tools said?")
    page.get_by_text("The whole conversation", exact=True).click()
    settled(page)
    press(page, "Add criterion")
    expect(page.get_by_text("About the whole conversation.")).to_be_visible()

    go_to(page, "Data")
    assert upload(page, path).startswith("Imported 1 label and 1 verdict.")
