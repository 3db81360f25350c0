"""Driving Streamlit's widgets with Playwright."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.needs import missing

PATIENCE_MS = 45_000
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def chromium():
    path = os.environ.get("WORKBENCH_CHROMIUM") or shutil.which("chromium")
    if not path:
        missing("Chromium is not on PATH, and WORKBENCH_CHROMIUM is not set")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_QUIET)
        yield browser
        browser.close()


def new_page(browser, **options):
    """A page with cookies of its own, as another person's would be."""
    context = browser.new_context(**{"viewport": {"width": 1366, "height": 900}, **options})
    context.set_default_timeout(PATIENCE_MS)
    return context.new_page()


def settled(page):
    """Wait until Streamlit has finished the run that the last action began."""
    page.wait_for_timeout(250)
    expect(page.locator('.stApp[data-test-script-state="notRunning"]')).to_be_attached()
    expect(page.locator('[data-stale="true"]')).to_have_count(0)


def go_to(page, title):
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
    expect(page.get_by_role("heading", name=title, level=1)).to_be_visible()
    settled(page)


def choose(page, label, option):
    """Pick from a select box."""
    box = page.get_by_role("combobox", name=label)
    # A scroll closes the list, and its event arrives a frame late.
    box.hover()
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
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
