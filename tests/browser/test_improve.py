from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from tests.support.browser import fill, go_to, press, settled
from tests.support.judge_server import JudgeServer
from tests.support.planted_rule import (
    RULE,
    advises_and_obeys,
    chat_settings,
    obeys_once_told,
    planted_study,
)
from workbench.domain.run import Coverage
from workbench.judges.kinds import parse_judge
from workbench.workflows.evidence import judges_of_study, load_evidence
from workbench.workflows.judging.run import run_judge
from workbench.workflows.thresholds.held_out import seal
from workbench.workflows.thresholds.policies import saved_policies

COUNT = 160


def test_from_a_poor_judge_to_a_proved_version_and_its_policy(sqlite_owner, server, visit):
    access = planted_study(sqlite_owner, COUNT)
    with JudgeServer(obeys_once_told) as judge, ThreadPoolExecutor() as thread:
        # Playwright holds this thread's event loop.
        thread.submit(run_judge, access, parse_judge(chat_settings(judge)), Coverage()).result()
        page = visit(server.lead_link, "Improve")
        expect(page.get_by_text("It sounds plausible.")).to_have_count(0)
        press(page, "Hold out this share")
        expect(page.get_by_text("It sounds plausible.")).to_be_visible()
        expect(page.get_by_text("It only guesses.").first).to_be_visible()

        fill(page, "If the judge is wrong, say why", "It lets guesses through.")
        page.get_by_text("Make it an example").click()
        settled(page)
        press(page, 'Correct to "yes"')
        expect(page.get_by_text("1 critique, 1 example and 1 corrected label")).to_be_visible()

        page.get_by_text("Make it an example").click()
        expect(page.get_by_text("Use example 1")).to_have_count(0)

        fill(page, "Instructions besides the criteria (optional)", RULE)
        go_to(page, "Agreement")
        expect(page.get_by_text("from the open part: 80 of the sample's 160").first).to_be_visible()
        go_to(page, "Improve")
        page.get_by_role("button", name="Run it on the open part").dblclick()
        expect(page.get_by_text("points come from 1 label corrected")).to_be_visible()
        expect(page.get_by_text(f'+instructions = "{RULE}"')).to_be_visible()
        page.get_by_text("Broken: 1").click()
        expect(page.get_by_text("It is not backed.")).to_have_count(2)
        held_out = load_evidence(access, None).items.query("held_out")["external_id"]
        sent = "".join(each.text for each in judge.received[COUNT:])
        assert len(judge.received) == COUNT + COUNT // 2
        assert not any(f"[{name[1:]}]" in sent for name in held_out)

        page.get_by_role("button", name="Run on the held-out part, and compare").dblclick()
        expect(
            page.get_by_text("chat@2 is better than chat@1 on the held-out part")
        ).to_be_visible()
        assert len(judge.received) == 2 * COUNT
    page.reload()
    expect(page.get_by_text("The held-out part has had 1 look.")).to_have_count(2)
    press(page, "Choose the policy for chat@2")
    expect(page.get_by_role("heading", name="Thresholds", level=1)).to_be_visible()
    press(page, "Save")
    [saved] = saved_policies(access)
    assert saved.policy.held_out
    assert saved.policy.accept.certified

    for title in ("Calibration", "Compare", "Bias"):
        go_to(page, title)
        expect(page.get_by_text("from the open part: 80 of the sample's 160").first).to_be_visible()
    go_to(page, "Improve")
    press(page, "Go back to chat@1")
    expect(page.get_by_text("chat@1 disagrees with people")).to_be_visible()


def test_the_app_drafts_a_version_that_the_lead_edits_and_proves(sqlite_owner, server, visit):
    access = planted_study(sqlite_owner, 80)
    seal(access, 0.5)
    with JudgeServer(advises_and_obeys) as judge, ThreadPoolExecutor() as thread:
        thread.submit(run_judge, access, parse_judge(chat_settings(judge)), Coverage()).result()
        page = visit(server.lead_link, "Improve")
        page.get_by_text("Make it an example").click()
        expect(page.get_by_text("Examples: 1")).to_be_visible()
        expect(page.get_by_text("and 3 to the advisor")).to_be_visible()
        page.get_by_role("button", name="Draft a new version").dblclick()
        expect(page.get_by_text("The draft is ready")).to_be_visible()
        page.reload()
        fill(page, "Guideline 1", f"{RULE} Say so.")
        expect(page.get_by_text("has 5 examples: 1 from before, and 4 new")).to_be_visible()
        page.get_by_text("Examples: 5").click()
        page.get_by_text("Use example 1").click()
        settled(page)
        press(page, "Run it on the open part")
        expect(page.get_by_text("4 shown to a judge as examples")).to_be_visible()
        expect(page.get_by_text("Use example 5")).to_have_count(0)
        assert judges_of_study(access)[-1].definition["guidelines"] == {
            "grounded": [f"{RULE} Say so."]
        }
        press(page, "Run on the held-out part, and compare")
        expect(page.get_by_text("chat@2 is better than chat@1")).to_be_visible()
