"""Driving the Data page."""

from playwright.sync_api import expect

from tests.support.browser import choose, press, settled


def pick_file(page, path):
    """Upload a file, and wait for its preview or its refusal."""
    page.locator('input[type="file"]').set_input_files(path)
    expect(
        page.get_by_text("The file holds", exact=True).or_(page.get_by_role("alert")).first
    ).to_be_visible()
    settled(page)


def confirm_import(page):
    """Import the file on preview, and return the message that says what came in."""
    press(page, "Import ")
    outcome = page.locator(".wb-good")
    expect(outcome).to_be_visible()
    return outcome.inner_text()


def upload(page, path, *, columns=None, final=False):
    """Import a file on the Data page. `columns` gives a column for a role's title, as "Output"."""
    pick_file(page, path)
    for title, column in (columns or {}).items():
        choose(page, title, column)
    if final:
        page.get_by_text("These are adjudicated labels").click()
        settled(page)
    return confirm_import(page)
