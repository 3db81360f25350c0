import io
from dataclasses import replace
from functools import partial

import pandas as pd
from playwright.sync_api import expect

from tests.support.browser import choose, press, settled
from tests.support.studies import (
    GROUNDED,
    HELPFUL,
    add_labels,
    add_verdicts,
    make_study,
    numbered_items,
)
from tests.support.uploads import confirm_import, pick_file
from workbench.domain.label import Label
from workbench.domain.verdict import Verdict
from workbench.formats.roles import RowKind
from workbench.formats.writing import to_bytes
from workbench.workflows.evidence import load_evidence
from workbench.workflows.exporting import export_table, export_workbook
from workbench.workflows.rubric import current_rubric, revise_criteria


def double_click(page, label, within=None):
    (within or page).get_by_role("button", name=label, exact=True).dblclick()
    settled(page)


def test_two_tabs_edit_move_the_pass_mark_remove_and_restore(sqlite_owner, server, visit):
    study = make_study(sqlite_owner, [HELPFUL], numbered_items(1))
    add_labels(study, [Label("i0", "helpful", "Ana", "3")])
    add_verdicts(study, "jev", [Verdict("i0", "helpful", level=3.5, probability=0.5)])
    first, second = (
        visit(server.lead_link, "Criteria", viewport={"width": 1366, "height": 1100}) for _ in "ab"
    )
    for page in (first, second):
        press(page, "Edit")
    question = second.get_by_label("Question", exact=True).first
    question.fill("Does it help?")

    choose(first, "Lowest level that passes", "3")
    double_click(first, "Save")
    expect(first.get_by_text('The chance of passing is set aside for "jev"')).to_be_visible()
    assert current_rubric(study) == [HELPFUL]
    double_click(first, "Change the pass mark")
    expect(first.get_by_text("3 (passes): Part")).to_be_visible()

    double_click(second, "Save")
    expect(second.locator(".wb-warning")).to_contain_text("3 (passes): Part")
    press(second, "Keep editing")
    expect(question).to_have_value("Does it help?")
    press(second, "Save")
    double_click(second, "It was a typo: keep the labels")
    expect(second.get_by_text("helpful: Does it help?")).to_be_visible()

    press(second, "Remove")
    expect(second.get_by_role("dialog")).to_contain_text('Remove "helpful"?')
    double_click(second, "Remove", second.get_by_role("dialog"))
    expect(second.get_by_text("helpful: removed")).to_be_visible()
    double_click(second, "Restore")
    expect(second.get_by_text("Scale · version 1")).to_be_visible()
    assert current_rubric(study) == [replace(HELPFUL, question="Does it help?")]
    assert len(load_evidence(study, "helpful").labels) == 1


def test_the_data_page_asks_what_a_file_leaves_unsaid_and_takes_a_whole_study(
    sqlite_owner, server, visit, tmp_path
):
    study = make_study(sqlite_owner, [GROUNDED, HELPFUL], numbered_items(1))
    add_labels(study, [Label("i0", "grounded", "Bo", "yes")])
    revise_criteria(study, [replace(GROUNDED, question="Is it true?")], same_meaning=False)
    copy, file = make_study(sqlite_owner, (), name="the copy"), tmp_path / "labels.csv"
    file.write_text("item_id;criterion;annotator;Nota\ni0;grounded;Ana;ruim\ni0;helpful;Ana;ruim")
    page = visit(server.lead_link, "Data", viewport={"width": 1366, "height": 1800})
    choose(page, "Study", "study")
    pick_file(page, file)
    expect(page.get_by_role("button", name="Import labels")).to_be_disabled()
    page.get_by_text(f"Version 1: {GROUNDED.question}").click()
    settled(page)
    press(page, "Import labels")
    choose(page, "On helpful, “ruim” means", "1")
    choose(page, "On grounded, “ruim” means", "no")
    assert confirm_import(page).startswith("Imported 2 labels.")

    book = tmp_path / "study.xlsx"
    book.write_bytes(to_bytes(partial(export_workbook, study)))
    choose(page, "Study", "the copy")
    pick_file(page, book)
    assert confirm_import(page).startswith("Imported 1 item and 3 labels.")
    assert current_rubric(copy) == current_rubric(study)
    exported = to_bytes(partial(export_table, copy, RowKind.LABELS, "labels.csv"))
    stored = pd.read_csv(io.BytesIO(exported))[["annotator", "label", "criterion_version"]]
    assert stored.to_numpy().tolist() == [["Bo", "yes", 1], ["Ana", "no", 1], ["Ana", "1", 1]]
