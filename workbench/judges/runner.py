"""Running a judge over items, concurrently and within its limits. It knows no database."""

import asyncio
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass

from workbench.domain.errors import WorkbenchError
from workbench.domain.run import RunState, Usage
from workbench.domain.verdict import Verdict
from workbench.judges.base import Judge
from workbench.judges.case import Case
from workbench.judges.failures import (
    CallFailedError,
    ForbiddenError,
    NoVerdictError,
    RunStoppedError,
    UnreachableError,
)
from workbench.judges.transport.connection import Connection, Exchange
from workbench.judges.transport.meter import MAX_FAILURES_IN_A_ROW, Meter, RunLimits

TICK_SECONDS = 0.2
CANCEL_GRACE_SECONDS = 3.0
_MAX_UNSAVED_FREE_CASES = 2_000
_POLL_SECONDS = 0.005
_LONGEST_STAGGER_SECONDS = 0.01


@dataclass(frozen=True, slots=True)
class RunStatus:
    state: RunState
    usage: Usage
    message: str
    """Why the run stopped."""
    notes: tuple[str, ...]


def run_cases(
    judge: Judge,
    cases: Iterable[Case],
    on_tick: Callable[[list[Verdict], RunStatus], object],
    *,
    cancel: threading.Event | None = None,
    on_exchange: Callable[[Exchange], None] | None = None,
    limits: RunLimits | None = None,
) -> RunStatus:
    """Answer the cases, and return how the run ended.

    Args:
        judge: From `parse_judge`.
        cases: From `judge.plan`.
        on_tick: Called on this thread several times a second, with the verdicts that have
            arrived since the last call, which may be none. Calls pause while it falls behind.
        cancel: Set it to stop. Calls in flight are paid for, so they get a moment to end.
        on_exchange: Receives each request and reply.
        limits: In place of the judge's own.
    """
    judge.check_ready()
    meter = Meter(limits or judge.limits())
    workers = _Workers(judge, iter(cases), meter, cancel or threading.Event(), on_exchange)
    # The calls get a thread of their own, so that replies are read while others are saved.
    threading.Thread(target=workers.run, name="judge", daemon=True).start()
    try:
        while not workers.ending.done():
            workers.needs_tick.wait(TICK_SECONDS)
            workers.tick(on_tick)
    finally:
        workers.abandoned.set()
    workers.tick(on_tick)
    return workers.progress(workers.ending.result())


