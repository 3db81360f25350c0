from dataclasses import replace

import pytest
from sqlalchemy import text

from tests.support.calibrated import (
    calibrated_study,
    kind_of,
    outputs,
    save_thresholds,
    verdicts_on,
)
from tests.support.cards import label_everything, submission
from tests.support.databases import sqlite_alone
from tests.support.studies import GROUNDED, HELPFUL, add_labels, add_verdicts, join
from tests.support.triage import decisions, review, triaged
from workbench.analysis.triage.audit import PassRate
from workbench.analysis.triage.warnings import LackingTexts, MissingVerdicts
from workbench.domain.errors import WorkbenchError
from workbench.domain.label import Label
from workbench.domain.policy import Lapse, Zone
from workbench.domain.verdict import Status, Verdict
from workbench.presentation.triage.warnings import warning_sentence
from workbench.workflows import long_writes
from workbench.workflows.contents import count_contents, delete_study
from workbench.workflows.evidence import load_evidence
from workbench.workflows.labelling import blind
from workbench.workflows.rubric import add_criteria, revise_criteria
from workbench.workflows.status import study_status
from workbench.workflows.studies import configure
from workbench.workflows.thresholds.policies import saved_policies
from workbench.workflows.triage import batches
from workbench.workflows.triage.deciding import triager_for
from workbench.workflows.triage.results import batch_result, decisions_table


@pytest.fixture
def study(owner):
    return calibrated_study(owner)[0]


@sqlite_alone
def test_a_judge_that_answered_nothing_gives_no_drift_and_no_pass_rate(study):
    items = [replace(item, context=None) for item in outputs(30, 0, 0)]
    skipped = [Verdict(i.id, "grounded", Status.SKIPPED, rationale="No context.") for i in items]
    batch = triaged(study, items, skipped)
    result = batch_result(study, batch)
    assert result.warnings == [MissingVerdicts(30, 30, "No context."), LackingTexts(("context",))]
    assert result.pass_rates == [PassRate("grounded", None, 10, 0, 0)]
    batches.queue_batch(study, batch)
    assert study_status(study).steps[-1].state == "30 triaged outputs are in the queue."


@sqlite_alone
def test_missing_verdicts_lead_the_message_in_place_of_drift(study):
    items = outputs(80, 20, 60)
    result = batch_result(study, triaged(study, items, verdicts_on(items[:50])))
    assert result.warnings == [MissingVerdicts(110, 160, "")]
    assert result.sentence.startswith("69% of the outputs lack a verdict.")


@sqlite_alone
def test_each_output_gets_a_decision_and_failures_go_to_review(study):
    items = outputs(4, 1, 1)
    said = verdicts_on(items)
    said[1:4] = [
        Verdict("i1", "grounded", Status.ABSTAINED),
        Verdict("i2", "grounded", label="yes"),
    ]
    assert [
        (row["id"], row["decision"], row["reason"])
        for row in decisions(study, triaged(study, items, said))
    ] == [
        ("i0", "accept", "grounded: pass value 0.95 is at or above the threshold of 0.9."),
        ("i1", "review", "grounded: the judge abstained."),
        ("i2", "review", "grounded: the verdict has no probability."),
        ("i3", "review", "grounded: there is no verdict."),
        ("i4", "review", "grounded: pass value 0.5 is in the review zone."),
        ("i5", "reject", "grounded: pass value 0.05 is at or below the threshold of 0.1."),
    ]


@sqlite_alone
def test_any_criterion_can_reject_and_all_must_accept(study):
    add_criteria(study, [HELPFUL])
    add_labels(study, [Label("i0", "helpful", "first", "5")])
    add_verdicts(study, "jev", [Verdict("i0", "helpful", level=5.0)])
    save_thresholds(study, accept=4, reject=2, criterion="helpful")
    items = outputs(3, 1, 0)
    levels = [Verdict(f"i{n}", "helpful", level=level) for n, level in enumerate((5, 3, 1, 1))]
    rows = decisions(study, triaged(study, items, verdicts_on(items) + levels))
    assert [row["decision"] for row in rows] == ["accept", "review", "reject", "reject"]
    assert rows[0]["reason"].endswith("threshold of 4 (not certified).")


def test_reviews_and_audits_reach_the_queue_and_stay_out_of_the_study(study):
    before = count_contents(study)
    items = outputs(40, 10, 30)
    batch = triaged(study, items, audit_share=0.25)
    first, second = join(study, "third"), join(study, "fourth")
    assert blind.next_card(first) is None
    batches.queue_batch(study, batch)
    assert blind.progress(first).left == 10 + 10 + 8

    card = blind.next_card(first)
    blind.submit(first, submission(card, "yes"))
    assert blind.submit(first, submission(card, None, "withdrawn")) == card
    seen = label_everything(second) + label_everything(first)
    assert len(seen) == len(set(seen)) == 28
    assert [kind_of(output) for output in seen] != sorted(map(kind_of, seen))

    assert batch_result(study, batch).tally.still_open == 0
    assert triaged(study, items, audit_share=0.25) == batch
    evidence = load_evidence(study, "grounded")
    assert (len(evidence.items), evidence.outside_sample, count_contents(study)) == (160, 0, before)
    delete_study(study, "study")


@sqlite_alone
def test_the_audit_shows_the_real_error_and_warns_when_it_has_drifted(study):
    batch = triaged(study, outputs(80, 20, 60), audit_share=0.5)
    assert batch_result(study, batch).warnings == []
    batches.queue_batch(study, batch)
    review(study, lambda output, _: "yes" if kind_of(output) == "unsure" else "no")
    result = batch_result(study, batch)
    assert [(a.zone, a.errors, a.error.n) for a in result.audits] == [
        ("accept", 40, 40),
        ("reject", 0, 30),
    ]
    assert [bool(watch.breach) for watch in result.pooled_audits] == [True, False]
    [lapsed] = result.warnings
    assert (lapsed.accept.lapse, lapsed.reject.certified) == (Lapse.AUDITS, True)
    assert saved_policies(study)[0].policy == lapsed
    assert result.pass_rates[0].estimate.value == pytest.approx(20 / 160)


