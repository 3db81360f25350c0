"""Driving Streamlit's widgets with Playwright."""

import os
import re
import shutil
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from unittest.mock import patch
from urllib.parse import urljoin
from uuid import uuid4

from playwright.sync_api import Error, expect, sync_playwright

from tests.support.commands import OWN_ALLOCATOR
from tests.support.needs import missing
from tests.support.script_runs import ScriptRuns
from workbench.web.navigation import VIEWS

PATIENCE_MS = 45_000
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# A page lives for seconds, which is too short for optimising its scripts or collecting often.
# Streamlit's scripts run often enough to repay compiling each function when it is first called.
_FRUGAL_SCRIPTS = (
    "--js-flags=--no-opt --no-maglev --single-threaded --no-flush-bytecode"
    " --min-semi-space-size=64 --max-semi-space-size=64 --initial-old-space-size=256"
    " --always-sparkplug --no-lazy-feedback-allocation"
)
# A person's second tab finds the scripts that the first has compiled.
_ONE_PROCESS = "--process-per-site"
# The methods of a page or a context whose effect would reach the next test.
_LASTING = re.compile(
    "once|add_(init_script|locator_handler)|new_cdp_session|set_(offline|geolocation)"
    "|(emulate|expose|grant|route_|set_default|set_extra).*"
)
_EMPTY_ONCE = """if (window === top && location.protocol === "http:")
    for (const storage of [localStorage, sessionStorage])
        if (storage.loan !== "LOAN") {
            storage.clear();
            storage.loan = "LOAN";
        }"""
_BUNCHED_MESSAGES = Path(__file__).with_name("bunched_messages.js")
_VIEWPORT = {"width": 1366, "height": 900}
# The shell opens a page in half the time, as it builds no window around it.
_PROGRAMS = ("chromium-headless-shell", "chromium")
# With no GPU, a spinner takes the core from the run that it is waiting for.
# A script unfolds each expander, and would move a button between the press and the release.
_NO_MOTION = """{
    const still = new CSSStyleSheet();
    still.replaceSync(`* {
        animation-duration: 0s !important; transition-duration: 0s !important }
        details { height: auto !important; overflow: visible !important }`);
    document.adoptedStyleSheets.push(still);
}"""
_TWO_FRAMES = """new Promise(done =>
    requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done))))"""
_DELIVERED = """new Promise(function look(done) {
    window.heldMessages?.length ? setTimeout(look, 5, done) : done();
})"""
_AT_REST = """() => document.querySelector('.stApp[data-test-script-state="notRunning"]')
    && !document.querySelector('[data-stale="true"], [data-testid="stSkeleton"]')"""
_OPEN_ADDRESS = """name => {
    history.pushState({}, "", `/${name}${location.search}`);
    dispatchEvent(new PopStateEvent("popstate"));
}"""
expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def chromium(flags=(_FRUGAL_SCRIPTS, _ONE_PROCESS, "--in-process-gpu")):
    path = os.environ.get("WORKBENCH_CHROMIUM") or next(
        filter(None, map(shutil.which, _PROGRAMS)), ""
    )
    if not path:
        missing("Chromium is not on PATH, and WORKBENCH_CHROMIUM is not set")
    with sync_playwright() as playwright:
        arguments = [*_QUIET, "--disable-gpu", *flags]
        env = os.environ | OWN_ALLOCATOR
        browser = playwright.chromium.launch(executable_path=path, args=arguments, env=env)
        yield browser
        browser.close()


def new_page(browser, **options):
    """A page with cookies of its own, as another person's would be."""
    context = browser.new_context(**{"viewport": _VIEWPORT, **options})
    context.set_default_timeout(PATIENCE_MS)
    context.add_init_script(_NO_MOTION)
    context.on("page", lambda page: setattr(page, "script_runs", ScriptRuns(page)))
    return context.new_page()


