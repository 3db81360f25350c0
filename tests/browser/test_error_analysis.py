"""From reading, through failure modes, to a criterion being labelled."""

from playwright.sync_api import expect

from tests.support.browser import press
from tests.support.cards import answer, expect_finished, expect_saved
from tests.support.notes import summary
from tests.support.studies import make_study, numbered_items
from workbench.workflows.failure_modes import error_analysis

# The page takes no press for notes that it has only just listed.
LOOKING_MS = 600


def write(page, note):
    expect(page.get_by_role("textbox", name="Note")).to_be_focused()
    page.keyboard.insert_text(note)
    answer(page, "Enter")


def test_notes_become_a_criterion_that_the_reader_then_labels(sqlite_owner, server, visit):
    study = make_study(sqlite_owner, (), numbered_items(5))
    reader = visit(server.invite(study, "first"))
    box = reader.get_by_role("textbox", name="Note")
    expect(box).to_be_focused()
    reader.keyboard.type("uso da ferramenta")
    reader.reload()
    expect(box).to_have_value("uso da ferramenta")
    write(reader, "")
    expect(reader.get_by_role("button", name="Nothing is wrong")).to_be_visible()
    answer(reader, "Control+z")
    expect(box).to_have_value("uso da ferramenta")
    box.fill("")
    for note in (
        "Inventou a data de entrega",
        "data de entrega inventada",
        "entrega <b>sem</b> data",
    ):
        write(reader, note)
    answer(reader, "ArrowLeft")
    expect(box).to_have_value("entrega <b>sem</b> data")
    answer(reader, "Escape")
    write(reader, "")

    expect(box).to_be_focused()
    reader.keyboard.insert_text("grosseiro")
    for key in ("Escape", "f", "x", "Enter"):
        reader.keyboard.press(key)
    expect_saved(reader)
    expect(reader.get_by_role("button", name="Flagged")).to_be_visible()
    expect(box).to_have_value("grosseiro")
    write(reader, "")
    expect_finished(reader)
    assert len(error_analysis(study).notes) == 5

    lead = visit(server.lead_link)
    press(lead, "Sort the notes")
    expect(lead.get_by_text("Put the 3 ticked notes in a new failure mode")).to_be_visible()
    expect(lead.locator(".outputs")).to_contain_text("Answer")
    assert summary(study) == {}
    lead.get_by_placeholder("Its name").fill("Data *inventada*")
    lead.wait_for_timeout(LOOKING_MS)
    lead.get_by_role("button", name="Create").dblclick()
    expect(lead.get_by_text("Put this note in a new failure mode")).to_be_visible()
    lead.wait_for_timeout(LOOKING_MS)
    press(lead, "inventada")
    assert summary(study) == {"Data *inventada*": (3, 5, 1)}, "The flag was written first"
    press(lead, "Undo")
    assert summary(study) == {"Data *inventada*": (3, 5, 0)}

    lead.get_by_role("tab", name="Rates and criteria").click()
    expect(lead.get_by_text("60% (23% to 88%)")).to_be_visible()
    press(lead, "Rename")
    lead.get_by_label("What it means").press("Escape")
    expect(lead.get_by_role("dialog")).to_have_count(0)
    press(lead, "Make a criterion")
    press(lead, "Add criterion")
    expect(lead.get_by_role("link", name="Is a criterion")).to_be_visible()

    reader.reload()
    expect(reader.locator(".question")).to_contain_text("- data de entrega inventada")
    answer(reader, "y")
    expect(reader.locator(".count")).to_contain_text("1 done · 4 left")