@sqlite_alone
def test_audits_are_pooled_over_the_batches_of_one_policy(study):
    first, second = (triaged(study, outputs(n, 1, 0), audit_share=1) for n in (3, 4))
    save_thresholds(study, accept=0.8)
    other = triaged(study, outputs(5, 0, 0), audit_share=1)
    for batch in (first, second, other):
        batches.queue_batch(study, batch)
    review(study, lambda output, _: "no" if output.endswith("0") else "yes")
    result = batch_result(study, first)
    accepts = result.audits[0], result.pooled_audits[0]
    assert [(audit.errors, audit.error.n) for audit in accepts] == [(1, 3), (2, 7)]


@sqlite_alone
def test_other_scores_than_the_samples_are_a_warning(study):
    [drift] = batch_result(study, triaged(study, outputs(20, 120, 20))).warnings
    assert (drift.before[Zone.ACCEPT], drift.now[Zone.ACCEPT]) == (0.5, 0.125)


@sqlite_alone
def test_there_is_no_pass_rate_until_a_small_sample_of_the_batch_is_labelled(study):
    batch = triaged(study, outputs(120, 40, 40), audit_share=0)
    assert batch_result(study, batch).pass_rates == [PassRate("grounded", None, 30, 160, 200)]
    for is_offered in (True, False):
        assert batch_result(study, batch).offers_sample is is_offered
        batches.queue_sample(study, batch)
    assert batch_result(study, batch).tally.for_people == 40 + 20
    review(study, lambda output, _: "yes" if kind_of(output) == "unsure" else "no", limit=30)
    [rate] = batch_result(study, batch).pass_rates
    assert (rate.estimate.value, rate.estimate.n, rate.labels_lacking) == (0.2, 30, 0)


def test_another_audit_share_is_the_same_batch_and_asks_nothing_again(study):
    items = outputs(20, 5, 0)
    batch = triaged(study, items, audit_share=0.9)
    assert triaged(study, items, audit_share=0.2) == batch
    batches.queue_batch(study, batch)
    assert len(label_everything(study)) == 5 + 4
    for share, more in ((None, 0), (0.1, 0), (0.5, 6)):
        assert triaged(study, items, audit_share=share) == batch
        assert len(label_everything(study)) == more
    assert batch_result(study, batch).tally.for_people == 5 + 10


def test_a_batch_is_stored_in_steps_and_shown_whole_or_not_at_all(study, monkeypatch):
    monkeypatch.setattr(long_writes, "FIRST_BATCH", 4)
    items, seen = outputs(5, 5, 5), []

    def fail_half_way():
        seen.append((batches.list_batches(study), triaged_rows(study)))
        if len(seen) == 2:
            raise WorkbenchError("Stopped.")

    with pytest.raises(WorkbenchError, match="Stopped"):
        triaged(study, items, before_step=fail_half_way)
    assert (seen, triaged_rows(study)) == ([([], 0), ([], 4)], 0)
    batch = triaged(study, items)
    assert decisions(study, batch, "id", "output") == [(item.id, item.output) for item in items]
    batches.delete_batch(study, batch)
    assert triaged_rows(study) == 0
    with pytest.raises(WorkbenchError, match="has been deleted"):
        batches.delete_batch(study, batch)


def triaged_rows(study):
    with study.read() as (session, _, _):
        return session.scalar(text("SELECT count(triage_id) FROM item"))


def test_with_high_stakes_the_policy_only_orders_the_queue(study):
    configure(study, high_stakes=True)
    batch = triaged(study, outputs(2, 2, 2))
    assert {row["decision"] for row in decisions(study, batch)} == {Zone.REVIEW}
    batches.queue_batch(study, batch)
    order = [kind_of(output) for output in label_everything(join(study, "third"))]
    assert order == ["bad", "bad", "unsure", "unsure", "good", "good"]
    batches.delete_batch(study, batch)
    assert batches.list_batches(study) == []


@sqlite_alone
def test_a_policy_is_never_applied_to_another_version_or_wording(study):
    other = b"item_id,judge,judge_version,probability\ni0,jev,v2,0.99\n"
    with pytest.raises(WorkbenchError, match="policy is for version v1"):
        triager_for(study, "jev").read(outputs(1, 0, 0), other, "verdicts.csv")
    add_verdicts(study, "jev", verdicts_on(outputs(1, 0, 0)), version="v2")
    with pytest.raises(WorkbenchError, match="No policy is saved for jev@v2"):
        triager_for(study, "jev")
    assert triager_for(study, "jev@v1").policies
    revise_criteria(study, [replace(GROUNDED, question="Reworded?")], same_meaning=False)
    with pytest.raises(WorkbenchError, match="as they are worded now"):
        triager_for(study, "jev@v1")


@sqlite_alone
def test_triage_says_when_later_labels_go_against_its_policy(study):
    items = outputs(80, 20, 60)
    batch = triaged(study, items)
    add_labels(study, [Label(f"i{n}", "grounded", "lead", "no", final=True) for n in range(21)])
    assert triaged(study, items) == batch
    [lapsed] = batch_result(study, batch).warnings
    assert "no longer holds" in warning_sentence(lapsed)
    assert "21 errors in 80 items (26%)" in warning_sentence(lapsed)
    assert "no longer holds" in next(decisions_table(study, batch).rows())[1]["reason"]
