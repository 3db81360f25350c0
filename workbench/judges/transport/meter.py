"""What the calls of one run share: the pace, the caps, and the count of what was used."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace

from workbench.domain.phrases import counted
from workbench.domain.run import Usage
from workbench.judges.failures import RunStoppedError

MAX_CUT_OFFS_AT_FIRST = 5
MAX_FAILURES_IN_A_ROW = 20


@dataclass(frozen=True, slots=True)
class RunLimits:
    concurrency: int = 1
    requests_per_minute: float | None = None
    max_calls: int | None = None
    max_cost: float | None = None
    spent: Usage = field(default_factory=Usage)
    """By the earlier runs of a job whose runs share these caps."""


class Meter:
    """Only the run's event loop changes it. Other threads may read its public values."""

    def __init__(self, limits: RunLimits) -> None:
        self.limits = limits
        self.usage = Usage()
        self.notes: tuple[str, ...] = ()
        self.reason = ""
        """Why the run stopped early, if it did."""
        self.changed_parameters: dict[str, int | None] = {}
        """Those that the model refused as they were: each one's lower value, or None if dropped."""
        self.cut_offs_in_a_row = 0
        self.stopped = asyncio.Event()
        self._has_whole_reply = False
        self._admitted = 0
        self._settled = 0
        self._next_call_at = 0.0

    def stop(self, reason: str = "") -> None:
        if not self.stopped.is_set():
            self.reason = reason
            self.stopped.set()

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes += (text,)

    def admit(self, calls: int) -> None:
        """Set aside room under the caps, counting the calls still in flight at the mean cost."""
        if self.stopped.is_set():
            raise RunStoppedError
        max_calls, max_cost, spent = self.limits.max_calls, self.limits.max_cost, self.limits.spent
        if max_calls is not None and spent.calls + self._admitted + calls > max_calls:
            raise RunStoppedError(f"The run reached its cap of {counted(max_calls, 'call')}.")
        if max_cost is not None and (usage := spent + self.usage).replies:
            if usage.cost is None:
                raise RunStoppedError(
                    "The server does not say what a call costs, so the cap on cost cannot be "
                    "kept. Set input_price and output_price, or cap the calls instead."
                )
            unpaid = self._admitted - self._settled + calls
            if usage.cost + unpaid * usage.cost / usage.replies > max_cost * (1 + 1e-9):
                raise RunStoppedError(f"The run reached its cap of ${max_cost:g}.")
        self._admitted += calls

    def settle(self, calls: int = 1) -> None:
        """These admitted calls have ended, or will not be made."""
        self._settled += calls

    def hold_back(self, seconds: float) -> None:
        """A server that asks one call to wait means all of them."""
        self._next_call_at = max(self._next_call_at, time.monotonic() + seconds)

    async def take_turn(self) -> None:
        while (wait := self._next_call_at - time.monotonic()) > 0:
            await self.sleep(wait)
        if self.limits.requests_per_minute:
            self.hold_back(60 / self.limits.requests_per_minute)
        self.usage = replace(self.usage, calls=self.usage.calls + 1)

    async def sleep(self, seconds: float) -> None:
        """Wait, unless the run stops first."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self.stopped.wait(), seconds)
            raise RunStoppedError

    def count_ending(self, *, is_cut_off: bool) -> None:
        """A model that thinks until its tokens run out is paid in full, and answers nothing."""
        self.cut_offs_in_a_row = self.cut_offs_in_a_row + 1 if is_cut_off else 0
        self._has_whole_reply |= not is_cut_off
        most = MAX_FAILURES_IN_A_ROW if self._has_whole_reply else MAX_CUT_OFFS_AT_FIRST
        if self.cut_offs_in_a_row >= most:
            self.stop(
                f"{most} replies in a row were cut off. Raise max_tokens, to 8192 for instance: "
                "a reasoning model's thinking counts toward it."
            )

    def count_reply(
        self, seconds: float, input_tokens: int = 0, output_tokens: int = 0, cost: float | None = 0
    ) -> None:
        self.usage += Usage(0, 1, seconds, input_tokens, output_tokens, cost)
