"""One view of an item, on the card and on a lead's page."""

from dataclasses import replace

from playwright.sync_api import expect

from tests.support.cards import answer, current_labels
from tests.support.studies import GROUNDED, HELPFUL, make_study
from tests.support.traffic import Traffic
from workbench.domain.item import Item
from workbench.domain.rubric import About

CALL = {"id": "call_1", "function": {"name": "find_order", "arguments": '{"order": 17}'}}
CONVERSATION = [
    {"role": "system", "content": "Be brief. " * 300 + "Never promise a refund."},
    *[{"role": role, "content": "Small talk"} for role in ("user", "assistant") * 10],
    {"role": "user", "content": "أين طلبي؟"},
    {"role": "assistant", "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "call_1", "content": "parcel " * 500 + "lost"},
]
TABLE = "| Order | State |\n|---|---|\n| 17 | **lost** |"


def test_a_trace_opens_at_its_answer_formatted_and_r_shows_the_raw_text(
    sqlite_owner, server, visit
):
    said = f"- طلبك في الطريق\n\n{TABLE}\n\n" + "Sorry, *again*.\n\n" * 400 + "## The end"
    output = [{"role": "assistant", "content": said}, {"role": "user", "content": "Thanks"}]
    rubric = [GROUNDED, replace(HELPFUL, about=About.CONVERSATION)]
    study = make_study(sqlite_owner, rubric, [Item("t", task=CONVERSATION, output=output)])
    page = visit(server.invite(study, "first"))
    expect(page.locator(".outputs .latest td strong")).to_be_in_viewport()
    expect(page.locator(".outputs h2")).to_have_text("The end")
    expect(page.locator(".plain", has_text="أين طلبي؟")).to_be_in_viewport()
    expect(page.locator(".outputs ul")).to_have_css("direction", "rtl")
    expect(page.locator('[data-kind="call"]')).to_have_text("Call 1: find_orderorder: 17")
    for kind in ("system", "result"):
        body = page.locator(f'[data-kind="{kind}"] .plain')
        expect(body).to_be_hidden()
        page.locator(f'[data-kind="{kind}"] summary').click()
        expect(body).to_be_visible()

    page.keyboard.press("r")
    assert page.locator(".outputs .latest .plain").text_content() == said
    expect(body).to_be_visible()
    page.get_by_role("button", name="Show formatted").click()
    expect(page.locator(".outputs table")).to_be_visible()
    answer(page, "1")
    assert current_labels(study) == {("t", "first"): "yes"}

    page.reload()
    expect(page.locator('.whole [data-kind="system"]')).to_be_in_viewport()


def test_no_script_runs_and_nothing_is_fetched(sqlite_owner, server, visit):
    url, script = f"{server.url}/leak.png", "window.ran = true"
    markup = (
        f"**Look** ![x]({url}) [y]({url}) [z](javascript:window.ran=true) <{url}>\n\n"
        f"<img src='{url}' onerror='{script}'><script>{script}</script><iframe src='{url}'>\n\n"
        f"<style>@import '{url}';</style>\n\n```\"><img src={url}>\ncode\n```"
    )
    tag = f"<img src='{url}'>"
    plain = ["R$ 50 ou R$ 80 -> :smile: 2*3*4", "  if x:\n\treturn", "true", ""]
    typed = [markup, "Late.\n\n" * 500 + markup, f'{{"{tag}": "{tag}"}}', *plain]
    task = [{"role": tag, "content": tag}, {"role": "system", "content": tag}]
    items = [Item(f"i{n}", task=task, output=text) for n, text in enumerate(typed)]
    study = make_study(sqlite_owner, study_items=items)
    page = visit()
    traffic = Traffic(page)
    page.goto(server.invite(study, f"![x]({url})"))
    seen = []
    for _ in items:
        expect(page.locator(".outputs")).to_be_visible()
        expect(page.locator(".item")).to_have_attribute("data-pending", "0")
        expect(page.locator(".item :is(a, img, script, style, iframe)")).to_have_count(0)
        seen.append(page.locator(".outputs .passage").text_content())
        answer(page, "1")
    assert {*plain[:-1], "(empty)"} < set(seen)
    assert sum(f"Look [image: x] ({url}) y ({url})" in text for text in seen) == 2
    assert page.evaluate("window.ran") is None
    assert [each for each in traffic.requested if "leak" in each or server.url not in each] == []
