"""Triage as a job: asking the judge, and keeping the batch."""

from collections.abc import Iterable

from workbench.analysis.triage.batch import Outputs
from workbench.domain.hashing import fingerprint
from workbench.domain.item import Item
from workbench.domain.job import JobKind, JobRequest
from workbench.judges.base import Judge
from workbench.workflows import jobs
from workbench.workflows.access import StudyAccess
from workbench.workflows.triage import batches
from workbench.workflows.triage.deciding import Triager
from workbench.workflows.triage.verdict_files import DataFile


def triage_job(
    access: StudyAccess,
    triager: Triager,
    name: str,
    items: Iterable[Item],
    *,
    verdicts: DataFile | None = None,
    judge: Judge | None = None,
    audit_share: float | None = None,
) -> tuple[JobRequest, jobs.JobWork]:
    """What to give `run_job` or `start_job`. Its result is the batch's id.

    Args:
        items: They are read several times.
        verdicts: To use in place of the judge, or of its inputs.
        judge: From its file, where it names code or a key.
    """
    outputs = Outputs.of(items)
    recorded = triager.recorded(outputs, *verdicts) if verdicts else None
    source = triager.judge.reference if recorded is None else repr(recorded)

    def work(attempt: jobs.Attempt) -> int:
        said = triager.ask(outputs, judge, attempt.on_progress, attempt, recorded)
        return batches.triage(
            access,
            triager,
            name,
            outputs,
            said,
            audit_share,
            attempt.stop_if_cancelled,
            attempt.cost,
        )

    key = fingerprint([outputs.digest, source], 32)
    return JobRequest(JobKind.TRIAGE, key, name, keeps_verdicts=True), work


def discard_triage(access: StudyAccess, job_id: int) -> None:
    """With any part of a batch that it had stored."""
    jobs.discard_job(access, job_id)
    batches.erase_hidden(access)
