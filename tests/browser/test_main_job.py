"""The whole path in the browser, with no file to edit."""

import csv
import json

from playwright.sync_api import expect

from tests.support.browser import choose, fill, go_to, press, settled
from tests.support.calibrated import belief, kind_of, labelled_study, outputs, save_thresholds
from tests.support.cards import answer, expect_finished, shown_output
from tests.support.judge_server import JudgeServer, system_one
from tests.support.uploads import upload
from workbench.workflows.thresholds import saved_policies


def headline(page):
    return page.locator(".wb-headline")


def write_outputs(path, items):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("fonte", "texto"), *((i.context, i.output) for i in items)])
    return path


def run_judge(page, url):
    choose(page, "Kind of judge", "System One")
    choose(page, "Host", "Your own server")
    fill(page, "Address", url)
    press(page, "Run the judge")
    expect(headline(page)).to_contain_text("1 judge has answered")


def test_from_outputs_to_a_saved_policy(sqlite_owner, server, visit, tmp_path):
    lead = visit(server.lead_link)
    lead.get_by_role("link", name="Create your first study").click()
    fill(lead, "Name", "Atendimento")
    lead.get_by_role("button", name="Create study").dblclick()
    expect(lead.locator("h1")).to_have_text("Data")
    file = write_outputs(tmp_path / "outputs.csv", outputs(good=5, unsure=2, bad=3))
    assert "10 items" in upload(lead, file, columns={"Context": "fonte", "Output": "texto"})

    go_to(lead, "Criteria")
    fill(lead, "Short name", "grounded")
    fill(lead, "Question", "O contexto sustenta a resposta?")
    fill(lead, "Answer yes when", "Tudo está no contexto.")
    press(lead, "Add criterion")
    expect(headline(lead)).to_contain_text("the same question")

    go_to(lead, "Team")
    for name in ("first", "second"):
        fill(lead, "Name", name)
        press(lead, "Create link")
    expect(lead.locator("code")).to_have_count(2)
    # The two differ on the unsure outputs.
    for link, passes in zip(
        lead.locator("code").all_inner_texts(), (["good", "unsure"], ["good"]), strict=True
    ):
        annotator = visit(link.strip())
        expect(annotator.get_by_text("Tudo está no contexto.")).to_be_visible()
        expect(annotator.get_by_test_id("stSidebar")).to_have_count(0)
        for _ in range(10):
            answer(annotator, "1" if kind_of(shown_output(annotator)) in passes else "2")
        expect_finished(annotator)

    go_to(lead, "Home")
    expect(headline(lead)).to_have_text(
        "2 disputed items wait for a final label. Next: settle the disputes."
    )
    press(lead, "Settle the disputes")
    answer(lead, "2")
    answer(lead, "2")
    expect_finished(lead)

    go_to(lead, "Judges")
    with JudgeServer(system_one(belief)) as judge:
        run_judge(lead, judge.url)
    assert len(judge.received) == 10

    go_to(lead, "Agreement")
    expect(lead.get_by_text("caught 3 of 5 outputs that people failed (60%)").first).to_be_visible()
    expect(lead.locator(".js-plotly-plot").first).to_be_visible()

    go_to(lead, "Thresholds")
    fill(lead, "Exact accept threshold", "0.9")
    fill(lead, "Exact reject threshold", "0.1")
    expect(headline(lead)).to_contain_text(
        "Accept at 0.9 or above (not certified). That covers 50%"
    )
    press(lead, "Save the policy")
    expect(lead.get_by_text("This is the saved policy.")).to_be_visible()
    [saved] = saved_policies(sqlite_owner.study("Atendimento"))
    sides = saved.policy.accept, saved.policy.reject
    assert [(side.threshold, side.n, side.errors) for side in sides] == [(0.9, 5, 0), (0.1, 3, 0)]


def test_freeze_change_the_judge_check_and_triage(sqlite_owner, server, visit, tmp_path):
    study, _ = labelled_study(sqlite_owner)
    lead = visit(server.lead_link, "Judges")
    with JudgeServer(system_one(belief)) as judge:
        run_judge(lead, judge.url)
        save_thresholds(study, "system-one")
        go_to(lead, "Regression sets")
        press(lead, "Freeze")
        expect(headline(lead)).to_contain_text("Set 1 is frozen")
        download = lead.get_by_role("link", name="Download the file").get_attribute("href")
        header = lead.request.get(server.url + download).text().splitlines()[0]
        assert json.loads(header)["format_version"] == 1
        download = lead.get_by_role("link", name="Its judge").get_attribute("href")
        assert judge.url in lead.request.get(server.url + download).text()

        judge.script = system_one(lambda state, question: max(belief(state, question), 0.6))
        changed = (
            f'name = "system-one"\nkind = "system_one"\nbase_url = "{judge.url}"\nmodel = "kinder"'
        )
        (tmp_path / "judge.toml").write_text(changed)
        lead.get_by_text("A judge file", exact=True).click()
        lead.get_by_label("Judge file").locator("input").set_input_files(tmp_path / "judge.toml")
        settled(lead)
        lead.get_by_role("button", name="Check", exact=True).click()
        expect(headline(lead)).to_contain_text('Fail: the judge got worse. Labelled "no"')
        expect(lead.get_by_text('and is "kinder"')).to_be_visible()
        expect(lead.get_by_role("heading", name="Changed items")).to_be_visible()
        expect(lead.locator(".wb-quoted", has_text="Before")).to_contain_text("probability 0.05")
        expect(lead.locator(".wb-quoted", has_text="Now")).to_contain_text("probability 0.6")

        judge.script = system_one(belief)
        go_to(lead, "Triage")
        file = write_outputs(tmp_path / "new.csv", outputs(good=6, unsure=1, bad=3))
        lead.get_by_label("New outputs").locator("input").set_input_files(file)
        choose(lead, "Output", "texto")
        lead.get_by_role("button", name="Triage", exact=True).click()
        expect(headline(lead)).to_have_text("Of 10 outputs: 6 accepted, 1 to review, 3 rejected.")

    measure = lead.get_by_role("button", name="Measure the true pass rate")
    expect(lead.get_by_role("button", name="queue")).to_have_count(1)
    expect(measure).to_have_count(0)
    press(lead, "Send to the annotators' queue")
    expect(measure).to_be_visible()
    annotator = visit(server.invite(study, "third"))
    for _ in range(3):
        answer(annotator, "1")
    expect_finished(annotator)
    lead.reload()
    expect(lead.get_by_text("People have labelled 3 of the 3 to check")).to_be_visible()
