"""Posted outputs are decided as a file's would be, once each, and come back through the feed."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import pytest

from tests.support.calibrated import belief, calibrated_study, outputs, save_thresholds
from tests.support.cards import submission
from tests.support.fitted import judged_study, traffic
from tests.support.judge_server import JudgeServer, Reply, system_one
from tests.support.live import Application, output
from tests.support.studies import GROUNDED, HELPFUL, join
from tests.support.triage import decisions, live_study, review, settle, triaged
from workbench.domain import live
from workbench.domain.live import Refusal, RefusedError
from workbench.domain.run import Coverage
from workbench.judges.kinds import parse_judge
from workbench.workflows.jobs import run_job
from workbench.workflows.judging.fitting import fit_judge
from workbench.workflows.judging.run import run_judge
from workbench.workflows.labelling import blind
from workbench.workflows.live import asking, rules, storing
from workbench.workflows.live.feed import recent_decisions
from workbench.workflows.rubric import retire_criterion, revise_criteria
from workbench.workflows.studies import configure
from workbench.workflows.triage import batches
from workbench.workflows.triage.deciding import triager_for
from workbench.workflows.triage.evidence import load_batch
from workbench.workflows.triage.results import batch_result
from workbench.workflows.triage.running import triage_job

ANSWER = system_one(belief, cost=0.002)
THREE = [output("a"), output("b", "unsure"), output("c", "bad")]


def column(rows, *names):
    return [tuple(row[name] for name in names) if names[1:] else row[names[0]] for row in rows]


def codes(decision):
    return column(decision["warnings"], "code")


def refusal(app, body):
    with pytest.raises(RefusedError) as refused:
        app.decide(body)
    return refused.value.code


def test_decisions_are_those_of_triage_and_end_in_the_feed(owner):
    study, _ = calibrated_study(owner)
    app, ana = Application(study, audit_share=0), join(study, "ana")
    revision = study.study().revision
    said = app.decide(THREE)
    assert study.study().revision == revision
    [batch] = batches.list_batches(study)
    as_a_file = decisions(study, triaged(study, outputs(1, 1, 1)), "decision", "reason")
    assert column(said, "action", "reason") == as_a_file
    assert decisions(study, batch.id, "decision", "reason") == as_a_file
    assert column(app.finals(limit=1), "id", "action") == [("a", "accept"), ("c", "reject")]
    assert app.finals() == []

    assert review(ana, lambda *_: "no", limit=1) == 1
    [final] = app.finals()
    assert column([final], "id", "action", "decided_by") == [("b", "reject", "annotator")]
    assert final["answers"] == {"grounded": "no"}
    settle(study, batch.id, "b", "yes")
    assert column(app.finals(), "id", "action", "decided_by") == [("b", "accept", "lead")]
    assert app.decide(THREE) == [each | {"repeated": True} for each in said]
    assert [each.id for each in recent_decisions(study, 2)] == ["c", "b"]

    batches.delete_batch(study, batch.id)
    assert not app.decide(output("a", "bad"))["repeated"]
    assert column(app.finals(), "id", "action") == [("a", "reject")]


def test_audits_are_a_random_share_and_can_overturn(sqlite_owner, monkeypatch):
    monkeypatch.setattr(storing, "BATCH_SIZE", 250)
    study, _ = calibrated_study(sqlite_owner)
    app = Application(study, audit_share=0.25)
    said = [each for k in range(4) for each in app.decide([output(f"{k}-{n}") for n in range(100)])]
    audited = [each["id"] for each in said if each["audit"]]
    assert 50 < len(audited) < 150
    newer, older = batches.list_batches(study)
    assert (older.live_count, newer.live_count) == (250, 150)
    assert sum(batch_result(study, b.id).tally.still_open for b in (older, newer)) == len(audited)
    assert column(app.finals(), "id") == column(said, "id")
    review(join(study, "ana"), lambda *_: "no", limit=1)
    assert column(app.finals(), "id", "first_action", "action") == [
        (audited[0], "accept", "reject")
    ]


def test_a_request_is_stored_whole_or_refused_with_a_code(sqlite_owner):
    study, _ = calibrated_study(sqlite_owner)
    app = Application(study)
    first = app.decide(output(7))
    assert first["id"] == "7"
    deep = "x"
    for _ in range(60):
        deep = [deep]
    for body, code in [
        (output("7", context="Outros."), Refusal.ID_CONFLICT),
        (output("7", verdicts=[{"probability": 0.1}]), Refusal.ID_CONFLICT),
        (output("new", "bad"), Refusal.ID_CONFLICT),
        (output("x", judged=False), Refusal.VERDICTS_REQUIRED),
        (output("x", verdicts=[{"label": "yes", "judge_version": "v2"}]), Refusal.WRONG_JUDGE),
        (output("x", verdicts=[{"label": "yes", "judge": "other"}]), Refusal.WRONG_JUDGE),
        (output("x", verdicts=[{"probability": 93}]), Refusal.INVALID_REQUEST),
        (output("x", verdicts=[{"label": "maybe"}]), Refusal.INVALID_REQUEST),
        (output("x", verdicts=[{"label": "yes", "criterion": "tone"}]), Refusal.INVALID_REQUEST),
        (output("x", verdicts=[{"probability": float("nan")}]), Refusal.INVALID_JSON),
        (output("x", contexts="Fatos."), Refusal.INVALID_REQUEST),
        (output("x", task=deep), Refusal.INVALID_REQUEST),
        (output("x\0"), Refusal.INVALID_REQUEST),
        ({"id": "x"}, Refusal.INVALID_REQUEST),
        ({"id": "x", "output_a": "", "output_b": ""}, Refusal.INVALID_REQUEST),
    ]:
        assert refusal(app, [output("new"), body]) == code, body
    assert refusal(app, [output(n) for n in range(101)]) == Refusal.TOO_LARGE
    assert column(app.decide([output("new")] * 2), "repeated") == [False, False]
    assert [batch.live_count for batch in batches.list_batches(study)] == [2]

    revise_criteria(study, [replace(GROUNDED, question="?")], same_meaning=False)
    assert refusal(app, output("x")) == Refusal.NO_POLICY
    assert app.decide(output(7)) == first | {"repeated": True}


def test_a_token_that_runs_ahead_of_its_rate_is_refused(sqlite_owner, monkeypatch):
    monkeypatch.setattr(live, "OUTPUTS_A_SECOND", 20)
    study, _ = calibrated_study(sqlite_owner)
    app = Application(study)
    assert refusal(app, [output(n) for n in range(30)]) == Refusal.RATE_LIMITED
    assert len(app.decide(THREE)) == 3


def test_the_next_request_follows_a_new_policy_a_lapse_and_high_stakes(sqlite_owner, monkeypatch):
    monkeypatch.setattr(rules, "RECHECK_REST", 0)
    monkeypatch.setattr(rules, "RECHECK_WAIT_SECONDS", None)
    study, _ = calibrated_study(sqlite_owner)
    app = Application(study)
    assert codes(app.decide(output("a"))) == []
    configure(study, hand_picked=True)
    assert codes(app.decide(output("b"))) == ["certificate_lapsed"]
    save_thresholds(study, accept=0.4)
    loose = app.decide(output("c", "unsure"))
    assert (loose["action"], codes(loose)) == ("accept", ["not_certified"])
    configure(study, high_stakes=True)
    assert column([app.decide(output("d"))], "action", "audit") == [("review", False)]
    assert app.decide(output("a"))["action"] == "accept"
    assert column(app.finals(), "id") == ["a", "b", "c"]
    assert [batch.live_count for batch in batches.list_batches(study)] == [1, 1, 2]


def test_audits_that_go_against_the_certificate_are_said_in_the_reply(sqlite_owner, monkeypatch):
    monkeypatch.setattr(rules, "RECHECK_REST", 0)
    monkeypatch.setattr(rules, "RECHECK_WAIT_SECONDS", None)
    study, _ = calibrated_study(sqlite_owner)
    app, ana = Application(study, audit_share=1), join(study, "ana")
    assert codes(app.decide([output(n) for n in range(10)])[0]) == []
    review(ana, lambda *_: "no", limit=10)
    assert codes(app.decide(output("next"))) == ["certificate_lapsed"]


def test_the_feed_has_an_output_that_a_retired_criterion_settles(sqlite_owner):
    study, _ = calibrated_study(sqlite_owner)
    revise_criteria(study, [GROUNDED, HELPFUL], same_meaning=False)
    app, ana = Application(study), join(study, "ana")
    app.decide(output("b", "unsure"))
    blind.submit(ana, submission(blind.next_card(ana), "yes"))
    assert app.finals() == []
    retire_criterion(study, HELPFUL)
    assert column(app.finals(), "id", "action") == [("b", "accept")]
    app.cursor += 1
    with pytest.raises(RefusedError) as refused:
        app.finals()
    assert refused.value.code == Refusal.UNKNOWN_CURSOR


def test_the_judge_is_paid_once_and_its_failure_means_review(sqlite_owner, monkeypatch):
    with JudgeServer(ANSWER) as judge:
        study = live_study(sqlite_owner, judge.url, size=160, input_price=10, output_price=0)
        app = Application(study)
        judge.script = system_one(belief, delay=0.3)
        judge.received.clear()
        body = [output("a", judged=False), output("c", "bad", judged=False), output("given")]
        with ThreadPoolExecutor(4) as pool:
            replies = list(pool.map(app.decide, [body] * 4))
        assert {tuple(column(r, "action")) for r in replies} == {("accept", "reject", "accept")}
        assert sum(not each["repeated"] for reply in replies for each in reply) == 3
        assert len(judge.received) == 2
        costs = load_batch(study, batches.list_batches(study)[0].id).decisions["cost"]
        assert sorted(costs) == pytest.approx([0, 0.003, 0.003])
        job = triage_job(study, triager_for(study, "jev"), "new.csv", outputs(2, 0, 0))
        from_a_file = load_batch(study, run_job(study, *job, lambda *_: None))
        assert list(from_a_file.decisions["cost"]) == pytest.approx([0.003, 0.003])

        judge.script = lambda _: Reply({"error": "No such key."}, 401)
        judge.received.clear()
        monkeypatch.setattr(asking, "REST_SECONDS", 3600)
        for n in range(asking.FAILURES_BEFORE_A_REST + 2):
            failed = app.decide(output(n, judged=False))
            assert (failed["action"], codes(failed)) == ("review", ["judge_failed"])
        assert len(judge.received) == asking.FAILURES_BEFORE_A_REST

        released = threading.Event()
        judge.script = lambda request: released.wait(120) and ANSWER(request)
        monkeypatch.setattr(asking, "JUDGE_SECONDS", 0.05)
        monkeypatch.setattr("workbench.judges.runner.CANCEL_GRACE_SECONDS", 0.05)
        late = Application(study, name="other").decide(output("late", judged=False))
        released.set()
        assert (late["action"], codes(late)) == ("review", ["judge_failed"])


def test_an_id_that_a_dead_process_held_is_judged_once_the_hold_runs_out(sqlite_owner, monkeypatch):
    def die(*_):
        raise SystemExit

    with JudgeServer(ANSWER) as judge:
        app = Application(live_study(sqlite_owner, judge.url))
        with monkeypatch.context() as patch, pytest.raises(SystemExit):
            patch.setattr(asking.Asker, "ask", die)
            app.decide(output("a", judged=False))
        monkeypatch.setattr("workbench.workflows.live.desk._PATIENCE_SECONDS", 0)
        assert refusal(app, output("a", judged=False)) == Refusal.IN_PROGRESS
        later = storing.now() + storing.HOLD + timedelta(seconds=1)
        monkeypatch.setattr(storing, "now", lambda: later)
        assert app.decide(output("a", judged=False))["action"] == "accept"


@pytest.mark.parametrize("kind", ["fitted", "blend"])
def test_a_derived_judge_decides_from_its_inputs_verdicts_as_in_triage(sqlite_owner, kind):
    study, _, _ = judged_study(sqlite_owner, 200)
    if kind == "fitted":
        name = fit_judge(study, "grounded", ["sure", "noise"]).name
    else:
        name, weights = "mix", {"sure": 3, "noise": 1}
        run_judge(study, parse_judge({"name": name, "kind": kind, "weights": weights}), Coverage())
    save_thresholds(study, name, 0.8, 0.2)
    items, _, said = traffic(30, seed=1, prefix="new")
    given = [
        [{"judge": judge, "probability": said[judge][n].probability} for judge in ("sure", "noise")]
        for n in range(len(items))
    ]
    body = [
        {"id": i.id, "output": i.output, "verdicts": v} for i, v in zip(items, given, strict=True)
    ]
    app, triager = Application(study), triager_for(study, name)
    posted = column(app.decide(body), "action", "reason")
    recorded = {f"{judge}@v1": said[judge] for judge in ("sure", "noise")}
    verdicts = triager.ask(items, None, lambda *_: None, recorded=recorded)
    batch = batches.triage(study, triager, "new.csv", items, verdicts)
    assert posted == decisions(study, batch, "decision", "reason")
    assert {action for action, _ in posted} == {"accept", "review", "reject"}
    assert refusal(app, output("x", verdicts=given[0][:1])) == Refusal.VERDICTS_REQUIRED
