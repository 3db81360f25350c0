import threading

import pytest

from tests.support.judge_server import Reply, in_turn, system_one
from tests.support.judging import SYSTEM_ONE, run_against
from tests.support.studies import numbered_items
from workbench.domain.run import RunState
from workbench.judges.runner import MAX_FAILURES_IN_A_ROW


def test_calls_run_as_many_at_a_time_as_asked():
    together, in_flight, peaks = threading.Barrier(4, timeout=30), [], []

    def in_waves(request):
        in_flight.append(1)
        peaks.append(len(in_flight))
        together.wait()
        in_flight.pop()
        return system_one()(request)

    settings = SYSTEM_ONE | {"concurrency": 4}
    judging = run_against(in_turn(system_one(), in_waves), settings, numbered_items(13))
    assert [verdict.label for verdict in judging.verdicts] == ["yes"] * 13
    assert max(peaks) == 4


def test_the_rate_limit_spaces_calls_out():
    settings = SYSTEM_ONE | {"requests_per_minute": 1200}
    received = run_against(system_one(), settings, numbered_items(12)).received
    # Measured from the first reply, before which no other call starts.
    assert received[-1].at - received[0].at >= 10 * 0.05


def test_each_repeat_is_a_call_and_a_verdict_of_its_own():
    judging = run_against(system_one(), SYSTEM_ONE, repeats=3)
    assert sorted(verdict.repeat for verdict in judging.verdicts) == [0, 1, 2]
    assert len(judging.requests) == 3


def test_the_cap_on_calls_is_exact_and_counts_retries():
    script = in_turn(Reply("", 500), system_one(delay=0.02))
    judging = run_against(script, SYSTEM_ONE | {"max_calls": 10}, numbered_items(40))
    assert (len(judging.requests), len(judging.verdicts)) == (10, 9)
    assert judging.outcome.message == "The run reached its cap of 10 calls."


def test_a_run_that_just_fits_its_cap_finishes():
    judging = run_against(system_one(), SYSTEM_ONE | {"max_calls": 5}, numbered_items(5))
    assert judging.outcome.state is RunState.FINISHED


def test_the_cap_on_cost_allows_for_calls_in_flight():
    settings = SYSTEM_ONE | {"max_cost": 0.05, "concurrency": 16}
    judging = run_against(system_one(cost=0.01, delay=0.02), settings, numbered_items(40))
    assert judging.outcome.usage.cost == pytest.approx(0.05)
    assert (len(judging.verdicts), judging.outcome.state) == (5, RunState.STOPPED)


def test_a_cap_on_an_unknown_cost_stops_the_run():
    judging = run_against(system_one(), SYSTEM_ONE | {"max_cost": 1}, numbered_items(40))
    assert len(judging.requests) == 1
    assert "input_price" in judging.outcome.message


def test_a_server_that_keeps_failing_stops_the_run():
    settings = SYSTEM_ONE | {"retries": 0, "concurrency": 1}
    judging = run_against(Reply("", 500), settings, numbered_items(100))
    assert len(judging.requests) == MAX_FAILURES_IN_A_ROW
    assert judging.outcome.state is RunState.STOPPED


def test_cancelling_keeps_every_call_that_was_paid_for():
    cancel = threading.Event()

    def cancelling(request):
        cancel.set()
        return system_one(delay=0.1)(request)

    script = in_turn(system_one(), cancelling)
    judging = run_against(script, SYSTEM_ONE, numbered_items(500), cancel=cancel)
    assert judging.outcome.state is RunState.CANCELLED
    assert 1 < len(judging.verdicts) == len(judging.requests) < 500


def test_cancelling_does_not_sit_out_a_wait():
    cancel = threading.Event()

    def busy(_):
        cancel.set()
        return Reply("", 429, {"Retry-After": "100"})

    judging = run_against(busy, SYSTEM_ONE, cancel=cancel)
    assert (judging.outcome.state, len(judging.requests)) == (RunState.CANCELLED, 1)