class _Workers:
    def __init__(
        self,
        judge: Judge,
        cases: Iterator[Case],
        meter: Meter,
        cancel: threading.Event,
        on_exchange: Callable[[Exchange], None] | None,
    ) -> None:
        self.meter = meter
        self.ending: Future[RunState] = Future()
        self.abandoned = threading.Event()
        self.needs_tick = threading.Event()
        self._judge = judge
        self._endpoint = judge.endpoint()
        self._cases = cases
        self._cancel = cancel
        self._on_exchange = on_exchange
        self._unsaved: list[list[Verdict]] = []
        self._being_saved = 0
        self._max_unsaved = (
            judge.limits().concurrency if self._endpoint else _MAX_UNSAVED_FREE_CASES
        )
        self._one_waiter = asyncio.Lock()
        self._failures_in_a_row = 0
        self._models: set[str] = set()
        if judge.caveat:
            self.meter.note(judge.caveat)

    def tick(self, on_tick: Callable[[list[Verdict], RunStatus], object]) -> None:
        self.needs_tick.clear()
        ready = self._unsaved[:]
        self._being_saved = len(ready)
        on_tick([verdict for case in ready for verdict in case], self.progress(RunState.RUNNING))
        self._being_saved = 0
        del self._unsaved[: len(ready)]

    def progress(self, state: RunState) -> RunStatus:
        return RunStatus(state, self.meter.usage, self.meter.reason, self.meter.notes)

    def run(self) -> None:
        # Closing the loop waits for a local judge's thread, which may hang. The ending does not.
        with asyncio.Runner() as loop:
            try:
                self.ending.set_result(loop.run(self._supervise()))
            except BaseException as error:
                self.ending.set_exception(error)
            self.needs_tick.set()

    async def _supervise(self) -> RunState:
        work = asyncio.create_task(self._work_through())
        while not (work.done() or self._cancel.is_set()):
            if self.abandoned.is_set():
                return RunState.INTERRUPTED
            await asyncio.wait([work], timeout=TICK_SECONDS / 4)
        if not work.done():
            self.meter.stop()
        with suppress(TimeoutError):
            await asyncio.wait_for(work, CANCEL_GRACE_SECONDS)
        if not self.meter.stopped.is_set():
            return RunState.FINISHED
        return RunState.STOPPED if self.meter.reason else RunState.CANCELLED

    async def _work_through(self) -> None:
        # Calls go singly until one is answered, so that a bad key costs one call and not a wave.
        await self._work(lambda: self._is_answering() or self._failures_in_a_row > 1)
        count = self.meter.limits.concurrency
        gap = min((self.meter.usage.latency or 0) / count, _LONGEST_STAGGER_SECONDS)
        workers, due = [], time.monotonic()
        try:
            for _ in range(count):
                workers.append(asyncio.create_task(self._work()))
                # Calls that start together go on in lockstep, each waiting for the CPU time of all.
                due += gap
                await asyncio.wait(workers[-1:], timeout=due - time.monotonic())
            await asyncio.gather(*workers)
        except asyncio.CancelledError:
            for worker in workers:
                if not worker.cancelling():
                    worker.cancel()
            await asyncio.wait(workers)
            raise

    def _is_answering(self) -> bool:
        return self.meter.usage.replies > 0 and not self.meter.cut_offs_in_a_row

    async def _work(self, until: Callable[[], bool] = lambda: False) -> None:
        connection = Connection(self._endpoint, self.meter, self._on_exchange)
        try:
            while not (self.meter.stopped.is_set() or until()):
                if (case := next(self._cases, None)) is None:
                    return
                await self._wait_for_saving()
                self._unsaved.append(await self._answer(case, connection))
                # Saving starts at half the limit, so that calls need not pause for it.
                if 2 * (len(self._unsaved) - self._being_saved) >= self._max_unsaved:
                    self.needs_tick.set()
                if not self._endpoint:
                    # Rules never wait, and would otherwise keep the loop from seeing a cancel.
                    await asyncio.sleep(0)
        except (RunStoppedError, WorkbenchError) as reason:
            self.meter.stop(str(reason))
        finally:
            await connection.close()

    async def _wait_for_saving(self) -> None:
        """What has been paid for and not yet saved is lost if the process dies."""
        async with self._one_waiter:
            while len(self._unsaved) >= self._max_unsaved:
                await self.meter.sleep(_POLL_SECONDS)

    async def _answer(self, case: Case, connection: Connection) -> list[Verdict]:
        try:
            verdicts = await self._judge.answer(case, connection)
        except CallFailedError as failure:
            if isinstance(failure, UnreachableError) and not self.meter.usage.replies:
                raise RunStoppedError(str(failure)) from None
            return self._unanswered(case, failure)
        except ForbiddenError as failure:
            if not self.meter.usage.replies:
                raise
            # The key has worked, so a filter on the way may have objected to this one item.
            return self._unanswered(case, CallFailedError(failure.said))
        except NoVerdictError as failure:
            return case.failed(failure)
        except (RunStoppedError, asyncio.CancelledError):
            if case.paid_for:
                self._unsaved.append(case.failed(CallFailedError("The run ended between calls.")))
            raise
        self._failures_in_a_row = 0
        self._models |= {verdict.model for verdict in verdicts if verdict.model}
        if len(self._models) > 1:
            self.meter.note("More than one model answered. Pin an exact version of the model.")
        if any("cut" in verdict.details for verdict in verdicts):
            self.meter.note("Some items were too long, and were judged on marked excerpts.")
        return verdicts

    def _unanswered(self, case: Case, failure: CallFailedError) -> list[Verdict]:
        self._failures_in_a_row += 1
        if self._failures_in_a_row >= MAX_FAILURES_IN_A_ROW:
            self.meter.stop(f"{MAX_FAILURES_IN_A_ROW} calls in a row failed. {failure}")
        return case.failed(failure)
