"""What a span's attributes mean: OpenTelemetry's for generative AI, OpenInference's, and others."""

from typing import Any

from workbench.formats import limits
from workbench.formats.tables.table import Record
from workbench.formats.tools.traces import payloads
from workbench.formats.tools.traces.fields import first
from workbench.formats.tools.traces.model import Log, Step, StepKind, step_kind

_KIND = ("openinference.span.kind", "gen_ai.operation.name", "langfuse.observation.type")
_INPUT = (
    *("gen_ai.input.messages", "gen_ai.tool.call.arguments", "gen_ai.retrieval.query.text"),
    *("input.value", "langfuse.observation.input", "traceloop.entity.input"),
)
_OUTPUT = (
    *("gen_ai.output.messages", "gen_ai.tool.call.result", "gen_ai.retrieval.documents"),
    *("output.value", "langfuse.observation.output", "traceloop.entity.output"),
)
_MODEL = (
    *("gen_ai.response.model", "gen_ai.request.model"),
    *("llm.model_name", "langfuse.observation.model.name"),
)
# OpenInference wraps each entry of a list in an object named for what it is.
_WRAPPERS = {"message", "message_content", "tool_call", "document"}
_DETAILS = "gen_ai.client.inference.operation.details"


def kind_of(attributes: Record) -> StepKind:
    kind = first(attributes, *_KIND, "traceloop.span.kind")
    return StepKind.MODEL if kind is None and first(attributes, *_MODEL) else step_kind(kind)


def fill(log: Log, step: Step, attributes: Record, events: list[tuple[str, Record]]) -> None:
    """Give the step its input, output and model."""
    for name, more in events:
        attributes = more | attributes if name == _DETAILS else attributes
    step.input, step.output = (log.opened(first(attributes, *keys)) for keys in (_INPUT, _OUTPUT))
    step.model = first(attributes, *_MODEL)
    step.call_id = first(attributes, "gen_ai.tool.call.id")
    if step.kind is StepKind.RETRIEVAL:
        found = _listed(log, attributes, "retrieval.documents", "reranker.output_documents")
        step.output = found or step.output
    if step.kind is StepKind.MODEL:
        sent = _listed(log, attributes, "llm.input_messages", "gen_ai.prompt")
        replies = _listed(log, attributes, "llm.output_messages", "gen_ai.completion")
        older = [(name, _event_message(log, name, each)) for name, each in events]
        sent = sent or [m for name, m in older if m and name != "gen_ai.choice"]
        replies = replies or [m for name, m in older if m and name == "gen_ai.choice"]
        step.input, step.output = sent or step.input, replies or step.output
    if prompt := log.opened(first(attributes, "gen_ai.system_instructions")):
        step.input = [{"role": "system", "content": prompt}, *payloads.prompt_of(step.input)]


def _event_message(log: Log, name: str, given: Record) -> Record | None:
    """Older instrumentation logs each message as an event, such as `gen_ai.user.message`."""
    match name.split("."):
        case ["gen_ai", "choice"]:
            said = log.opened(first(given, "message", "content"))
            return {"role": "assistant"} | (said if isinstance(said, dict) else {"content": said})
        case ["gen_ai", role, "message"]:
            own = {key: log.opened(given.get(key)) for key in ("content", "tool_calls")}
            return {"role": role, **own}
    return None


def _listed(log: Log, attributes: Record, *names: str) -> list[Any]:
    """A list that is written whole, or as one attribute for each of its fields."""
    for name in names:
        whole = log.opened(first(attributes, name))
        prefix = f"{name}."
        parts = {k.removeprefix(prefix): v for k, v in attributes.items() if k.startswith(prefix)}
        if isinstance(found := _nested(log, whole or parts, 0), list):
            return found
    return []


def _nested(log: Log, value: Any, depth: int) -> Any:
    if depth > limits.MAX_NESTING:
        limits.refuse_nesting(log.place)
    if isinstance(value, list):
        return [_nested(log, each, depth + 1) for each in value]
    if not isinstance(value, dict) or not value:
        return value
    grouped: Record = {}
    for key, each in value.items():
        head, dot, rest = key.partition(".")
        if not dot:
            grouped[head] = dict(each) if isinstance(each, dict) else each
        elif isinstance(group := grouped.setdefault(head, {}), dict):
            group[rest] = each
        else:
            grouped[key] = each
    inner = {
        "content" if key == "contents" and "content" not in grouped else key: (
            log.opened(each) if key in ("arguments", "metadata") else _nested(log, each, depth + 1)
        )
        for key, each in grouped.items()
    }
    if all(key.isascii() and key.isdecimal() for key in inner):
        return [inner[key] for key in sorted(inner, key=lambda key: (len(key), key))]
    return next(iter(inner.values())) if len(inner) == 1 and inner.keys() <= _WRAPPERS else inner
