"""Langfuse: traces with their observations, observations alone, and scores."""

from typing import Any

from workbench.formats.records.cells import short_text
from workbench.formats.roles import fold
from workbench.formats.tables.table import Record
from workbench.formats.tools.traces.fields import first, graded, text
from workbench.formats.tools.traces.model import NOT_A_GRADE, Log, Step, step_kind

_TRACE_ID = ("traceId", "trace_id")
_ORIGINS = {"ANNOTATION": True, "EVAL": False}


def recognises(row: Record) -> bool:
    is_whole = isinstance(row.get("observations"), list) and first(row, "trace.id")
    return bool(
        is_whole or _is_step(first(row, "observations.0")) or _is_step(row) or _is_score(row)
    )


def _is_step(row: Any) -> bool:
    kind = text(row, "type")
    return bool(kind.isupper() and first(row, *_TRACE_ID) and first(row, "startTime", "start_time"))


def _is_score(row: Record) -> bool:
    return text(row, "source").upper() in (*_ORIGINS, "API") and bool(
        first(row, "dataType", "data_type")
    )


def read(log: Log) -> None:
    for row in log.rows():
        if first(row, "dataType", "data_type"):
            _score(log, row)
        elif "type" in row and "observations" not in row:
            trace = log.trace(first(row, *_TRACE_ID))
            trace.steps.append(step := _step(log, row))
            if not step.parent:
                trace.metadata |= _metadata(log, row)
        else:
            _whole_trace(log, log.object(row.get("trace")) or row, row)


def _whole_trace(log: Log, head: Record, row: Record) -> None:
    trace = log.trace(head.get("id"))
    trace.input, trace.output = log.opened(head.get("input")), log.opened(head.get("output"))
    trace.metadata |= _metadata(log, head)
    observations = log.objects(row.get("observations") or head.get("observations"))
    trace.steps += [_step(log, each) for each in observations]
    for score in log.objects(head.get("scores") or row.get("scores")):
        _score(log, {"traceId": trace.id} | score)


def _metadata(log: Log, row: Record) -> Record:
    own = {
        "trace_name": first(row, "traceName", "trace_name", "name"),
        "session": first(row, "sessionId", "session_id"),
        "user": first(row, "userId", "user_id"),
        "logged_at": first(row, "timestamp", "startTime", "start_time"),
        "tags": log.opened(row.get("tags")),
    }
    own |= {key: row.get(key) for key in ("environment", "release", "version")}
    return own | log.object(row.get("metadata"))


def _step(log: Log, row: Record) -> Step:
    is_error = row.get("level") == "ERROR"
    return Step(
        text(row, "id"),
        text(row, "parentObservationId", "parent_observation_id"),
        step_kind(row.get("type")),
        text(row, "name"),
        log.start(first(row, "startTime", "start_time")),
        log.opened(row.get("input")),
        log.opened(row.get("output")),
        model=first(row, "model", "providedModelName", "provided_model_name"),
        error=(first(row, "statusMessage", "status_message") or "Failed") if is_error else None,
    )


def _score(log: Log, row: Record) -> None:
    kind, subject = text(row, "dataType", "data_type").upper(), log.object(row.get("subject"))
    if kind in ("TEXT", "CORRECTION"):
        log.left_out.add(NOT_A_GRADE, log.row, name=text(row, "name"))
        return
    value: Any = graded(row.get("value"))
    if kind == "CATEGORICAL":
        value = first(row, "stringValue", "string_value", "value")
    elif kind == "BOOLEAN" and value in (0, 1):
        value = bool(value)
    subjects = {text(subject, "kind"): subject.get("id")}
    is_human = _ORIGINS.get(fold(text(row, "source")).upper())
    author = text(row, "authorUserName", "authorUserId", "author_user_id")
    log.score(
        first(row, *_TRACE_ID) or first(subject, *_TRACE_ID) or subjects.get("trace"),
        row.get("name"),
        value,
        by=author if is_human else "",
        is_human=is_human,
        step=text(row, "observationId", "observation_id")
        or short_text(subjects.get("observation")),
        comment=row.get("comment"),
        given_at=first(row, "updatedAt", "updated_at", "timestamp"),
    )
