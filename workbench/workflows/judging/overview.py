"""Where each judge of a study stands."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from workbench.domain.errors import WorkbenchError
from workbench.domain.judge import JudgeVersion, pick_judge
from workbench.domain.phrases import counted
from workbench.domain.run import JudgeUsage, Run, RunState, Usage
from workbench.domain.verdict import Status
from workbench.store import runs, verdicts
from workbench.workflows.access import StudyAccess

STATUS_WORDS = {
    Status.OK: "answered",
    Status.ABSTAINED: "abstained",
    Status.SKIPPED: "skipped",
    Status.REFUSED: "refused",
    Status.ERROR: "failed",
}
_REASONS_SHOWN = 5


@dataclass(frozen=True, slots=True)
class Standing:
    judge: JudgeVersion
    statuses: Counter[Status]
    failures: list[tuple[Status, str, int]]
    """The commonest reasons for a missing answer, each with its count."""
    unanswered: int
    """Failed calls, which another run would make again."""
    usage: JudgeUsage | None

    @property
    def tally(self) -> str:
        """As in "420 verdicts: 417 answered, 3 skipped"."""
        counts = [
            f"{self.statuses[status]:,} {word}"
            for status, word in STATUS_WORDS.items()
            if self.statuses[status]
        ]
        total = counted(self.statuses.total(), "verdict")
        return f"{total}: {', '.join(counts)}" if counts else "No verdicts yet"


def standings(access: StudyAccess) -> list[Standing]:
    """Every judge version, newest first."""
    with access.read() as (session, study, _):
        usage = runs.usage_by_judge(session, study.id)
        return [
            Standing(
                judge,
                runs.status_counts(session, judge.id),
                runs.common_failures(session, judge.id, _REASONS_SHOWN),
                runs.count_unanswered(session, judge.id),
                usage.get(judge.id),
            )
            for judge in reversed(verdicts.all_judges(session, study.id))
        ]


def headline(judges: Sequence[Standing], latest: Mapping[int, Run]) -> str:
    running = [s.judge.name for s in judges if is_running(latest.get(s.judge.id))]
    if running:
        return f"Running now: {', '.join(running)}. You can close this tab."
    names = {standing.judge.name for standing in judges if standing.statuses[Status.OK]}
    if not names:
        return "No judge has answered yet. Add one below, or upload verdicts recorded elsewhere."
    return f"{counted(len(names), 'judge has', 'judges have')} answered on this study."


def is_running(run: Run | None) -> bool:
    return run is not None and run.state is RunState.RUNNING


def latest_runs(access: StudyAccess) -> dict[int, Run]:
    """By judge id. Never cache it: a run's state changes with the clock."""
    with access.read() as (session, study, _):
        return runs.latest_runs(session, study.id)


def cancel_run(access: StudyAccess, reference: str) -> None:
    """Ask whichever process has the run to stop once its calls in flight are saved."""
    with access.write(changes=False) as (session, study, _):
        judge = pick_judge(verdicts.all_judges(session, study.id), reference)
        runs.request_cancel(session, judge.id)


def remove_judge(access: StudyAccess, reference: str) -> None:
    """Remove a version that never answered. One that did stays on record as having been tried."""
    with access.write() as (session, study, _):
        judge = pick_judge(verdicts.all_judges(session, study.id), reference)
        run = runs.latest_runs(session, study.id).get(judge.id)
        if is_running(run) or runs.status_counts(session, judge.id)[Status.OK]:
            raise WorkbenchError("A judge that is running, or has answered, cannot be removed.")
        runs.delete_judge(session, judge.id)


def describe_usage(usage: Usage) -> str:
    """As in "420 calls, 130,200 tokens in and 0 out, $0.0055, 0.21 s a reply"."""
    parts = [counted(usage.calls, "call")]
    if usage.input_tokens:
        parts.append(f"{usage.input_tokens:,} tokens in and {usage.output_tokens:,} out")
    if usage.cost != 0:
        parts.append("cost unknown" if usage.cost is None else dollars(usage.cost))
    if usage.latency is not None:
        parts.append(f"{usage.latency:.2f} s a reply")
    return ", ".join(parts)


def dollars(amount: float) -> str:
    if 0 < amount < 0.0001:
        return "under $0.0001"
    return f"${amount:,.2f}" if amount >= 0.1 else f"${amount:.4f}"
