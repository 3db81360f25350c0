"""OpenTelemetry spans: OTLP JSON, the console exporter's, and the tables that Phoenix exports."""

import base64
import re
from collections.abc import Iterator
from typing import Any

from workbench.formats.records.cells import short_text
from workbench.formats.tables.table import Record
from workbench.formats.tools.traces import conventions
from workbench.formats.tools.traces.fields import first, graded, text
from workbench.formats.tools.traces.model import Log, Step

_TRACE_ID = ("traceId", "context.trace_id", "trace_id")
_SPAN_ID = ("spanId", "context.span_id", "span_id")
_BATCHES = ("resourceSpans", "resource_spans", "batches")
_BASE64_ID = re.compile(r"[A-Za-z0-9+/]{11}=|[A-Za-z0-9+/]{22}==")
_ORIGINS = {"HUMAN": True, "LLM": False, "CODE": False}


def recognises(row: Record) -> bool:
    is_batch = isinstance(first(row, *(f"{key}.0" for key in _BATCHES[:2])), dict)
    return is_batch or bool(first(row, "batches.0.scopeSpans")) or _is_span(row) or _is_note(row)


def _is_span(row: Record) -> bool:
    has_attributes = any(key.partition(".")[0] == "attributes" for key in row)
    return bool(has_attributes and first(row, *_TRACE_ID) and first(row, *_SPAN_ID))


def _is_note(row: Record) -> bool:
    """One of Phoenix's annotations, alone or joined to its span."""
    return text(row, "annotator_kind") in _ORIGINS and bool(first(row, *_TRACE_ID, *_SPAN_ID))


def span_id(value: Any) -> str:
    """As hexadecimal digits, which is how tools show the id that Protobuf writes in Base64."""
    given = short_text(value)
    return (
        base64.b64decode(given).hex() if _BASE64_ID.fullmatch(given) else given.removeprefix("0x")
    )


def read(log: Log) -> None:
    for row in log.rows():
        if _is_note(row):
            _annotation(log, row)
            if not _is_span(row):
                continue
        for span in _spans(log, row):
            _span(log, span)


def _spans(log: Log, row: Record) -> Iterator[Record]:
    if not any(key in row for key in _BATCHES):
        yield row
    for batch in log.objects(first(row, *_BATCHES)):
        for scope in log.objects(first(batch, "scopeSpans", "scope_spans")):
            yield from log.objects(scope.get("spans"))


def _attributes(log: Log, holder: Record) -> Record:
    given = log.opened(holder.get("attributes"))
    found = _pairs(given) if isinstance(given, list) else log.object(given)
    prefix = "attributes."
    columns = {k.removeprefix(prefix): v for k, v in holder.items() if k.startswith(prefix)}
    return found | columns


def _pairs(entries: Any) -> Record:
    listed = entries if isinstance(entries, list) else []
    return {str(e.get("key")): _value(e.get("value")) for e in listed if isinstance(e, dict)}


def _value(typed: Any) -> Any:
    match typed:
        case {"arrayValue": {"values": list(values)}} | {"array_value": {"values": list(values)}}:
            return [_value(each) for each in values]
        case {"kvlistValue": {"values": values}} | {"kvlist_value": {"values": values}}:
            return _pairs(values)
        case {"intValue": number} | {"int_value": number}:
            return graded(number)
    return next(iter(typed.values()), None) if isinstance(typed, dict) else typed


def _span(log: Log, span: Record) -> None:
    trace, attributes = log.trace(span_id(first(span, *_TRACE_ID))), _attributes(log, span)
    attributes.setdefault("openinference.span.kind", span.get("span_kind"))
    events = [(text(e, "name"), _attributes(log, e)) for e in log.objects(span.get("events"))]
    status = text(span, "status.code", "status.status_code", "status_code")
    error = first(span, "status.message", "status.description", "status_message") or "Failed"
    step = Step(
        span_id(first(span, *_SPAN_ID)),
        span_id(first(span, "parentSpanId", "parent_span_id", "parent_id")),
        conventions.kind_of(attributes),
        text(attributes, "gen_ai.tool.name", "tool.name") or text(span, "name"),
        log.start(first(span, "startTimeUnixNano", "start_time_unix_nano", "start_time")),
        error=error if status == "2" or status.endswith("ERROR") else None,
    )
    conventions.fill(log, step, attributes, events)
    trace.steps.append(step)
    if session := first(attributes, "session.id", "gen_ai.conversation.id"):
        trace.metadata["session"] = session
    if not step.parent:
        trace.metadata |= {"trace_name": step.name} | log.object(first(attributes, "metadata"))
    for _, given in [("", attributes), *events]:
        if name := first(given, "gen_ai.evaluation.name"):
            value = first(given, "gen_ai.evaluation.score.value", "gen_ai.evaluation.score.label")
            comment = first(given, "gen_ai.evaluation.explanation")
            error = first(given, "error.type")
            log.score(trace.id, name, graded(value), step=step.id, comment=comment, error=error)


def _annotation(log: Log, row: Record) -> None:
    row = row | {"result": log.object(row.get("result"))}
    is_human = _ORIGINS[text(row, "annotator_kind")]
    log.score(
        span_id(first(row, *_TRACE_ID)),
        first(row, "annotation_name", "name"),
        graded(first(row, "result.label", "label", "result.score", "score")),
        by=text(row, "user_id", "identifier") if is_human else "",
        is_human=is_human,
        step=span_id(first(row, *_SPAN_ID)),
        comment=first(row, "result.explanation", "explanation"),
        given_at=row.get("updated_at"),
    )
