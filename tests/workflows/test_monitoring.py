import logging
from dataclasses import replace

import pandas as pd
import pytest

from tests.support.calibrated import calibrated_study, outputs, save_thresholds
from tests.support.judge_server import JudgeServer, Reply
from tests.support.monitoring import (
    accept_watch,
    breaching_batch,
    queued_rows,
    review_elsewhere,
    watched,
)
from tests.support.studies import add_verdicts, join
from tests.support.triage import decisions, review, triaged
from workbench.analysis.thresholds.frontier import frontier
from workbench.analysis.thresholds.trial import worth_a_trial
from workbench.domain.breach import Breach
from workbench.domain.errors import AccessDeniedError, ChangedMeanwhileError, WorkbenchError
from workbench.domain.policy import Lapse, Limits, Zone
from workbench.domain.verdict import Verdict
from workbench.presentation.home import home_opening
from workbench.presentation.section import Facts
from workbench.presentation.summary import summary
from workbench.presentation.thresholds.section import standing_rule
from workbench.web.threshold_charts import error_chart
from workbench.workflows.importing.undoing import plan_undo, undo_import
from workbench.workflows.labelling import blind
from workbench.workflows.monitoring.acting import clear_breach, put_in_force, put_on_trial
from workbench.workflows.monitoring.alerts import record_breaches
from workbench.workflows.monitoring.overview import load_trends
from workbench.workflows.monitoring.webhook import Webhook, WebhookError
from workbench.workflows.reporting import load_remedies, load_report
from workbench.workflows.status import study_status
from workbench.workflows.studies import configure
from workbench.workflows.thresholds import load_analysis
from workbench.workflows.thresholds.confirming import draw_confirmation
from workbench.workflows.triage import batches
from workbench.workflows.triage.elsewhere import import_reviews
from workbench.workflows.triage.results import batch_result, latest_drift


@pytest.fixture
def study(sqlite_owner):
    return calibrated_study(sqlite_owner)[0]


def action_on_a_good_output(study, size):
    return decisions(study, triaged(study, outputs(size, 0, 0)), "decision")[0][0]


def test_audits_count_in_order_up_to_the_first_unlabelled(study):
    triaged(study, outputs(7, 0, 0), audit_share=1)  # Never sent, so nothing waits for it.
    batch = triaged(study, outputs(14, 0, 0), audit_share=1)
    rows = queued_rows(study, batch)
    review_elsewhere(study, batch, lambda _: "no", rows[:3] + rows[4:])
    watch = accept_watch(study)
    assert (watch.state, watch.error.n, watch.held_up) == ("gathering", 3, 10)
    assert queued_rows(study, batch) == rows[3:4]
    assert (watch.held_up_by, watched(study).policy.certified) == (batch, True)
    review_elsewhere(study, batch, lambda _: "no", rows[3:4])
    assert queued_rows(study, batch) == []
    assert accept_watch(study).breach == Breach(9, 9)
    assert watched(study).policy.accept.lapse is Lapse.AUDITS
    assert study_status(study).next_step.page == "monitor"


def test_a_prompt_counts_once_a_batch_and_once_in_all_toward_a_proof(study):
    for size in (30, 31):
        items = [replace(item, group=f"q{n % 3}") for n, item in enumerate(outputs(size, 0, 0))]
        review_elsewhere(study, triaged(study, items, audit_share=1))
    watch = accept_watch(study)
    assert (watch.error.n, len(watch.proof_readings)) == (6, 3)


def test_cannot_tell_counts_against_a_proof_and_raises_no_breach(study):
    batches.queue_batch(study, triaged(study, outputs(10, 0, 0), audit_share=1))
    review(join(study, "third"), lambda *_: None)
    watch = accept_watch(study)
    assert (watch.state, watch.unanswered, watch.proof_errors) == ("gathering", 10, 10)


def test_reviews_that_were_picked_by_eye_decide_their_outputs_and_prove_nothing(study):
    batch = triaged(study, outputs(40, 0, 0), audit_share=0)
    review_elsewhere(study, batch, lambda _: "no", [{"item_id": f"i{n}"} for n in range(20)])
    result = batch_result(study, batch)
    assert (result.tally.overturned, result.pass_rates[0].estimate) == (20, None)
    assert (accept_watch(study).error.n, load_trends(study)[0].total.pass_rate) == (0, None)


