"""Verdicts that are not a study's own: asked for afresh, or read from a file. Needs no database."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from workbench.domain.errors import WorkbenchError
from workbench.domain.item import Item
from workbench.domain.judge import JudgeVersion, pick_judge, split_reference
from workbench.domain.phrases import counted
from workbench.domain.regression_set import JudgeRun
from workbench.domain.rubric import Criterion
from workbench.domain.run import RunState
from workbench.domain.verdict import Verdict
from workbench.formats.reading import Source, read_verdicts
from workbench.formats.records.mapping import Choices
from workbench.formats.records.verdicts import RecordedVerdict
from workbench.judges.base import Judge
from workbench.judges.blend import BlendJudge
from workbench.judges.kinds import parse_judge
from workbench.judges.runner import plan_cases, run_cases

Definitions = Mapping[str, dict[str, Any] | None]
OnProgress = Callable[[int, int], object]


@dataclass(frozen=True)
class Asking:
    """What to ask a judge about. Nothing stored is reused."""

    items: Sequence[Item]
    rubric: Sequence[Criterion]
    shown_metadata: Sequence[str] = ()
    repeats: int = 1
    known: Definitions = field(default_factory=dict)
    """The judges that a blend may name, by `NAME@VERSION`, oldest first."""

    def version_of(self, judge: Judge) -> str:
        return self._pinned(judge).version(self.rubric, self.shown_metadata)

    def ask(self, judge: Judge, on_progress: OnProgress) -> JudgeRun:
        """Raises unless every call got a reply. Progress is the verdicts so far, and in all."""
        judge = self._pinned(judge)
        judge.check_ready()
        ready = judge
        if isinstance(judge, BlendJudge):
            parts = {name: self.ask(self._source(name), on_progress) for name in judge.sources}
            ready = judge.reading({name: part.verdicts for name, part in parts.items()})
        verdicts = self._run(ready, on_progress)
        version = self.version_of(judge)
        return JudgeRun(judge.name, version, judge.definition(), list(self.rubric), verdicts)

    def _run(self, judge: Judge, on_progress: OnProgress) -> list[Verdict]:
        options: dict[str, Any] = {"shown_metadata": self.shown_metadata, "repeats": self.repeats}
        cases = list(plan_cases(judge, self.items, self.rubric, **options))
        total = sum(len(case.items) * len(case.criteria) for case in cases)
        if not total:
            raise WorkbenchError(f'No item fits the criteria that "{judge.name}" answers.')
        verdicts: list[Verdict] = []

        def collect(arrived: list[Verdict], _progress: object) -> None:
            verdicts.extend(arrived)
            on_progress(len(verdicts), total)

        outcome = run_cases(judge, cases, collect)
        if outcome.state is not RunState.FINISHED:
            raise WorkbenchError(f'"{judge.name}" could not finish. {outcome.message}')
        if unanswered := [verdict for verdict in verdicts if verdict.is_unanswered]:
            raise WorkbenchError(
                f'"{judge.name}" could not be reached for {counted(len(unanswered), "verdict")}. '
                + unanswered[0].rationale
            )
        return verdicts

    def _pinned(self, judge: Judge) -> Judge:
        if not isinstance(judge, BlendJudge):
            return judge
        known = [JudgeVersion(0, *split_reference(name), None) for name in self.known]
        return judge.pinned({name: pick_judge(known, name).reference for name in judge.sources})

    def _source(self, reference: str) -> Judge:
        if (definition := self.known[reference]) is None:
            raise WorkbenchError(
                f"The blend uses {reference}, which was recorded elsewhere and cannot be run."
            )
        return parse_judge(definition)


def runs_in_file(
    source: Source,
    name: str,
    rubric: Sequence[Criterion],
    items: Sequence[Item],
    unnamed: str,
    columns: Mapping[str, str] | None = None,
) -> list[JudgeRun]:
    """Each judge version's verdicts on these items. A file that names no judge is `unnamed`'s."""
    wanted = {item.id for item in items}
    choices = Choices(columns or {}, defaults={"judge": unnamed})
    entries = read_verdicts(source, name, rubric, choices=choices)
    runs = by_judge((entry for entry in entries if entry.verdict.item_id in wanted), rubric)
    if not runs:
        example = "".join(f' One of them has the id "{item.id}".' for item in items[:1])
        raise WorkbenchError(
            f"{name} has no verdict on any of these items. Check its item ids.{example}"
        )
    return runs


def by_judge(entries: Iterable[RecordedVerdict], rubric: Sequence[Criterion]) -> list[JudgeRun]:
    found: dict[tuple[str, str], list[Verdict]] = {}
    for entry in entries:
        found.setdefault((entry.judge, entry.judge_version), []).append(entry.verdict)
    return [JudgeRun(*judge, None, list(rubric), verdicts) for judge, verdicts in found.items()]


def pick_run(runs: Sequence[JudgeRun], reference: str, file_name: str) -> JudgeRun:
    for run in reversed(runs):
        if reference in (run.name, run.reference):
            return run
    known = ", ".join(run.reference for run in runs)
    raise WorkbenchError(f'{file_name} has no verdicts by "{reference}". Name one of: {known}.')
