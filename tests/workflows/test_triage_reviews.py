"""What people say of triaged outputs reaches the download, the headline and the lead."""

from dataclasses import replace

import pytest

from tests.support.calibrated import calibrated_study, kind_of, outputs, save_thresholds
from tests.support.cards import submission
from tests.support.studies import (
    BETTER,
    GROUNDED,
    HELPFUL,
    add_labels,
    add_verdicts,
    join,
    make_study,
)
from tests.support.triage import decisions, review, settle, triaged
from workbench.analysis.triage.warnings import PolicyFault, PolicyWarning, UnsettledReviews
from workbench.domain.errors import AccessDeniedError, ChangedMeanwhileError, WorkbenchError
from workbench.domain.item import Item
from workbench.domain.label import Label
from workbench.domain.study import Role
from workbench.domain.verdict import Verdict
from workbench.workflows.labelling import blind
from workbench.workflows.rubric import add_criteria, revise_criteria
from workbench.workflows.studies import configure
from workbench.workflows.triage import batches
from workbench.workflows.triage.results import batch_result
from workbench.workflows.triage.reviews import list_reviews, open_review, settle_review

STANDING = ("decision", "final_decision", "decided_by")


@pytest.fixture
def study(sqlite_owner):
    return calibrated_study(sqlite_owner)[0]


def queued(study, items, *verdicts, audit_share=1):
    batch = triaged(study, items, *verdicts, audit_share=audit_share)
    batches.queue_batch(study, batch)
    return batch


def test_the_download_and_the_headline_follow_the_reviews(study):
    batch = queued(study, outputs(2, 2, 2))
    assert decisions(study, batch, *STANDING)[::2] == [
        ("accept", "accept", "policy"),
        ("review", "review", None),
        ("reject", "reject", "policy"),
    ]
    review(join(study, "third"), lambda output, _: "no" if output[-1] in "134" else "yes")
    assert decisions(study, batch, *STANDING) == [
        (decision, final, "annotator")
        for decision, finals in (
            ("accept", ("accept", "reject")),
            ("review", ("accept", "reject")),
            ("reject", ("reject", "accept")),
        )
        for final in finals
    ]
    assert batch_result(study, batch).sentence == (
        "Of 6 outputs: 3 accepted, 0 to review, 3 rejected. "
        "People decided 6, 2 of them against the policy."
    )


def test_the_card_ahead_of_a_review_is_the_next_review(study):
    queued(study, outputs(1, 1, 1))
    annotator = join(study, "third")
    card = blind.next_card(annotator)
    for _ in range(3):
        ahead = blind.card_ahead(annotator)
        assert ahead != card
        card = blind.submit(annotator, submission(card, "yes"))
        assert card == ahead


def test_with_high_stakes_only_people_make_a_decision_final(study):
    configure(study, high_stakes=True)
    batch = queued(study, outputs(1, 0, 1))
    review(study, lambda *_: "no", limit=1)
    assert decisions(study, batch, *STANDING) == [
        ("review", "review", None),
        ("review", "reject", "annotator"),
    ]


def test_an_answer_on_a_criterion_without_a_policy_is_kept_and_a_fail_counts(study):
    add_criteria(study, [HELPFUL])
    batch = queued(study, outputs(0, 1, 0))
    review(study, lambda *_: "yes", limit=1)
    assert decisions(study, batch, "final_decision") == [("review",)]
    review(study, lambda *_: "2")
    assert decisions(study, batch, "helpful_reviewed_as", "final_decision") == [("2", "reject")]
    assert PolicyWarning("helpful", PolicyFault.NO_POLICY) in batch_result(study, batch).warnings


def test_answers_are_kept_with_the_wording_that_they_answered(study):
    batch = queued(study, outputs(4, 0, 0))
    review(study, lambda *_: "yes", limit=1)
    revise_criteria(study, [replace(GROUNDED, question="Reworded?")], same_meaning=False)
    review(study, lambda *_: "no")
    columns = "grounded_reviewed_version", "grounded_reviewed_as", "final_decision"
    assert sorted(decisions(study, batch, *columns)) == [(1, "yes", "accept")] + 3 * [
        (2, "no", "reject")
    ]
    result = batch_result(study, batch)
    assert (result.audits[0].errors, result.audits[0].error.n) == (0, 1)
    assert result.warnings == [PolicyWarning("grounded", PolicyFault.CRITERION_CHANGED)]


def test_what_annotators_cannot_tell_reaches_the_lead_who_settles_or_corrects(owner):
    study, _ = calibrated_study(owner)
    batch = queued(study, outputs(1, 1, 0))
    annotators = [join(study, name) for name in ("third", "fourth")]
    for each in annotators:
        review(each, lambda output, _: "no" if kind_of(output) == "good" else None)
    assert UnsettledReviews(1) in batch_result(study, batch).warnings
    assert decisions(study, batch, "review_notes")[1][0].count("Falta o preço.") == 2
    names, [unsettled], [overturned] = list_reviews(study, batch)
    assert names[overturned] == "i0"
    shown = open_review(study, batch, unsettled)
    assert (names[unsettled], len(shown.opinions)) == ("i1", 2)
    with pytest.raises(AccessDeniedError):
        settle_review(annotators[0], batch, unsettled, {}, shown.revision)
    with pytest.raises(WorkbenchError, match="not in this batch"):
        open_review(study, triaged(study, outputs(1, 0, 0)), unsettled)

    for _ in range(2):
        settle(study, batch, "i1", "no", shown)
    with pytest.raises(ChangedMeanwhileError):
        settle(join(study, "other", Role.LEAD), batch, "i1", "yes", shown)
    settle(study, batch, "i0", "yes")
    assert not list_reviews(study, batch).overturned
    assert decisions(study, batch, *STANDING) == [
        ("accept", "accept", "lead"),
        ("review", "reject", "lead"),
    ]
    result = batch_result(study, batch)
    assert (result.tally.still_open, result.audits[0].errors, result.warnings) == (0, 0, [])
    assert blind.next_card(join(study, "fifth")) is None


def test_a_pair_is_rejected_when_people_choose_another_winner(sqlite_owner):
    pairs = [Item(f"p{n}", output_a=f"A {n}", output_b=f"B {n}") for n in range(4)]
    said = [Verdict(pair.id, "better", label="a", probability=0.95) for pair in pairs]
    study = make_study(sqlite_owner, (BETTER,), pairs)
    add_labels(study, [Label(pair.id, "better", "first", "a") for pair in pairs])
    add_verdicts(study, "jev", said)
    save_thresholds(study, reject=None, criterion="better")
    batch = queued(study, pairs[:3], said[:3])
    settle(study, batch, "p0", "a")
    settle(study, batch, "p1", "b")
    assert decisions(study, batch, "better_reviewed_as", "final_decision", "decided_by") == [
        ("a", "accept", "lead"),
        ("b", "reject", "lead"),
        (None, "accept", "policy"),
    ]
    [audit] = batch_result(study, batch).audits
    assert (audit.errors, audit.error.n) == (1, 2)
