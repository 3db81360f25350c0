from playwright.sync_api import expect

from tests.support.browser import choose, fill, press, settled
from tests.support.cards import label_everything
from tests.support.importing import ITEMS, LABELS, load, rows_of
from tests.support.studies import join, make_study
from tests.support.uploads import pick_file
from workbench.workflows.importing.undoing import list_imports


def agree(page, label, consequence):
    """Double-click the button of the dialog that asks first."""
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text(consequence)
    dialog.get_by_role("button", name=label).dblclick()
    expect(dialog).to_be_hidden()
    settled(page)


def test_a_slip_is_mended_excluded_and_undone_on_the_page(sqlite_owner, server, visit, tmp_path):
    study = make_study(sqlite_owner)
    load(study, ITEMS, "output\nSim\nNão\n")
    label_everything(join(study, "ana"))
    page = visit(server.lead_link, "Data")

    whole = tmp_path / "whole.csv"
    whole.write_text("id,context,output\na,Aberto.,Sim\nb,Fechado.,Não\nc,Aberto.,Já\n", "utf-8")
    pick_file(page, whole)
    page.get_by_text("These items were hand-picked").click()
    expect(page.locator(".wb-warning")).to_contain_text("whole study")
    page.get_by_role("button", name="Import items").dblclick()
    agree(page, "Add to the items", "2 labels")
    expect(page.locator(".wb-good")).to_contain_text('Added "context" and "id" to 2 stored items.')
    assert sorted(row["item_id"] for row in rows_of(study, LABELS)) == ["a", "b"]

    page.get_by_text("Exclude items", exact=True).click()
    fill(page, "Item ids, one on each line", "a")
    page.get_by_role("button", name="Exclude", exact=True).click()
    agree(page, "Exclude", "1 label")
    expect(page.get_by_text("The study holds 2 items")).to_be_visible()
    choose(page, "Items to bring back", "a")
    page.keyboard.press("Escape")
    press(page, "Include again")
    expect(page.get_by_text("The study holds 3 items")).to_be_visible()

    page.get_by_role("button", name="Undo").first.dblclick()
    agree(page, "Undo the import", "no longer marked as hand-picked")
    assert [record.file for record in list_imports(study)] == ["file.csv"]
    assert not study.study().hand_picked

    columns = tmp_path / "columns.csv"
    columns.write_text(f"id,context\n{rows_of(study, ITEMS)[0]['id']},Aberto.\n")
    pick_file(page, columns)
    press(page, "Import items")
    agree(page, "Add to the items", "1 label")
    assert rows_of(study, ITEMS)[0]["context"] == "Aberto."
