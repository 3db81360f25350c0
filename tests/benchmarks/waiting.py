"""What a lead waits for: starting a command, and changing page."""

import compileall
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.browser import chromium, go_to, new_page
from tests.support.commands import PROGRAM
from tests.support.datasets import load_dataset
from tests.support.large_studies import build_study
from tests.support.needs import ROOT
from tests.support.server import Server
from workbench.web.navigation import VIEWS
from workbench.workflows.access import Caller

RUNS = 9
PAGES = ("Home", "Data", "Criteria", "Sample", "Team", "Judges", "Agreement", "Calibration")
PAGES += ("Bias", "Groups", "Compare", "Thresholds", "Regression sets", "Triage")
ADDRESSES = {view.title: name for name, view in VIEWS.items()} | {"Home": ""}
# From the change of address to the first frame after the page's script has finished.
TIMED_VISIT = """address => new Promise((done) => {
    const app = document.querySelector(".stApp"), started = performance.now();
    new MutationObserver((_, observer) => {
        if (app.dataset.testScriptState !== "notRunning") return;
        observer.disconnect();
        requestAnimationFrame(() => done((performance.now() - started) / 1000));
    }).observe(app, { attributeFilter: ["data-test-script-state"] });
    history.pushState({}, "", `/${address}${location.search}`);
    dispatchEvent(new PopStateEvent("popstate"));
})"""


def seconds(command):
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - started


def commands():
    # An install compiles the package, as it did the libraries.
    compileall.compile_dir(ROOT / "workbench", quiet=1)
    python = (sys.executable, "-c")
    timed = {
        "--help (target: about 0.3 s)": (*PROGRAM, "--help"),
        "bare Python": (*python, "pass"),
    }
    rounds = [list(map(seconds, timed.values())) for _ in range(RUNS)]
    print(f"Commands, median of {RUNS} taken in turn")
    for name, times in zip(timed, zip(*rounds, strict=True), strict=True):
        print(f"  {name:<48}{statistics.median(times):5.2f} s")


def page_changes(database, title):
    server = Server(database, database.parent)
    try:
        with chromium(flags=()) as browser:
            page = new_page(browser)
            page.set_default_timeout(300_000)
            page.goto(server.lead_link)
            go_to(page, "New study")

            def tour():
                times = {}
                for name in PAGES:
                    times[name] = page.evaluate(TIMED_VISIT, ADDRESSES[name])
                    page.wait_for_timeout(500)
                return times

            first, *warm = (tour() for _ in range(4))
    finally:
        server.kill()
    print(f"{title}\n  {'':<16}{'first':>7}{'warm':>7}")
    for name in PAGES:
        print(f"  {name:<16}{first[name]:7.2f}{statistics.median(t[name] for t in warm):7.2f}")


def main(folder):
    load_dataset(Caller.owner(folder / "nq301.db"), "nq301")
    commands()
    page_changes(folder / "nq301.db", "Page changes on nq301, in seconds (target: 0.5 warm)")
    build_study(folder / "large.db", 100_000)
    page_changes(folder / "large.db", "Page changes on 100,000 items (target: 2 warm)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