def test_a_breach_holds_everything_until_its_labels_are_undone(owner):
    study, _ = calibrated_study(owner)
    batch, imported = breaching_batch(study)
    batches.queue_batch(study, batch)
    assert (blind.next_card(study), action_on_a_good_output(study, 1)) == (None, "accept")
    configure(study, review_on_breach=True)
    assert action_on_a_good_output(study, 2) == "review"
    undo_import(study, plan_undo(study, imported.id))
    assert (action_on_a_good_output(study, 3), watched(study).policy.certified) == ("accept", True)
    assert batch_result(study, batch).tally.still_open == 12


def test_after_resuming_the_rule_decides_and_must_earn_its_certificate_again(study):
    configure(study, review_on_breach=True)
    breaching_batch(study)
    save_thresholds(study, reject=0.2)
    seen = watched(study).policy
    assert (seen.accept.lapse, action_on_a_good_output(study, 1)) == (Lapse.AUDITS, "review")
    with pytest.raises(AccessDeniedError):
        clear_breach(join(study, "third"), seen, on_trial=False)
    with pytest.raises(ChangedMeanwhileError):
        clear_breach(study, replace(seen, confidence=0.9), on_trial=False)
    for _ in range(2):
        clear_breach(study, seen, on_trial=False)
    with pytest.raises(ChangedMeanwhileError, match="another way"):
        clear_breach(study, seen, on_trial=True)
    assert action_on_a_good_output(study, 2) == "accept"
    assert (accept_watch(study).state, watched(study).policy.certified) == ("gathering", False)
    review_elsewhere(study, triaged(study, outputs(50, 0, 0), audit_share=1))
    assert accept_watch(study).state == "confirmed"
    assert put_in_force(study, watched(study).policy).certified


def test_a_nudged_threshold_inherits_the_breach_until_its_own_audits_confirm_it(study):
    _, imported = breaching_batch(study)
    save_thresholds(study, accept=0.91)
    nudged = watched(study)
    assert (nudged.breached, nudged.policy.refuted_zones) == ([], ["accept"])
    assert nudged.policy.reject.certified
    advice = list(summary(load_report(study)))[2].text
    assert advice.startswith("Do not rely on the saved policy")
    assert study_status(study).next_step.action == "Follow the fresh audits"

    review_elsewhere(study, triaged(study, outputs(50, 0, 0), audit_share=1))
    assert put_in_force(study, watched(study).policy).certified
    assert not save_thresholds(study, accept=0.92).certified
    undo_import(study, plan_undo(study, imported.id))
    assert not watched(study).policy.has_lapsed
    assert save_thresholds(study, accept=0.92).certified


def test_audits_that_are_labelled_after_a_nudge_still_tell_against_it(study):
    batch = triaged(study, outputs(12, 0, 0), audit_share=1)
    assert save_thresholds(study, accept=0.91).certified
    review_elsewhere(study, batch, lambda _: "no")
    assert watched(study).policy.refuted_zones == ["accept"]


def test_after_a_breach_labels_recommend_nothing_on_that_side(study):
    breaching_batch(study)
    analysis = load_analysis(study, "grounded", "jev", Limits())
    assert analysis.uncertified == [Zone.ACCEPT]
    assert not any(promise.share for promise in frontier(analysis, Zone.ACCEPT))
    assert load_remedies(study, analysis) == []
    assert list(error_chart(analysis, Zone.ACCEPT, 0.9).data[-1].y) == [1]
    assert worth_a_trial(analysis)[0] is None
    with pytest.raises(WorkbenchError, match="Only fresh audits"):
        draw_confirmation(study, "grounded", "jev", Zone.ACCEPT, Limits(), 50)


def test_audits_from_before_a_breach_do_not_certify_the_threshold_gone_back_to(study):
    review_elsewhere(study, triaged(study, outputs(50, 0, 0), audit_share=1))
    save_thresholds(study, accept=0.91)
    breaching_batch(study)
    record_breaches(study)
    save_thresholds(study)
    assert (accept_watch(study).error.n, watched(study).policy.certified) == (0, False)
    review_elsewhere(study, triaged(study, outputs(51, 0, 0), audit_share=1))
    assert put_in_force(study, watched(study).policy).certified


@pytest.mark.parametrize("accept", [0.9, 0.91])
def test_after_a_nudge_either_threshold_can_be_proved_on_trial(study, accept):
    breaching_batch(study)
    record_breaches(study)
    save_thresholds(study, accept=0.91, reject=None)
    nudged = watched(study).policy
    put_on_trial(study, replace(nudged, accept=replace(nudged.accept, threshold=accept)))
    review_elsewhere(study, triaged(study, outputs(50, 0, 0)))
    put_in_force(study, watched(study).policy)
    assert watched(study).policy.certified
    advice = list(summary(load_report(study)))[2].text
    assert advice.startswith("Keep the saved policy")
    assert "follows 1 breach" in advice


