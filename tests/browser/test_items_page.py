from playwright.sync_api import expect

from tests.support.browser import choose, open_view, press, settled
from tests.support.studies import add_labels, add_verdicts, make_study
from workbench.domain.item import Item
from workbench.domain.label import Label
from workbench.domain.study import Role
from workbench.domain.verdict import Verdict
from workbench.workflows.exclusions import list_exclusions


def unfold(page, title):
    """An expander scrolls as it grows, which would close a list opened meanwhile."""
    page.get_by_text(title).click()
    settled(page)
    page.wait_for_function("!document.getAnimations().some((a) => a.playState === 'running')")


def test_a_lead_searches_steps_filters_and_excludes(sqlite_owner, server, visit):
    image = f"![x]({server.url}/leak.png)"
    items = [
        Item(f"i{n}", output=f"{image} **Devolução** {n}" if n % 2 else "No") for n in range(20)
    ]
    study = make_study(sqlite_owner, study_items=items)
    add_labels(study, [Label(item.id, "grounded", "ana", "yes", "Fine") for item in items])
    add_verdicts(study, "jev", [Verdict("i7", "grounded", label="no", rationale="Made up")])
    page, requested = visit(), []
    page.on("request", lambda request: requested.append(request.url))
    open_view(page, server.invite(study, "reader", Role.LEAD), "Items")
    headline, output = page.locator(".wb-headline"), page.locator(".outputs .passage")
    page.get_by_label("Search", exact=True).fill("DEVOLUCAO")
    page.keyboard.press("Enter")
    expect(headline).to_have_text("10 items match.")
    settled(page)
    page.keyboard.press("ArrowRight")
    expect(output).to_contain_text("Devolução 3")
    page.keyboard.press("r")
    expect(output).to_contain_text("**Devolução** 3")

    unfold(page, "More filters")
    choose(page, "Judge and people", "They differ")
    expect(headline).to_have_text("1 item matches.")
    expect(page.locator(".wb-quoted")).to_contain_text(["Fine", "Made up"])
    unfold(page, "Exclude this item")
    press(page, "Exclude")
    page.get_by_role("dialog").get_by_role("button", name="Exclude").dblclick()
    expect(headline).to_have_text("0 items match.")
    assert [each.item_id for each in list_exclusions(study)] == ["i7"]
    assert not [url for url in requested if "leak" in url]
