from dataclasses import replace

import pytest

from tests.support.cards import label_everything, label_history, submission
from tests.support.databases import sqlite_alone
from tests.support.studies import (
    BETTER,
    GROUNDED,
    HELPFUL,
    add_labels,
    join,
    make_study,
    numbered_items,
)
from workbench.analysis.criterion_review import AgreementChange
from workbench.domain.errors import ChangedMeanwhileError, WorkbenchError
from workbench.domain.label import Label
from workbench.domain.revision import RevisionKind
from workbench.presentation.criterion_review import answers_and_notes
from workbench.presentation.people import people_headline
from workbench.workflows import rubric
from workbench.workflows.criterion_review import review_criterion
from workbench.workflows.evidence import load_evidence
from workbench.workflows.labelling import blind

REWORDED = replace(GROUNDED, question="Is every claim in the context?")


def label_with_slips(study, slip_every):
    labels = []
    for n in range(80):
        slips = n % slip_every == 0
        labels.append(Label(f"i{n}", "grounded", "first", "yes" if n < 40 else "no"))
        second = "yes" if (n < 40) != slips else "no"
        labels.append(Label(f"i{n}", "grounded", "second", second, note="Vague" * slips))
    add_labels(study, labels)


@sqlite_alone
def test_a_new_version_starts_afresh_and_shows_whether_agreement_improved(owner):
    study = make_study(owner, study_items=numbered_items(80))
    label_with_slips(study, 3)
    before = review_criterion(study, "grounded")
    assert "Mend the criteria before blaming the judge" in people_headline(before.people)
    assert before.all_disagreements == 27
    assert answers_and_notes(*before.disagreements[0]) == (["no", "yes"], ["no: Vague"])

    rubric.revise_criteria(study, [REWORDED], same_meaning=False)
    assert load_evidence(study, "grounded").labels.empty
    assert review_criterion(study, "grounded").change == (AgreementChange.TOO_EARLY, 1)

    label_with_slips(study, 40)
    after = review_criterion(study, "grounded")
    assert after.versions[0] == before.versions[0]
    assert after.change == (AgreementChange.IMPROVED, 1)


def test_fixing_a_typo_keeps_the_version_and_its_labels(owner):
    study = make_study(owner, study_items=numbered_items(2))
    label_everything(study)
    rubric.revise_criteria(study, [REWORDED], same_meaning=True)
    evidence = load_evidence(study, "grounded")
    assert (evidence.criterion, len(evidence.labels)) == (REWORDED, 2)


def test_other_answers_are_no_typo_and_nothing_is_half_saved(owner):
    study = make_study(owner, study_items=numbered_items(1))
    label_everything(study)
    with pytest.raises(WorkbenchError, match="more than a typo"):
        revised = [HELPFUL, replace(HELPFUL, name="grounded")]
        rubric.revise_criteria(study, revised, same_meaning=True)
    assert rubric.current_rubric(study) == [GROUNDED]


def test_an_unanswered_or_unchanged_criterion_needs_no_new_version(owner):
    study = make_study(owner, study_items=numbered_items(1))
    assert rubric.revise_criteria(study, [REWORDED], same_meaning=False)[0].criterion.version == 1
    label_everything(study)
    assert rubric.revise_criteria(study, [REWORDED], same_meaning=False) == []


def test_an_answer_goes_to_the_text_that_was_on_the_card(owner):
    study = make_study(owner, study_items=numbered_items(1))
    annotator = join(study, "first")
    card = blind.next_card(annotator)
    rubric.revise_criteria(study, [REWORDED], same_meaning=False)
    again = blind.submit(annotator, submission(card, "yes"))
    assert (again.item, again.questions[0].question) == (card.item, REWORDED.question)
    assert load_evidence(study, "grounded").labels.empty
    assert len(label_history(study)) == 1


@sqlite_alone
def test_a_removed_criterion_comes_back_with_its_labels_unless_it_is_reworded(owner):
    study = make_study(owner, [GROUNDED, HELPFUL], numbered_items(80))
    label_with_slips(study, 3)
    with pytest.raises(WorkbenchError, match="already a criterion"):
        rubric.add_criteria(study, [REWORDED])
    for _double_click in range(2):
        rubric.retire_criterion(study, GROUNDED)
    assert rubric.current_rubric(study) == [HELPFUL]
    assert rubric.removed_criteria(study) == {"grounded": [GROUNDED]}
    for _double_click in range(2):
        rubric.add_criteria(study, [replace(GROUNDED, name="Grounded")])
    assert rubric.current_rubric(study) == [GROUNDED, HELPFUL]
    assert len(load_evidence(study, "grounded").labels) == 160

    rubric.retire_criterion(study, GROUNDED)
    rubric.add_criteria(study, [REWORDED])
    assert rubric.current_rubric(study) == [replace(REWORDED, version=2), HELPFUL]
    assert load_evidence(study, "grounded").labels.empty


def test_going_back_to_an_earlier_wording_brings_its_labels_back(owner):
    study = make_study(owner, study_items=numbered_items(80))
    label_with_slips(study, 3)
    rubric.revise_criteria(study, [REWORDED], same_meaning=False)
    label_with_slips(study, 40)
    [back] = rubric.revise_criteria(study, [GROUNDED], same_meaning=False)
    assert (back.kind, rubric.current_rubric(study)) == (RevisionKind.RESTORED, [GROUNDED])
    review = review_criterion(study, "grounded")
    assert (review.all_disagreements, review.change) == (27, (AgreementChange.FALLEN, 2))
    third = replace(GROUNDED, question="Is it true?")
    assert rubric.revise_criteria(study, [third], same_meaning=False)[0].criterion.version == 3


def test_a_save_or_a_removal_of_a_text_that_has_changed_is_refused(owner):
    study = make_study(owner)
    for _double_click in range(2):
        rubric.save_criterion(study, REWORDED, seen=GROUNDED, same_meaning=False)
    mine = replace(GROUNDED, question="Is it true?")
    with pytest.raises(ChangedMeanwhileError, match=REWORDED.question) as refusal:
        rubric.save_criterion(study, mine, seen=GROUNDED, same_meaning=False)
    with pytest.raises(ChangedMeanwhileError):
        rubric.retire_criterion(study, GROUNDED)
    assert rubric.current_rubric(study) == [REWORDED] == [refusal.value.current]

    rubric.retire_criterion(study, REWORDED)
    with pytest.raises(ChangedMeanwhileError, match="removed"):
        rubric.save_criterion(study, mine, seen=REWORDED, same_meaning=False)
    rubric.save_criterion(study, mine, seen=None, same_meaning=False)
    assert rubric.current_rubric(study) == [replace(mine, version=2)]


def test_a_criterion_that_fits_no_item_is_pointed_out(owner):
    study = make_study(owner, [GROUNDED, BETTER], numbered_items(1))
    assert rubric.unasked_criteria(study) == [BETTER]
