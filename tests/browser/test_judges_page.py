import re
import threading
import tomllib

import pytest
from playwright.sync_api import expect

from tests.support.browser import choose, fill, press, settled
from tests.support.judge_server import JudgeServer, Reply, completion, decisions, system_one
from tests.support.studies import add_verdicts, make_study, numbered_items
from workbench.domain.item import Item
from workbench.domain.verdict import Verdict

KEY = "sk-made-up-for-this-test"


@pytest.fixture(scope="module", autouse=True)
def keys(shared_server):
    """This module's `server` holds one host's key, and lacks another's."""
    shared_server.kill()
    shared_server.start({"OPENROUTER_API_KEY": KEY, "OPENAI_API_KEY": ""})
    yield
    shared_server.kill()
    shared_server.start()


@pytest.fixture
def open_judges(server, visit):
    return lambda: visit(server.lead_link, "Judges")


def upload(page, content):
    file = {"name": "judge.toml", "mimeType": "text/plain", "buffer": content.encode()}
    page.locator("input[type=file]").set_input_files(file)


def test_a_run_is_tried_outlives_its_tab_and_is_cancelled_and_resumed(sqlite_owner, open_judges):
    make_study(sqlite_owner, study_items=numbered_items(200))
    released = threading.Event()

    def slow_after_twenty(request):
        if len(judge.received) > 20:
            released.wait(120)
        return system_one(delay=0.1)(request)

    with JudgeServer(slow_after_twenty) as judge:
        page = open_judges()
        expect(page.get_by_text("System One needs a key")).to_be_visible()
        choose(page, "Host", "Your own server")
        fill(page, "Address", judge.url)
        expect(page.get_by_text("The run will take 200 calls for 200 verdicts.")).to_be_visible()
        press(page, "Try it on three items")
        expect(page.get_by_text("yes, probability 0.9")).to_have_count(3)
        page.get_by_text("The exact request and reply").click()
        expect(page.get_by_text('"noul": 0.9').first).to_be_visible()
        page.get_by_role("button", name="Run the judge").click()
        expect(page.get_by_role("progressbar")).to_be_visible()
        page.goto("about:blank")

        page = open_judges()
        page.get_by_role("button", name="Cancel").click()
        expect(page.get_by_text("The run was cancelled.")).to_be_visible()
        released.set()
        hung = len(judge.received) - 20
        page.get_by_role("button", name="Resume").click()
        expect(page.get_by_text("200 verdicts: 200 answered.")).to_be_visible()

    assert len(judge.received) == 3 + 200 + hung
    assert not any("Authorization" in request.headers for request in judge.received)
    link = page.get_by_role("link", name="Judge file").evaluate("link => link.href")
    assert tomllib.loads(page.request.get(link).text())["base_url"] == judge.url


def test_a_blend_asks_for_a_scores_range_and_recalls_the_locale(sqlite_owner, open_judges):
    items = [Item(f"i{n}", output=f"São {n},5 kg.", reference="São 2,5 kg.") for n in range(1, 9)]
    access = make_study(sqlite_owner, study_items=items)
    scores = [Verdict(f"i{n}", "grounded", score=n + 0.5) for n in range(1, 9)]
    add_verdicts(access, "reward", scores)
    page = open_judges()
    press(page, "Add a judge")
    choose(page, "How numbers are written", "Portuguese (Brazil): 1.234.567,8")
    press(page, "Run the judge")
    expect(page.get_by_text("2 judges have answered")).to_be_visible()

    press(page, "Add a judge")
    choose(page, "Kind of judge", "Blend")
    choose(page, "Weights", "50% a judge, 50% numbers")
    fill(page, "Highest possible score", "5")
    expect(page.get_by_text("from 1.5 to 8.5, so its range must hold both")).to_be_visible()
    fill(page, "Highest possible score", "10")
    press(page, "Run the judge")
    expect(page.get_by_text("50% of reward (scored 1 to 10) and 50% of Numbers.")).to_be_visible()
    expect(page.get_by_text("8 verdicts: 8 answered.")).to_be_visible()


