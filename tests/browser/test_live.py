import json
import shlex

import httpx
from playwright.sync_api import expect

from tests.support.browser import go_to, press, settled
from tests.support.calibrated import calibrated_study
from tests.support.live import output
from workbench.workflows.live.tokens import list_tokens


def test_a_lead_makes_a_token_tries_the_example_and_revokes_it(sqlite_owner, server, visit):
    study, _ = calibrated_study(sqlite_owner, "d'água")
    page = visit(server.lead_link, "Live")
    page.get_by_label("Application's name").fill("loja")
    page.get_by_role("button", name="Create token").dblclick()
    example = page.locator("code", has_text="/decide")
    expect(example).to_contain_text("wbt_")
    assert [token.name for token in list_tokens(study)] == ["loja"]
    _, url, _, header, *_, body = shlex.split(example.text_content().replace("\\\n", ""))

    def post(sent):
        headers = dict([header.split(": ")])
        return httpx.post(url, json=sent, headers=headers, trust_env=False, timeout=120)

    assert post(json.loads(body)).json()["action"] == "accept"
    press(page, "Look for new decisions")
    expect(page.get_by_test_id("stDataFrame")).to_be_visible()
    go_to(page, "Triage")
    expect(page.locator(".wb-headline")).to_contain_text("Of 1 output")
    post(output("b", "unsure"))
    page.reload()
    expect(page.locator(".wb-headline")).to_contain_text("Of 2 outputs")
    go_to(page, "Live")
    expect(example).not_to_contain_text("wbt_")

    press(page, "Revoke")
    page.get_by_role("dialog").get_by_role("button", name="Revoke").click()
    expect(example).to_have_count(0)
    settled(page)
    assert post(output("c")).status_code == 401
