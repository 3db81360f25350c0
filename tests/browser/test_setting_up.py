"""The lead's pages for criteria and the sample."""

from playwright.sync_api import expect

from tests.support.browser import fill, go_to, press, settled
from tests.support.cards import label_everything
from tests.support.studies import make_study, numbered_items
from workbench.workflows.rubric import current_rubric


def test_each_kind_of_criterion_can_be_written(sqlite_owner, server, visit):
    study = make_study(sqlite_owner, rubric=())
    page = visit(server.lead_link, "Criteria")
    forms = {
        "Scale": {"Level 1 (worst)": "Nada", "Level 3 (best)": "Tudo"},
        "Choice": {"Option 1": "cortês", "Option 2": "seco", "Option 3": "rude"},
        "Better of two": {},
    }
    form = page.get_by_test_id("stExpander").filter(has_text="Add a criterion")
    for number, (kind, fields) in enumerate(forms.items()):
        if number:
            form.get_by_text("Add a criterion").click()
        form.get_by_role("radio", name=kind).click()
        settled(page)
        for label, value in {"Short name": kind, "Question": "Qual?", **fields}.items():
            form.get_by_label(label, exact=True).fill(value)
        press(page, "Add criterion")
        expect(page.get_by_text(f"{kind}: Qual?")).to_be_visible()
    scale, choice, pairwise = current_rubric(study)
    assert (scale.answers, scale.passing) == ({"1": "Nada", "2": "", "3": "Tudo"}, ("3",))
    assert (choice.labels, pairwise.labels) == (("cortês", "seco", "rude"), ("a", "b", "tie"))


def test_a_lead_draws_a_sample_and_revises_a_criterion(sqlite_owner, server, visit):
    study = make_study(sqlite_owner, study_items=numbered_items(50))
    page = visit(server.lead_link, "Sample")
    fill(page, "Items", "5")
    press(page, "Draw the sample")
    fill(page, "Items to add", "3")
    press(page, "Top up the sample")
    expect(page.get_by_text("People are asked to label 8 of the 50 items.")).to_be_visible()

    assert len(label_everything(study)) == 8
    go_to(page, "Criteria")
    press(page, "Edit")
    page.get_by_label("Question", exact=True).first.fill("Is every claim in the context?")
    press(page, "Save")
    press(page, "Start version 2")
    expect(page.get_by_text("Yes or no · version 2")).to_be_visible()
