"""DeepEval's test runs. Each metric is a judge."""

from collections import Counter
from collections.abc import Iterator

from workbench.domain.hashing import fingerprint
from workbench.domain.left_out import Reason
from workbench.formats.tables.table import Record
from workbench.formats.tools.traces.fields import first, text
from workbench.formats.tools.traces.model import Log

COMPONENTS = Reason("component_trace", "trace", "only the test case that holds it is read")
_CASES = ("testCases", "conversationalTestCases")


def recognises(row: Record) -> bool:
    run = row.get("testRunData", row)
    return isinstance(run, dict) and any(isinstance(run.get(key), list) for key in _CASES)


def read(log: Log) -> None:
    runs = [log.object(row.get("testRunData")) or row for row in log.rows()]
    cases = [(run, case) for run in runs for key in _CASES for case in log.objects(run.get(key))]
    metrics = [m for _, case in cases for m in log.objects(case.get("metricsData"))]
    is_only = len({text(metric, "name") for metric in metrics}) == 1
    alike = Counter[str]()
    for log.row, (run, case) in enumerate(cases, 1):
        turns = log.objects(case.get("turns")) or [
            {"role": "user", "content": case.get("input")},
            {
                "role": "assistant",
                "content": case.get("actualOutput"),
                "toolsCalled": case.get("toolsCalled"),
            },
        ]
        messages = [message for turn in turns for message in _messages(log, turn)]
        # Every run calls its cases test_case_0, test_case_1 and so on.
        made = (
            f"{text(case, 'name')[:100]}.{fingerprint([messages, case.get('retrievalContext')], 8)}"
        )
        alike[made] += 1
        trace = log.trace(made + f".{alike[made]}" * (alike[made] > 1))
        trace.messages = messages
        trace.columns |= {
            "context": case.get("retrievalContext") or case.get("context") or None,
            "reference": first(case, "expectedOutput", "expectedOutcome"),
            "system": first(run, "hyperparameters.model"),
        }
        kept = ("tags", "comments", "scenario", "expectedTools")
        trace.metadata |= {key: case.get(key) for key in kept}
        trace.metadata["ideal_context"] = case.get("retrievalContext") and case.get("context")
        trace.metadata |= log.object(first(case, "metadata", "additionalMetadata"))
        log.left_out.add(COMPONENTS, log.row, count=bool(case.get("trace")))
        for metric in log.objects(case.get("metricsData")):
            log.score(
                trace.id,
                metric.get("name"),
                metric.get("score"),
                passed=metric["success"] if isinstance(metric.get("success"), bool) else None,
                comment=metric.get("reason"),
                error=metric.get("error"),
                model=metric.get("evaluationModel"),
                is_unnamed=is_only,
            )
    _turn_upright(log, metrics)


def _messages(log: Log, turn: Record) -> Iterator[Record]:
    """What was looked up and called for a turn, and then the turn."""
    if turn.get("retrievalContext"):
        yield {"role": "retriever", "content": turn["retrievalContext"]}
    for call in log.objects(turn.get("toolsCalled")):
        made = {"name": call.get("name"), "arguments": call.get("inputParameters")}
        yield {"role": "assistant", "thinking": call.get("reasoning"), "tool_calls": [made]}
        if call.get("output") is not None:
            yield {"role": "tool", "name": call.get("name"), "content": call["output"]}
    yield {"role": text(turn, "role") or "user", "content": turn.get("content")}


def _turn_upright(log: Log, metrics: list[Record]) -> None:
    """Some metrics, such as toxicity, pass below their threshold. Here higher is always better."""
    falling = set()
    for metric in metrics:
        match metric:
            case {"score": int() | float() as score, "threshold": int() | float() as threshold}:
                if (
                    score != threshold
                    and metric.get("success") is (score < threshold)
                    and not metric.get("error")
                ):
                    falling.add(text(metric, "name"))
    for each in log.scores:
        if each.name in falling and type(each.value) in (int, float):
            each.value = round(1 - each.value, 12)
