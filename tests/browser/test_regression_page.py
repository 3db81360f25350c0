import shlex
import threading
from dataclasses import replace

from playwright.sync_api import expect

from tests.support.browser import press, settled
from tests.support.calibrated import (
    BELIEFS,
    belief,
    calibrated_study,
    labelled_study,
    save_thresholds,
    verdicts_on,
)
from tests.support.judge_server import JudgeServer, system_one
from tests.support.studies import GROUNDED
from tests.support.waiting import wait_until
from workbench.domain.run import Coverage
from workbench.judges.kinds import parse_judge
from workbench.workflows.judging.run import run_judge
from workbench.workflows.regression import stored
from workbench.workflows.regression.freezing import draft_set
from workbench.workflows.rubric import revise_criteria
from workbench.workflows.studies import configure
from workbench.workflows.thresholds.held_out import seal


def headline(page):
    return page.locator(".wb-headline").first


def download(page, label, folder):
    with page.expect_download() as started:
        page.get_by_role("link", name=label).click()
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path


def freeze_again(page):
    page.get_by_text("Freeze another set").click()
    settled(page)
    press(page, "Freeze")


def test_two_tabs_fast_clicks_and_a_closed_tab(server, sqlite_owner, visit, cli, tmp_path):
    study, items = labelled_study(sqlite_owner, "Loja Sul")
    with JudgeServer(system_one(belief)) as judge:
        settings = {"name": "jev", "kind": "system_one", "base_url": judge.url}
        run_judge(study, parse_judge(settings), Coverage())
        save_thresholds(study)
        page = visit(server.lead_link, "Regression sets")
        page.get_by_role("button", name="Freeze").dblclick(delay=40)
        expect(page.get_by_text("Frozen as set 1.")).to_be_visible()
        settled(page)

        configure(study, high_stakes=True)
        freeze_again(page)
        expect(headline(page)).to_contain_text("Set 2")
        other = page.context.new_page()
        other.goto(page.url)
        expect(headline(other)).to_contain_text("Set 2")
        configure(study, high_stakes=False)
        freeze_again(page)
        expect(page.get_by_text("the same as set 1")).to_be_visible()
        expect(headline(page)).to_contain_text("Set 1")
        for tab, kept in zip((other, page), stored.list_sets(study), strict=True):
            file = download(tab, "Download the file", tmp_path)
            assert file.name == f"Loja-Sul-set-{kept.number}.jsonl"
            assert file.read_bytes() == stored.set_file(study, kept.id)

        revise_criteria(study, [replace(GROUNDED, question="Roughly?")], same_meaning=False)
        gate, judge.received = threading.Event(), []
        answer = system_one(lambda s, asked: 0.9 if "Roughly" in str(asked) else belief(s, asked))
        judge.script = lambda request: gate.wait() and answer(request)
        page.get_by_role("button", name="Check", exact=True).dblclick(delay=40)
        expect(page.get_by_role("button", name="Cancel")).to_be_visible()
        settled(page)
        command = shlex.split(page.get_by_test_id("stCode").inner_text())
        for label in ("Its judge", "Today's criteria"):
            download(page, label, tmp_path)
        for tab in (other, page):
            settled(tab)
            tab.goto("about:blank")
        gate.set()
        [check] = wait_until(lambda: stored.list_checks(study, kept.id))
        assert (check.result, len(judge.received)) == ("fail", len(items))
        cli(*command[1:], expect=1)


def test_a_part_held_out_after_the_freeze_is_not_shown(server, sqlite_owner, visit):
    study, items = calibrated_study(sqlite_owner)
    frozen = draft_set(study, "jev").frozen
    unsure = verdicts_on(items, dict.fromkeys(BELIEFS, 0.5))
    changed = replace(frozen.baseline, version="v2", verdicts=unsure)
    stored.record_check(study, stored.keep_set(study, frozen).id, changed)
    seal(study, 0.5)
    page = visit(server.lead_link, "Regression sets")
    expect(page.get_by_text("changes on held-out items")).to_be_visible()


def test_a_press_is_answered_though_the_set_was_frozen_meanwhile(server, sqlite_owner, visit):
    study, _ = calibrated_study(sqlite_owner)
    page = visit(server.lead_link, "Regression sets")
    stored.keep_set(study, draft_set(study, "jev").frozen)
    press(page, "Freeze")
    expect(page.get_by_text("Frozen as set 1.")).to_be_visible()
    assert len(stored.list_sets(study)) == 1
