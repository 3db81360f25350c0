import threading
from pathlib import Path

from playwright.sync_api import expect

from tests.support.browser import choose, press, settled
from tests.support.calibrated import belief, calibrated_study, outputs
from tests.support.judge_server import JudgeServer, system_one
from tests.support.monitoring import review_elsewhere
from tests.support.studies import join
from tests.support.triage import decisions, live_study, review, settle, triaged, write_outputs
from workbench.domain.phrases import moment
from workbench.workflows.triage import batches

ANSWER = system_one(belief)


def headline(page):
    return page.locator(".wb-headline")


def test_a_triage_goes_on_behind_another_batch_and_without_its_tab(
    sqlite_owner, server, visit, tmp_path
):
    go_on = threading.Event()

    def script(request):
        if request["state"]["output"].startswith("bad"):
            go_on.wait(120)
        return ANSWER(request)

    with JudgeServer(ANSWER) as judge:
        study = live_study(sqlite_owner, judge.url)
        for count in (1, 2):
            triaged(study, outputs(count, 0, 0))
        _, old = batches.list_batches(study)
        judge.script = script
        judge.received.clear()
        page = visit(server.lead_link, "Triage")
        page.get_by_text("Triage a file").click()
        file = write_outputs(tmp_path / "new.csv", outputs(6, 1, 3))
        page.get_by_label("New outputs").locator("input").set_input_files(file)
        page.get_by_role("button", name="Triage", exact=True).dblclick()
        expect(page.get_by_text("7 of 10 verdicts")).to_be_in_viewport()
        choose(page, "Batch", f"Batch {old.id}: new.csv, {moment(old.created_at)}")
        expect(headline(page)).to_contain_text("Of 1 output")
        page.goto("about:blank")

        page = visit(server.lead_link, "Triage")
        expect(page.get_by_text("7 of 10 verdicts")).to_be_visible()
        go_on.set()
        expect(page.get_by_role("progressbar")).to_have_count(0)
        settled(page)
        made = batches.list_batches(study)[0]
        choose(page, "Batch", f"Batch {made.id}: new.csv, {moment(made.created_at)}")
        expect(headline(page)).to_have_text("Of 10 outputs: 6 accepted, 1 to review, 3 rejected.")
        assert len(judge.received) == 10


def test_each_tab_settles_downloads_and_deletes_the_batch_that_it_shows(
    sqlite_owner, server, visit
):
    study, _ = calibrated_study(sqlite_owner)
    triaged(study, outputs(1, 0, 0), name="old.csv")
    batches.queue_batch(study, triaged(study, outputs(0, 2, 0)))
    review(join(study, "third"), lambda output, _: "yes" if output.endswith("0") else None)
    new, old = batches.list_batches(study)
    page = visit(server.lead_link, "Triage")
    other = page.context.new_page()
    other.goto(page.url)
    choose(other, "Batch", f"Batch {old.id}: old.csv, {moment(old.created_at)}")
    expect(headline(other)).to_contain_text("Of 1 output")

    expect(page.locator(".wb-quoted", has_text="Answers so far")).to_contain_text("Falta o preço.")
    page.get_by_test_id("stRadio").get_by_text("no", exact=True).click()
    settle(study, new.id, "i1", "yes")
    press(page, "Save as final")
    expect(page.get_by_text("nothing was saved")).to_be_visible()
    press(page, "Save as final")
    expect(page.get_by_text("People could not settle these")).to_have_count(0)
    expect(headline(page)).to_contain_text("1 accepted, 0 to review, 1 rejected")
    assert decisions(study, new.id, "decided_by") == [("annotator",), ("lead",)]

    with page.expect_download() as download:
        page.get_by_role("link", name="JSON Lines").click()
    assert download.value.suggested_filename == f"study-batch-{new.id}-decisions.jsonl"
    assert len(Path(download.value.path()).read_text().splitlines()) == 2

    press(page, "Delete this batch")
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text(f"Delete batch {new.id}, new.csv?")
    dialog.get_by_role("button", name="Delete this batch").dblclick()
    expect(headline(page)).to_contain_text("Of 1 output")
    settled(page)
    expect(dialog).to_have_count(0)
    assert batches.list_batches(study) == [old]


def test_the_list_of_unsettled_outputs_moves_on_with_the_output_shown(sqlite_owner, server, visit):
    study, _ = calibrated_study(sqlite_owner)
    batch = triaged(study, outputs(0, 2, 0))
    review_elsewhere(study, batch, lambda _: "can't tell")
    page = visit(server.lead_link, "Triage")
    listed = page.get_by_role("combobox", name="Unsettled output")
    expect(listed).to_have_value("i0")
    page.get_by_test_id("stRadio").get_by_text("no", exact=True).click()
    press(page, "Save as final")
    expect(listed).to_have_value("i1")
