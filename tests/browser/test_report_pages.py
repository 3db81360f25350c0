"""The Agreement, Calibration and Compare pages, and the HTML report."""

import re
from statistics import mean

from playwright.sync_api import expect

from tests.support.browser import choose, fill, go_to, open_view, settled
from tests.support.studies import add_labels, add_verdicts, make_study
from workbench.domain.item import Item
from workbench.domain.label import Label
from workbench.domain.verdict import Verdict

WARY = "wary <b>$1</b> *$2*"
LETTER_HEIGHT = 935  # In pixels, within the report's margins.
MARKUP = "R$ 50 ou R$ 80 ![x](/fetched) <img src=/fetched></script>"


def forty_items(owner):
    """The wary judge passes one bad output, the last; the lenient one passes everything."""
    truth = ["yes"] * 30 + ["no"] * 10
    items = [
        Item(f"i{n}", output=f"Answer {n}: {MARKUP}", metadata={"tag": MARKUP if n > 35 else "ok"})
        for n in range(40)
    ]
    access = make_study(owner, study_items=items)
    for name in ("ana", "ben"):
        add_labels(access, [Label(f"i{n}", "grounded", name, t) for n, t in enumerate(truth)])
    probabilities = [0.95] * 30 + [0.05] * 9 + [0.6]
    wary = [
        Verdict(f"i{n}", "grounded", probability=p, rationale=f"Reason {n}.")
        for n, p in enumerate(probabilities)
    ]
    add_verdicts(access, "lenient", [Verdict(item.id, "grounded", label="yes") for item in items])
    add_verdicts(access, WARY, wary)


def click_on(page, drawn, x=0, y=0):
    """Charts and tables take clicks on a layer above what they draw."""
    drawn.scroll_into_view_if_needed()
    settled(page)
    box = drawn.bounding_box()
    page.mouse.move(box["x"] + x + 3, box["y"] + y + 3)
    if drawn.evaluate("element => Boolean(element.closest('.js-plotly-plot'))"):
        # A chart's click goes to whatever it has found under the pointer.
        expect(page.locator(".hovertext").first).to_be_visible()
    settled(page)
    # Plotly handles a move late, and would forget the point if the button were down by then.
    page.mouse.down()
    page.wait_for_timeout(50)
    page.mouse.up()


def read_and_close(page, *texts):
    for text in texts:
        expect(page.get_by_role("dialog")).to_contain_text(text)
    page.get_by_role("dialog").get_by_role("button", name="Close").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    settled(page)


def brightness(page, selector, colour):
    rgb = page.locator(selector).first.evaluate(f"element => getComputedStyle(element).{colour}")
    return mean(map(int, re.findall(r"\d+", rgb)))


def test_a_lead_reads_the_evidence_and_saves_the_report(sqlite_owner, server, visit, tmp_path):
    forty_items(sqlite_owner)
    page, requested = visit(), []
    page.on("request", lambda request: requested.append(request.url))
    headline = page.locator(".wb-headline").first
    open_view(page, server.lead_link, "Agreement")
    expect(headline).to_contain_text("lenient caught 0 of 10")
    choose(page, "Judge", WARY)
    expect(page.get_by_role("heading", name=f"{WARY} against the consensus")).to_be_visible()

    click_on(page, page.locator(".textpoint").nth(2), x=-40)
    read_and_close(page, 'People said "no" and the judge "yes"', "Reason 39.", MARKUP[-26:])
    click_on(page, page.get_by_test_id("stDataFrame").nth(2), x=60, y=50)
    read_and_close(page, "1 mistake where tag", "Reason 39.")

    go_to(page, "Calibration")
    expect(headline).to_contain_text(f"{WARY} ranks")
    page.get_by_label("Band edges").scroll_into_view_if_needed()
    settled(page)
    choose(page, "Click a band", "Probability of passing 0 to 0.1: 9 items")
    page.get_by_role("dialog").get_by_role("button", name="Page 2").click()
    read_and_close(page, "Reason 38.")
    fill(page, "Band edges", "half")
    expect(page.get_by_role("alert")).to_contain_text("numbers from 0 to 1")
    fill(page, "Band edges", "0,5")
    click_on(page, page.locator(".scatterlayer .point").last)
    read_and_close(page, "0.5 to 1: 31 items", "Reason 39.")

    go_to(page, "Compare")
    expect(headline).to_contain_text(f"On 40 shared items, {WARY} agrees with people the most")
    with page.expect_download() as download:
        page.get_by_role("link", name="The whole report").click()
    download.value.save_as(tmp_path / "report.html")
    assert not [url for url in requested if "fetched" in url]

    saved, problems = visit(offline=True), []
    saved.on("request", lambda request: problems.append(request.url))
    saved.on("pageerror", problems.append)
    saved.goto((tmp_path / "report.html").as_uri())
    expect(saved.locator("h2")).to_contain_text(
        [
            "Summary",
            "Decision",
            "Evidence on grounded",
            "Caveats",
            "Method",
            "What was measured on what",
        ]
    )
    saved.emulate_media(color_scheme="dark")
    assert brightness(saved, "html", "backgroundColor") < 64
    assert brightness(saved, ".ytick text", "fill") > 192
    saved.emulate_media(media="print")
    assert brightness(saved, "html", "backgroundColor") == 255
    assert brightness(saved, ".ytick text", "fill") < 64
    assert saved.get_by_role("heading", name="Decision").bounding_box()["y"] < LETTER_HEIGHT
    expect(saved.locator("figure:not(:has(svg))")).to_have_count(0)
    expect(saved.locator("figure .ytick", has_text=WARY).first).to_be_visible()
    expect(saved.get_by_role("cell", name=MARKUP).first).to_be_visible()
    assert problems == [saved.url]