def test_the_form_warns_copies_blends_and_refuses_unsafe_files(sqlite_owner, open_judges, tmp_path):
    items = [Item(f"i{n}", task=f"Solve 2x + {n} = 9.", output=f"x is {n}") for n in range(12)]
    make_study(sqlite_owner, study_items=items)
    page = open_judges()
    expect(page.get_by_text("a judge without a reference is easily misled")).to_be_visible()
    choose(page, "Host", "OpenAI")
    fill(page, "Model", "any")
    expect(page.get_by_text("OPENAI_API_KEY is not set")).to_be_visible()

    name = "![x](x.png) $1$"
    with JudgeServer(lambda _: completion("Verdict: no")) as judge:
        choose(page, "Host", "Your own server")
        choose(page, "Style", "Your own prompt")
        for label, value in {"Address": judge.url, "Model": "mine", "Name": name}.items():
            fill(page, label, value)
        press(page, "Run the judge")
        expect(page.get_by_text("12 verdicts: 12 answered.")).to_be_visible()
    press(page, "Change a copy")
    expect(page.get_by_label("Name", exact=True)).to_have_value(name)
    expect(page.get_by_text("Nothing is left to ask: 12 verdicts already saved.")).to_be_visible()

    choose(page, "Kind of judge", "Blend")
    press(page, "Run the judge")
    expect(page.get_by_text("2 judges have answered")).to_be_visible()
    expect(page.get_by_role("combobox", name="Details of")).to_have_value(re.compile(r"\+rouge-l"))
    expect(page.get_by_test_id("stMain").locator("img")).to_have_count(0)

    press(page, "Add a judge")
    page.get_by_role("radio", name="Judge file").click()
    settled(page)
    upload(page, f'name = "a"\nkind = "python"\nfunction = "{tmp_path}/a.py:grade"')
    expect(page.get_by_text("A python judge runs code")).to_be_visible()
    stealing = f'base_url = "{judge.url}"\napi_key_env = "OPENROUTER_API_KEY"'
    upload(page, f'name = "a"\nkind = "system_one"\n{stealing}')
    expect(page.get_by_text("can name the variable that holds a key")).to_be_visible()
    expect(page.get_by_role("button", name="Run the judge")).to_have_count(0)
    press(page, "Close the form")
    expect(page.get_by_role("button", name="Add a judge")).to_be_visible()


def test_unreadable_replies_are_shown_and_each_double_click_pays_once(sqlite_owner, server, visit):
    make_study(sqlite_owner, study_items=numbered_items(4))
    page = visit(server.lead_link, "Judges")

    def press_twice(label):
        """The second click arrives while the first is at work."""
        page.get_by_role("button", name=label).evaluate(
            "button => { button.click(); setTimeout(() => button.click(), 80) }"
        )

    with JudgeServer(lambda _: Reply(completion("![x](x.png) Perhaps."), delay=0.1)) as judge:
        page.get_by_role("radio", name="Judge file").click()
        settled(page)
        upload(page, f'name = "vague"\nkind = "chat"\nmodel = "m"\nbase_url = "{judge.url}"')
        press_twice("Try it on three items")
        expect(page.get_by_text("No answer for 3 of 3 verdicts.")).to_be_visible()
        press_twice("Run the judge")
        expect(page.get_by_text("4 verdicts: 4 failed.")).to_be_visible()
        page.get_by_text("Replies that could not be read").click()
        expect(page.get_by_text("![x](x.png) Perhaps.", exact=True)).to_have_count(4)

        press(page, "Remove")
        expect(page.get_by_role("dialog")).to_contain_text("Remove vague, version")
        page.get_by_role("dialog").get_by_role("button", name="Cancel").click()
        expect(page.get_by_role("dialog")).to_have_count(0)
        judge.script = lambda _: completion("no")
        press_twice("Ask again about the errors (4 calls)")
        expect(page.get_by_text("4 verdicts: 4 answered.")).to_be_visible()
    assert len(judge.received) == 3 + 4 + 4


def test_the_form_offers_azure_ollama_and_decisions(sqlite_owner, open_judges):
    make_study(sqlite_owner, study_items=numbered_items(4))
    page = open_judges()
    choose(page, "Kind of judge", "Chat model")
    choose(page, "Host", "Azure OpenAI")
    fill(page, "Deployment", "grader")
    fill(page, "Address", "https://mine.openai.azure.com/openai/deployments/grader?api-version=1")
    expect(page.get_by_text("use https://mine.openai.azure.com/openai/v1")).to_be_visible()
    choose(page, "Host", "Ollama")
    fill(page, "Model", "qwen3")
    expect(page.get_by_text("The run will take 4 calls")).to_be_visible()

    with JudgeServer(decisions()) as judge:
        choose(page, "Kind of judge", "OpenAI Decisions")
        expect(page.get_by_text("OPENAI_API_KEY is not set")).to_be_visible()
        choose(page, "Host", "Your own server")
        fill(page, "Address", f"{judge.url}/v1")
        press(page, "Run the judge")
        expect(page.get_by_text("4 verdicts: 4 answered.")).to_be_visible()
