"""MLflow: `Trace.to_json()`, and the table that `search_traces()` gives."""

from workbench.domain.conversation import written
from workbench.domain.left_out import Reason
from workbench.formats.tables.table import Record
from workbench.formats.tools.traces.fields import first, text
from workbench.formats.tools.traces.model import Log, Step, Trace, step_kind
from workbench.formats.tools.traces.opentelemetry import span_id

WITHDRAWN = Reason("label_overridden", "label", "it was overridden in MLflow")
_REFERENCES = ("expected_response", "expected_answer", "expected_output", "expected_facts")


def recognises(row: Record) -> bool:
    is_trace = "info" in row and isinstance(first(row, "data.spans"), list)
    return is_trace or {"trace", "spans", "request", "response"} <= row.keys()


def read(log: Log) -> None:
    for row in log.rows():
        whole = log.object(row.get("trace")) or row
        info = log.object(whole.get("info")) or row
        trace = log.trace(first(info, "trace_id", "request_id"))
        spans = log.objects(first(whole, "data.spans", "spans"))
        trace.steps += [_step(log, span) for span in spans]
        if not spans:
            trace.input = log.opened(first(info, "request", "trace_metadata.mlflow.traceInputs"))
            trace.output = log.opened(first(info, "response", "trace_metadata.mlflow.traceOutputs"))
        tags = log.object(info.get("tags")) | log.object(info.get("trace_metadata"))
        trace.metadata |= {
            "trace_name": tags.get("mlflow.traceName"),
            "session": tags.get("mlflow.trace.session"),
            "logged_at": info.get("request_time"),
            "state": info.get("state"),
        } | {key: value for key, value in tags.items() if not key.startswith("mlflow.")}
        for assessment in log.objects(info.get("assessments")):
            _assessment(log, trace, assessment)


def _step(log: Log, span: Record) -> Step:
    attributes = {key: log.opened(v) for key, v in log.object(span.get("attributes")).items()}
    has_failed = text(span, "status.code", "status_code").endswith("ERROR")
    return Step(
        span_id(first(span, "span_id", "context.span_id")),
        span_id(first(span, "parent_span_id", "parent_id")),
        step_kind(attributes.get("mlflow.spanType")),
        text(span, "name"),
        log.start(first(span, "start_time_unix_nano", "start_time")),
        attributes.get("mlflow.spanInputs"),
        attributes.get("mlflow.spanOutputs"),
        model=first(attributes, "mlflow.llm.model", "model"),
        error=(first(span, "status.message", "status_message") or "Failed") if has_failed else None,
    )


def _assessment(log: Log, trace: Trace, given: Record) -> None:
    name, source = text(given, "assessment_name", "name"), text(given, "source.source_id")
    is_human, is_valid = (
        text(given, "source.source_type") == "HUMAN",
        given.get("valid") is not False,
    )
    if given.get("expectation") is not None:
        expected = first(given, "expectation.value", "expectation.serialized_value.value")
        if is_valid and name in _REFERENCES:
            trace.columns["reference"] = written(expected)
        elif is_valid:
            trace.metadata[name] = expected
    elif is_human and not is_valid:
        log.left_out.add(WITHDRAWN, log.row)
    else:
        # A judge's verdict that a person overrode is still what that judge said.
        log.score(
            trace.id,
            name,
            first(given, "feedback.value"),
            by="" if source == "default" else source,
            is_human=is_human,
            step=span_id(given.get("span_id")),
            comment=given.get("rationale"),
            error=first(given, "feedback.error.error_message", "feedback.error.error_code"),
            given_at=given.get("last_update_time"),
            saw_verdict=bool(given.get("overrides")),
        )
