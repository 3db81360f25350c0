"""Driving Streamlit's widgets with Playwright."""

import os
import shutil
from contextlib import contextmanager, suppress

from playwright.sync_api import Error, expect, sync_playwright

from tests.support.needs import missing
from tests.support.script_runs import ScriptRuns
from workbench.web.navigation import VIEWS

PATIENCE_MS = 45_000
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
_FRUGAL = (
    # A person's tabs share one process, which keeps the app's scripts compiled between tests.
    "--renderer-process-limit=1",
    # A page lives for seconds, which is too short for the best compiler or frequent collections.
    "--js-flags=--no-flush-bytecode --no-turbofan --single-threaded-gc"
    " --min-semi-space-size=64 --max-semi-space-size=64 --initial-old-space-size=512",
)
_VIEWPORT = {"width": 1366, "height": 900}
# The shell opens a page in half the time, as it builds no window around it.
_PROGRAMS = ("chromium-headless-shell", "chromium")
# With no GPU, a spinner takes the core from the run that it is waiting for.
_NO_MOTION = """{
    const still = new CSSStyleSheet();
    still.replaceSync(`*, ::before, ::after {
        animation-duration: 0s !important; transition-duration: 0s !important }`);
    document.adoptedStyleSheets.push(still);
}"""
_TWO_FRAMES = """new Promise(done =>
    requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done))))"""
_AT_REST = """() => document.querySelector('.stApp[data-test-script-state="notRunning"]')
    && !document.querySelector('[data-stale="true"], [data-testid="stSkeleton"]')"""
_OPEN_ADDRESS = """name => {
    history.pushState({}, "", `/${name}${location.search}`);
    dispatchEvent(new PopStateEvent("popstate"));
}"""
expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def chromium(flags=_FRUGAL):
    path = os.environ.get("WORKBENCH_CHROMIUM") or next(
        filter(None, map(shutil.which, _PROGRAMS)), ""
    )
    if not path:
        missing("Chromium is not on PATH, and WORKBENCH_CHROMIUM is not set")
    with sync_playwright() as playwright:
        arguments = [*_QUIET, "--disable-gpu", *flags]
        browser = playwright.chromium.launch(executable_path=path, args=arguments)
        yield browser
        browser.close()


def new_page(browser, **options):
    """A page with cookies of its own, as another person's would be."""
    context = browser.new_context(**{"viewport": _VIEWPORT, **options})
    context.set_default_timeout(PATIENCE_MS)
    context.add_init_script(_NO_MOTION)
    context.on("page", lambda page: setattr(page, "script_runs", ScriptRuns(page)))
    return context.new_page()


class People:
    """Lends each person a browser context. One that has shown the app shows it in half the time."""

    def __init__(self, browser):
        self._browser, self._spare = browser, []

    @contextmanager
    def page(self, viewport=_VIEWPORT, **options):
        """A new tab, with no cookies and nothing stored. With `options`, its context is new too."""
        if self._spare and not options:
            context = self._spare.pop()
        else:
            context = new_page(self._browser, **options).context
        page = context.new_page()
        page.set_viewport_size(viewport)
        yield page
        close(page)
        if options:
            context.close()
        else:
            context.set_storage_state({"cookies": [], "origins": []})
            self._spare.append(context)


def close(page):
    """Close a person's tabs, once the server has done what they asked of it."""
    # The blank one that `People` opened first stays, or the process would end.
    for tab in page.context.pages[1:]:
        with suppress(Error):
            tab.script_runs.wait()
        tab.close()


def drawn(page):
    """Wait until the page has handled the last action and painted the result."""
    page.evaluate(_TWO_FRAMES)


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
        [name] = (name for name, view in VIEWS.items() if view.title == title)
        page.evaluate(_OPEN_ADDRESS, "" if name == "home" else name)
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