def test_a_breach_of_an_uncertified_threshold_leaves_a_sound_certificate(study):
    assert not save_thresholds(study, accept=0.01, reject=None).certified
    breaching_batch(study)
    record_breaches(study)
    save_thresholds(study)
    assert watched(study).policy.certified


def test_only_the_newest_batch_is_watched_for_drift(study):
    policy = watched(study).policy
    assert latest_drift(study, policy) is None
    batch = triaged(study, outputs(100, 0, 0))
    assert latest_drift(study, policy).criterion == "grounded"
    assert latest_drift(study, replace(policy, version="2")) is None
    review_elsewhere(study, batch, rows=queued_rows(study, batch)[1:])
    assert batch_result(study, batch).tally.is_to_send
    review_elsewhere(study, batch)
    assert latest_drift(study, policy) is None
    assert not batch_result(study, batch).tally.is_to_send
    triaged(study, outputs(40, 10, 30))
    assert latest_drift(study, policy) is None


def test_no_opening_repeats_a_promise_that_audits_have_refuted(study):
    def openings():
        [part] = load_report(study).criteria
        leader = part.judges[part.leader]
        home = " ".join(each.text for each in home_opening(study_status(study), leader))
        return [home, standing_rule(leader)]

    for each in openings():
        assert each.index("Accept at 0.9 or") < each.index("95%") < each.index("Recommended now")
    breaching_batch(study)
    clear_breach(study, watched(study).policy, on_trial=False)
    for each in openings():
        assert "no longer certified" in each
        assert "95% confidence" not in each


def test_the_summary_owns_up_to_a_breached_policy_though_another_judge_promises_more(sqlite_owner):
    study, items = calibrated_study(sqlite_owner)
    # People passed the first 80, and every other one of the next 20.
    passed = items[:80] + items[80:100:2]
    perfect = [Verdict(i.id, "grounded", probability=0.99 if i in passed else 0.01) for i in items]
    add_verdicts(study, "another", perfect)
    breaching_batch(study)
    report = load_report(study)
    [facts] = (block for block in summary(report) if isinstance(block, Facts))
    assert "jev" in report.criteria[0].leader
    assert facts.facts[2].in_short == "Not bounded"


def test_a_breach_is_posted_once_and_the_address_is_never_shown(study, caplog):
    caplog.set_level(logging.INFO)
    replies = iter([Reply(status=500), {}])
    batch, imported = breaching_batch(study)
    with JudgeServer(lambda _: next(replies)) as receiver:
        webhook = Webhook(f"{receiver.url}/hooks/s3cret")
        with pytest.raises(WebhookError, match="500") as failure:
            record_breaches(study, webhook)
        record_breaches(study, webhook)
        undo_import(study, plan_undo(study, imported.id))
        record_breaches(study, webhook)
        review_elsewhere(study, batch, lambda _: "no")
        record_breaches(study, webhook)
    assert [(r.body["side"], r.body["state"]) for r in receiver.received] == [
        ("accept", "breached")
    ] * 2
    assert "s3cret" not in f"{caplog.text}{failure.value}{webhook}"
    with pytest.raises(WorkbenchError, match="begins with"):
        Webhook("not an address")


def test_the_pass_rate_allows_for_each_batchs_own_chance_of_a_label(study):
    review_elsewhere(study, triaged(study, outputs(100, 10, 0), audit_share=0.1, cost=1.1))
    thorough = triaged(study, outputs(20, 0, 0), audit_share=1, cost=None)
    review_elsewhere(study, thorough, lambda _: "no")
    triaged(study, outputs(0, 20, 0))
    [week] = load_trends(study)[0].periods
    assert (week.outputs, week.automated, week.backlog) == (150, 120, 20)
    assert (week.pass_rate.value, week.pass_rate_covers) == (pytest.approx(100 / 130), 130)
    assert (week.cost, week.unpriced) == (pytest.approx(1.1), 20)


@pytest.mark.parametrize(("written", "typed"), [("ana", ""), (None, "ana")])
def test_a_sheet_that_is_half_filled_in_is_imported(study, written, typed):
    batch = triaged(study, outputs(4, 0, 0), audit_share=1)
    rows = queued_rows(study, batch)
    rows[0] |= {"annotator": written, "label": "yes"}
    import_reviews(study, batch, pd.DataFrame(rows).to_csv(index=False).encode(), "r.csv", typed)
    assert (accept_watch(study).error.n, accept_watch(study).unlabelled) == (1, 3)
