"""LangSmith: runs, flat or inside their parents, and feedback."""

from workbench.domain.left_out import Reason
from workbench.formats.tables.table import Record
from workbench.formats.tools.traces.fields import first, graded, text
from workbench.formats.tools.traces.model import NOT_A_GRADE, Log, Step, step_kind

AVERAGE = Reason(
    "feedback_average",
    "average of feedback",
    "it does not say who gave which answer",
    "Export the feedback itself, and import that file.",
    plural="averages of feedback",
)
COMPARISON = Reason("feedback_comparison", "score", "it ranks one run against another")
_ORIGINS = {"app": True, "model": False, "auto_eval": False}


def recognises(row: Record) -> bool:
    return {"run_type", "id", "inputs"} <= row.keys() or {"key", "feedback_source"} <= row.keys()


def read(log: Log) -> None:
    for row in log.rows():
        if "run_type" in row:
            _run(log, row, first(row, "trace_id", "parent_run_ids.0", "parent_run_id", "id"))
        else:
            _feedback(log, row)


def _run(log: Log, run: Record, trace_id: object) -> None:
    trace, extra = log.trace(trace_id), log.object(run.get("extra"))
    step = Step(
        text(run, "id"),
        text(run, "parent_run_id"),
        step_kind(run.get("run_type")),
        text(run, "name"),
        log.start(run.get("start_time")),
        log.opened(run.get("inputs")),
        log.opened(run.get("outputs")),
        model=first(extra, "metadata.ls_model_name", "invocation_params.model"),
        error=run.get("error"),
        call_id=extra.get("tool_call_id"),
    )
    trace.steps.append(step)
    if not step.parent:
        trace.columns["group"] = run.get("reference_example_id")
        trace.metadata |= {"trace_name": step.name, "logged_at": run.get("start_time")}
        trace.metadata |= {"tags": log.opened(run.get("tags"))} | log.object(extra.get("metadata"))
    for name in log.object(run.get("feedback_stats")):
        log.left_out.add(AVERAGE, log.row, name=name)
    for child in log.objects(run.get("child_runs")):
        _run(log, child | {"parent_run_id": step.id}, trace_id)


def _feedback(log: Log, row: Record) -> None:
    source, value = log.object(row.get("feedback_source")), graded(row.get("score"))
    is_human = _ORIGINS.get(text(source, "type"))
    # A category has both its name and a number that stands for it.
    if value is None or (isinstance(row.get("value"), str) and row["value"]):
        value = row.get("value")
    if row.get("comparative_experiment_id"):
        log.left_out.add(COMPARISON, log.row)
    elif value is None and is_human is not False:
        log.left_out.add(NOT_A_GRADE, log.row, name=text(row, "key"))
    else:
        trace, run = text(row, "trace_id", "run_id"), text(row, "run_id")
        log.score(
            trace,
            row.get("key"),
            value,
            by=text(source, "user_name", "user_id") if is_human else "",
            is_human=is_human,
            step="" if run == trace else run,
            comment=row.get("comment"),
            given_at=first(row, "modified_at", "created_at"),
        )