class Tabs:
    """Lends each person a tab. One that has shown the app before has its scripts compiled."""

    def __init__(self, browser):
        self._browser, self._spare = browser, []

    @contextmanager
    def lend(self, viewport=_VIEWPORT, **options):
        """It has no cookies and nothing stored, and no other test has changed how it behaves."""
        is_reused = self._spare and not options
        page = self._spare.pop() if is_reused else new_page(self._browser, **options)
        page.set_viewport_size(viewport)
        with ExitStack() as loan:
            emptying = _EMPTY_ONCE.replace("LOAN", uuid4().hex)
            loan.enter_context(page.context.add_init_script(emptying))
            loan.enter_context(page.context.add_init_script(path=_BUNCHED_MESSAGES))

            def watched(part, name):
                return loan.enter_context(patch.object(part, name, wraps=getattr(part, name)))

            listening, lasting = watched(page, "on"), [watched(page.context, "on")]
            for part in (page, page.context):
                lasting += [watched(part, name) for name in dir(part) if _LASTING.fullmatch(name)]
            yield page
        if options or page.is_closed() or any(method.called for method in lasting):
            close(page)
            page.context.close()
        else:
            for call in listening.call_args_list:
                page.remove_listener(*call.args)
            _leave(page)
            self._spare.append(page)


def _leave(page):
    _wait_until_served(page)
    for tab in page.context.pages:
        if tab != page:
            tab.close()
    page.goto("about:blank")
    page.mouse.move(0, 0)
    for part in (page, page.context):
        part.unroute_all(behavior="ignoreErrors")
    page.context.clear_cookies()


def _wait_until_served(page):
    for tab in page.context.pages:
        with suppress(Error):
            tab.script_runs.wait()


def close(page):
    """Close a person's tabs, once the server has done what they asked of it."""
    _wait_until_served(page)
    for tab in page.context.pages:
        tab.close()


def drawn(page):
    """Wait until the page has handled the last action and painted the result."""
    page.evaluate(f"{_DELIVERED}.then(() => {_TWO_FRAMES})")


def settled(page):
    """Wait until Streamlit has finished, and drawn, any run that the last action began.

    A slider or a table's selection asks for its run late: after those, `expect` the outcome.
    """
    while True:
        page.script_runs.wait()
        drawn(page)
        page.wait_for_function(_AT_REST, polling=50)
        if not page.script_runs.pending:
            return


def go_to(page, title):
    """Open any view in one run: by a link that bears its title, or else by its address."""
    page.locator(".st-key-study_choice").wait_for(state="attached")
    settled(page)
    links = page.locator(":is(.st-key-entries, .st-key-views) a").filter(visible=True)
    if (link := links.get_by_text(title, exact=True)).count():
        link.first.click()
    else:
        page.evaluate(_OPEN_ADDRESS, address_of(title))
    _wait_for_view(page, title)


def open_view(page, link, title):
    """Sign in by a link and load a view, without drawing Home on the way."""
    page.request.get(link, max_redirects=0)
    page.goto(urljoin(link, f"/{address_of(title)}"))
    page.locator(".st-key-study_choice").wait_for(state="attached")
    _wait_for_view(page, title)


def address_of(title):
    [name] = (name for name, view in VIEWS.items() if view.title == title)
    return "" if name == "home" else name


def _wait_for_view(page, title):
    # Each look that `expect` takes too early costs a snapshot of the whole page.
    page.script_runs.wait()
    drawn(page)
    expect(page.get_by_role("heading", name=title, level=1)).to_be_visible()
    settled(page)


def choose(page, label, option):
    """Pick from a select box."""
    box = page.get_by_role("combobox", name=label)
    # A scroll closes the list, and its event arrives a frame late.
    box.hover()
    drawn(page)
    box.click()
    page.get_by_role("option", name=option, exact=True).click()
    settled(page)


def fill(page, label, value):
    field = page.get_by_label(label, exact=True)
    field.fill(value)
    field.blur()
    settled(page)


def press(page, label):
    page.get_by_role("button", name=label).click()
    settled(page)
