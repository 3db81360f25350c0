from playwright.sync_api import expect

from tests.support.browser import choose, fill, press, settled
from tests.support.studies import join, make_study, numbered_items
from workbench.workflows.studies import configure
from workbench.workflows.team import load_team


def test_links_are_replaced_and_revoked_by_name_after_asking(sqlite_owner, server, visit):
    study = make_study(sqlite_owner, study_items=numbered_items(1))
    ben = join(study, "Ben")
    join(study, "Rita")
    page = visit(server.lead_link, "Team")
    dialog = page.get_by_role("dialog")

    fill(page, "Name", "ben")
    press(page, "Create link")
    expect(dialog).to_contain_text("Is this Ben")
    press(page, "Cancel")
    expect(page.get_by_label("Name", exact=True)).to_have_value("ben")
    assert ben.caller.person().name == "Ben"

    fill(page, "Name", "Ben S")
    page.get_by_role("button", name="Create link").dblclick()
    settled(page)
    expect(page.locator("code")).to_have_count(1)
    expect(dialog).to_have_count(0)

    choose(page, "Person", "Rita")
    join(study, "Ana")
    page.get_by_role("button", name="Revoke the link").dblclick()
    expect(dialog).to_contain_text("Revoke the link of Rita?")
    join(study, "Caio")
    dialog.get_by_role("button", name="Revoke the link").dblclick()
    expect(dialog).to_have_count(0)
    assert [each.name for each in load_team(study).members if not each.has_link] == ["Rita"]

    press(page, "Issue a new link")
    dialog.get_by_role("button", name="Issue a new link").dblclick()
    expect(page.get_by_text("Link for Rita:")).to_be_visible()
    settled(page)
    token = page.locator("code").last.inner_text().strip().rpartition("/")[2]
    assert study.caller.with_token(token).person().name == "Rita"


def test_settings_changed_in_another_tab_are_replaced_only_after_a_word(
    sqlite_owner, server, visit
):
    study = make_study(sqlite_owner)
    page = visit(server.lead_link, "Team")
    page.get_by_text("Labelling settings").click()
    fill(page, "Annotators for each item", "3")
    configure(study, annotators_per_item=5)
    press(page, "Save settings")
    expect(page.get_by_text("now goes to 5 annotators")).to_be_visible()
    assert study.study().annotators_per_item == 5
    press(page, "Save settings")
    assert study.study().annotators_per_item == 3
