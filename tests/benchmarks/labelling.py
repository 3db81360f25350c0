"""Key press to next item and to "Saved" in Chromium, and the server's memory over 10,000 labels.

With `--quick`, only the card on 1,000 items is timed, with the server's CPU time an answer.
"""

import json
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil

from tests.support.annotator import Annotator
from tests.support.browser import chromium, new_page
from tests.support.cards import READING_MS
from tests.support.server import Server, free_port
from tests.support.studies import make_study, numbered_items
from workbench.domain.item import Item
from workbench.workflows.access import Caller

PRESSES, QUICK_PRESSES = 100, 41
BARE_PAGE = """
import streamlit as st

def advance():
    st.session_state.n = st.session_state.get("n", 0) + 1

st.text(f"Answer {st.session_state.get('n', 0)}.")
st.button("Yes", shortcut="1", on_click=advance)
"""
# From the key going down to the first frame with another item, and to the first after the server
# has said that the label is on disk.
STOPWATCH = """box => {
    window.timings = {};
    let pressed;
    addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
    const time = (name, watched, hasCome) => {
        timings[name] = [];
        const stop = () => timings[name].push(performance.now() - pressed);
        new MutationObserver(() => hasCome() && requestAnimationFrame(stop))
            .observe(watched, { childList: true, subtree: true, characterData: true });
    };
    const text = () => /Answer \\d+/.exec(box.textContent)?.[0];
    let shown = text();
    time("next item", box, () => text() && text() !== shown && (shown = text()));
    const status = box.getRootNode().querySelector(".desk .status");
    if (status) time("saved", status, () => status.textContent.includes("Saved"));
}"""
ALL_TIMED = "count => Object.values(timings).every(({ length }) => length === count)"


def long_traces(count):
    """Of 50 KB each, half of it Markdown."""
    said = "## Plan\n\nThe **order** is `late`, so:\n\n- wait\n- ask\n\n"
    said += "| a | b |\n|-|-|\n| 1 | 2 |\n\n"
    parcels = [{"parcel": n, "state": "sent"} for n in range(60)]
    turn = [
        {"role": "user", "content": "And then?"},
        {
            "role": "tool",
            "content": json.dumps(parcels),
        },
        {"role": "assistant", "content": said * 25},
    ]
    task = [{"role": "system", "content": "Be brief. " * 500}, *turn * 10]
    return [Item(f"i{n}", task, output=f"Answer {n}.\n\n{said * 60}") for n in range(count)]


def start_bare_page(folder):
    (folder / "bare.py").write_text(BARE_PAGE)
    port = free_port()
    options = ["server.headless=true", "runner.postScriptGC=false", "server.address=127.0.0.1"]
    options += ["browser.gatherUsageStats=false", f"server.port={port}"]
    command = [sys.executable, "-m", "streamlit", "run", folder / "bare.py"]
    process = subprocess.Popen(command + [f"--{o}" for o in options], stdout=subprocess.DEVNULL)
    time.sleep(5)
    return process, f"http://127.0.0.1:{port}"


def press_times(pages, presses=PRESSES):
    """Presses go to each page in turn, so that all meet the same load."""
    for page, box in pages.values():
        page.locator(box).get_by_text("Answer").first.wait_for()
        page.locator(box).evaluate(STOPWATCH)
    for count in range(1, presses + 1):
        for page, _ in pages.values():
            page.wait_for_timeout(READING_MS / len(pages))
            page.keyboard.press("1")
            page.wait_for_function(ALL_TIMED, arg=count, polling=100)
    return {name: page.evaluate("timings") for name, (page, _) in pages.items()}


def print_times(timings):
    for name, events in timings.items():
        for event, times in events.items():
            p50, p95 = np.percentile(times, [50, 95])
            print(f"  {name:<24}{event:<10} p50 {p50:4.0f} ms   p95 {p95:4.0f} ms")


def cpu_ms_an_answer(server, study, answers=150):
    annotator, process = Annotator(server, study, "scripted"), psutil.Process(server.process.pid)
    card = annotator.answer(annotator.next_card(), "yes")
    before = sum(process.cpu_times()[:2])
    for _ in range(answers):
        annotator.look_ahead()
        card = annotator.answer(card, "yes")
    return 1000 * (sum(process.cpu_times()[:2]) - before) / answers


def resident_mb(server):
    return psutil.Process(server.process.pid).memory_info().rss / 2**20


def memory_over_labels(server, study):
    annotators = [Annotator(server, study, f"person-{n}") for n in range(25)]

    def label_forty(annotator):
        card = annotator.next_card()
        for _ in range(40):
            annotator.look_ahead()
            card = annotator.answer(card, "yes")
        annotator.client.get("progress")

    started = time.perf_counter()
    with ThreadPoolExecutor(25) as pool:
        for thousand in range(1, 11):
            list(pool.map(label_forty, annotators))
            print(f"  after {thousand:>2},000 labels: {resident_mb(server):.0f} MB")
    print(f"  {10_000 / (time.perf_counter() - started):.0f} labels a second from 25 annotators")


def quick(folder):
    study = make_study(Caller.owner(folder / "bench.db"), study_items=numbered_items(1_000))
    server = Server(folder / "bench.db", folder)
    try:
        with chromium(flags=()) as browser:
            page = new_page(browser)
            page.goto(server.invite(study, "typist"))
            print(f"Key press to next item, {QUICK_PRESSES} presses (target: p95 of 28 ms)")
            print_times(press_times({"card, 1,000 items": (page, ".item")}, QUICK_PRESSES))
        print(f"Server CPU an answer: {cpu_ms_an_answer(server, study):.1f} ms")
    finally:
        server.kill()


def main(folder):
    owner = Caller.owner(folder / "bench.db")
    studies = {
        n: make_study(owner, study_items=numbered_items(n), name=str(n)) for n in (1_000, 100_000)
    }
    traces = make_study(owner, study_items=long_traces(PRESSES + 1), name="traces")
    server = Server(folder / "bench.db", folder)
    bare, bare_url = start_bare_page(folder)
    try:
        with chromium(flags=()) as browser:
            pages = {"bare Streamlit button": (new_page(browser), '[data-testid="stMain"]')}
            pages["bare Streamlit button"][0].goto(bare_url)
            for size, study in studies.items():
                pages[f"card, {size:,} items"] = (page := new_page(browser), ".item")
                page.goto(server.invite(study, "typist"))
            pages["card, traces of 50 KB"] = (page := new_page(browser), ".item")
            page.goto(server.invite(traces, "typist"))
            print(f"Key press to next item, {PRESSES} presses (target: p95 of 28 ms)")
            print_times(press_times(pages))
        print(f"Server CPU an answer: {cpu_ms_an_answer(server, studies[100_000]):.1f} ms")
        print("Server memory, 100,000 items (target: under 500 MB, and level)")
        memory_over_labels(server, studies[100_000])
    finally:
        server.kill()
        bare.kill()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        (quick if "--quick" in sys.argv else main)(Path(scratch))
