"""What a run keeps, and what it pays for again, when calls or saving go wrong."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.databases import sqlite_alone
from tests.support.hosts import ollama
from tests.support.judge_server import JudgeServer, Reply, completion, in_turn, system_one
from tests.support.judging import CHAT, SYSTEM_ONE
from tests.support.studies import make_study, numbered_items
from tests.support.waiting import wait_until
from workbench.domain.run import Coverage, RunState
from workbench.domain.verdict import Status
from workbench.judges import runner
from workbench.judges.kinds import parse_judge
from workbench.workflows.evidence import load_evidence, load_judged
from workbench.workflows.judging import overview
from workbench.workflows.judging.run import run_judge, start_judge
from workbench.workflows.judging.trial import forecast
from workbench.workflows.thresholds import held_out

ONCE = Coverage()
VOTES = CHAT | {"style": "typed", "votes": 5}
YES, NO = completion({"verdict": "yes"}), completion({"verdict": "no"})


@pytest.fixture
def judge_server():
    with JudgeServer(system_one()) as server:
        yield server


@pytest.fixture
def served(judge_server):
    return lambda settings: parse_judge(settings | {"base_url": judge_server.url, "retries": 0})


@pytest.fixture
def hang(monkeypatch):
    """A step of a script that never replies, with the event that says it was reached."""
    monkeypatch.setattr(runner, "CANCEL_GRACE_SECONDS", 0.1)
    reached, test_ended = threading.Event(), threading.Event()

    def step(_):
        reached.set()
        test_ended.wait()
        return Reply(status=None)

    yield step, reached
    test_ended.set()


@pytest.mark.parametrize("failure", ["error", "bad key", "cancel"])
@sqlite_alone
def test_votes_resume_with_only_the_missing_calls(owner, judge_server, served, hang, failure):
    access, judge = make_study(owner, study_items=numbered_items(1)), served(VOTES)
    never, reached = hang
    fourth = {"error": Reply("", 500), "bad key": Reply("", 401), "cancel": never}[failure]
    judge_server.script = in_turn(YES, YES, YES, fourth, NO)
    run_judge(access, judge, ONCE, cancel=reached)
    assert forecast(access, judge, ONCE).calls == 2

    assert run_judge(access, judge, ONCE)[1].usage.calls == 2
    assert load_judged(access, None, "chat").items["probability"].tolist() == [0.6]


def test_a_run_whose_server_hangs_is_cancelled_without_it(sqlite_owner, judge_server, served, hang):
    access, (never, reached) = make_study(sqlite_owner, study_items=numbered_items(30)), hang
    judge_server.script = in_turn(system_one(), never)
    version = start_judge(access, served(SYSTEM_ONE | {"timeout": 3600}), ONCE)
    wait_until(reached.is_set)
    overview.cancel_run(access, "jev")
    wait_until(lambda: not overview.is_running(overview.latest_runs(access)[version.id]))
    run = overview.latest_runs(access)[version.id]
    assert (run.state, run.done) == (RunState.CANCELLED, 1)


@pytest.mark.parametrize(
    ("settings", "reply", "is_asked_again_anyway"),
    [
        (CHAT, completion("Quizás."), False),
        (SYSTEM_ONE, {"answers": "Quizás."}, False),
        (CHAT, {"said": "Quizás."}, True),
        (SYSTEM_ONE, Reply("<p>Quizás.</p>"), True),
    ],
)
def test_an_unreadable_reply_is_shown_unless_sealed_and_can_be_asked_again(
    sqlite_owner, judge_server, served, settings, reply, is_asked_again_anyway
):
    access, judge = make_study(sqlite_owner, study_items=numbered_items(8)), served(settings)
    held_out.seal(access, 0.5)
    judge_server.script = lambda _: reply
    run_judge(access, judge, ONCE)
    [summary] = overview.judge_summaries(access)
    unsealed = load_evidence(access, None).items.query("not held_out")["external_id"]
    assert sorted(each.item_id for each in summary.unread) == sorted(unsealed)
    assert len(unsealed) == 4 and all("Quizás." in each.reply for each in summary.unread)
    assert forecast(access, judge, ONCE).calls == 8 * is_asked_again_anyway

    judge_server.script = system_one() if settings is SYSTEM_ONE else lambda _: YES
    for calls in (8, 0):
        assert run_judge(access, judge, Coverage(retry_errors=True))[1].usage.calls == calls
    [summary] = overview.judge_summaries(access)
    assert (summary.statuses, summary.unread) == ({Status.OK: 8}, [])


def test_calls_stop_while_saving_is_blocked(owner, judge_server, served, monkeypatch):
    access = make_study(owner, study_items=numbered_items(100))
    judge, asked, blocked = (
        served(SYSTEM_ONE | {"concurrency": 4}),
        *(threading.Event() for _ in "ab"),
    )
    waits = []

    def once_blocked(request):
        asked.set()
        blocked.wait()
        return system_one()(request)

    async def counted_sleep(meter, seconds, sleep=runner.Meter.sleep):
        waits.append(seconds)
        await sleep(meter, seconds)

    monkeypatch.setattr(runner.Meter, "sleep", counted_sleep)
    judge_server.script = once_blocked
    with ThreadPoolExecutor() as pool:
        running = pool.submit(run_judge, access, judge, ONCE)
        wait_until(asked.is_set)
        with access.write():
            blocked.set()
            wait_until(lambda: len(waits) > 50 or len(judge_server.received) == 100)
            assert len(judge_server.received) < 2 * 4
        assert running.result()[1].done == len(judge_server.received) == 100


def test_the_command_says_when_all_are_errors_and_retries_on_request(
    sqlite_owner, judge_server, cli, tmp_path
):
    make_study(sqlite_owner, study_items=numbered_items(30))
    settings = CHAT | {"base_url": judge_server.url, "retries": 0, "concurrency": 1}
    (tmp_path / "judge.json").write_text(json.dumps(settings))
    run = "run", "study", "--judge-file", "judge.json"

    judge_server.script = lambda _: Reply("", 500)
    said = cli(*run, expect=2).stderr
    assert "20 of 30 verdicts, and all of them are errors" in said and "are saved" not in said

    judge_server.script = in_turn(completion("Perhaps."), YES)
    assert "--retry-errors" in cli(*run).stderr
    judge_server.received.clear()
    assert "30 verdicts: 30 answered" in cli(*run, "--retry-errors").stdout
    assert len(judge_server.received) == 1


@sqlite_alone
def test_an_item_that_the_server_cut_is_asked_again_once_its_context_has_grown(
    owner, judge_server, served
):
    access, judge = make_study(owner, study_items=numbered_items(2)), served(CHAT)
    too_long = Reply({"error": {"code": "context_length_exceeded"}}, 400)
    judge_server.script = in_turn(ollama(YES, lambda _: 4096), too_long, YES)
    for coverage, skipped in ((ONCE, 2), (ONCE, 2), (Coverage(retry_errors=True), 1)):
        run_judge(access, judge, coverage)
        [summary] = overview.judge_summaries(access)
        assert (summary.statuses[Status.SKIPPED], summary.errors_kept) == (skipped, skipped - 1)
    assert (summary.answered, len(judge_server.received)) == (1, 3)
