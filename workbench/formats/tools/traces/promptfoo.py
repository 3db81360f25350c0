"""promptfoo's results. Each assertion is a judge, and a rating in its viewer is a label."""

from collections import Counter
from collections.abc import Iterator

from workbench.domain.conversation import written
from workbench.domain.hashing import fingerprint
from workbench.domain.left_out import Reason
from workbench.formats.tables.table import Record
from workbench.formats.tools.traces import payloads
from workbench.formats.tools.traces.fields import first, text
from workbench.formats.tools.traces.model import Log

NO_OUTPUT = Reason("provider_failed", "result", "the provider failed, and gave no output")


def recognises(row: Record) -> bool:
    result = first(row, "results.results.0") or row
    return isinstance(result, dict) and {"provider", "prompt", "vars", "success"} <= result.keys()


def read(log: Log) -> None:
    results: list[tuple[int, Record]] = []
    for row in log.rows():
        listed = enumerate(log.objects(first(row, "results.results")), 1)
        results += listed if "results" in row else [(log.row, row)]
    has_prompts = len({text(result, "prompt.label") for _, result in results}) > 1
    alike = Counter[str]()
    for log.row, result in results:
        output = first(result, "response.output")
        if output is None and first(result, "response.error", "error"):
            log.left_out.add(NO_OUTPUT, log.row)
            continue
        prompt, variables = first(result, "prompt.raw"), log.object(result.get("vars"))
        system = text(result, "provider.label", "provider.id")
        made = fingerprint([system, prompt, output], 16)
        alike[made] += 1
        trace = log.trace(result.get("id") or f"{made}.{alike[made]}")
        trace.messages = payloads.conversation_in(log.opened(prompt)) or payloads.said_by(
            "user", prompt
        )
        trace.messages.append({"role": "assistant", "content": written(output)})
        if has_prompts:
            system += f", prompt {text(result, 'promptIdx') or fingerprint(result['prompt'], 6)}"
        trace.columns |= {"system": system, "group": fingerprint(variables)}
        trace.columns["context"] = first(variables, "context", "contexts")
        trace.metadata |= {f"vars.{name}": value for name, value in variables.items()}
        trace.metadata |= {"test": first(result, "testCase.description")}
        trace.metadata |= log.object(first(result, "testCase.metadata"))
        for judge, grade in _grades(log, result):
            _score(log, trace.id, judge, grade)


def _grades(log: Log, result: Record) -> Iterator[tuple[str, Record]]:
    """The row's own success blends every assertion with any rating, so it is nobody's verdict."""
    kinds = Counter[str]()
    listed = log.objects(first(result, "gradingResult.componentResults"))
    members: list[tuple[object, ...]] = []
    for grade in listed:
        # The members of a set are listed inside it, and again after it.
        if _outcome(grade) in members:
            members.remove(_outcome(grade))
            continue
        inner = log.objects(grade.get("componentResults"))
        members = [_outcome(each) for each in inner]
        for each in inner or [grade]:
            kind = text(each, "assertion.type") or "assertion"
            kinds[key := kind + text(each, "assertion.metric")] += 1
            yield (kind if kinds[key] == 1 else f"{kind} {kinds[key]}"), each


def _outcome(grade: Record) -> tuple[object, ...]:
    return grade.get("pass"), grade.get("score"), grade.get("reason")


def _score(log: Log, trace: str, judge: str, grade: Record) -> None:
    metric, is_human = text(grade, "assertion.metric"), text(grade, "assertion.type") == "human"
    has_failed = first(grade, "metadata.graderError")
    log.score(
        trace,
        metric or ("human" if is_human else judge),
        grade.get("score"),
        by="promptfoo" if is_human else judge,
        is_human=is_human,
        passed=grade["pass"] if isinstance(grade.get("pass"), bool) else None,
        comment=grade.get("comment" if is_human else "reason"),
        error=(grade.get("reason") or "The grader failed.") if has_failed else None,
        saw_verdict=is_human,
        is_unnamed=not metric,
    )
