"""Verdicts that are not a study's own: asked for afresh, or read from a file. Needs no database."""

import threading
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace

from workbench.domain.derived import inputs_in
from workbench.domain.errors import WorkbenchError
from workbench.domain.item import Item
from workbench.domain.judge import DEFAULT_VERSION, JudgeVersion, default_versions, pick_judge
from workbench.domain.phrases import counted
from workbench.domain.regression_set import JudgeRun
from workbench.domain.rubric import Criterion
from workbench.domain.run import RunState
from workbench.domain.verdict import Slot, Verdict
from workbench.formats.reading import Source, read_verdicts
from workbench.formats.records.mapping import Choices
from workbench.formats.records.verdicts import RecordedVerdict
from workbench.judges.base import Judge
from workbench.judges.case import Case
from workbench.judges.derived import DerivedJudge
from workbench.judges.kinds import parse_judge
from workbench.judges.runner import RunStatus, run_cases
from workbench.workflows.judging.withholding import ErrorScreen

OnProgress = Callable[[int, int], object]


class Keeper:
    """Holds verdicts from one attempt at some work to the next. This one has nowhere to."""

    has_finished_before = False

    def __init__(self) -> None:
        self.cancel = threading.Event()
        self.cost: float | None = 0.0
        """What the work has paid, in US dollars. None once a price was unknown."""

    def kept(self, judge: str) -> list[Verdict]:
        """All that a judge version has said, oldest first."""
        return []

    def keep(self, judge: str, verdicts: list[Verdict]) -> None:
        return


@dataclass(frozen=True)
class FreshJudging:
    """Items to ask judges about. None of a study's own verdicts is reused."""

    items: Iterable[Item]
    """Read twice for each judge, and never held."""
    rubric: Sequence[Criterion]
    shown_metadata: Sequence[str]
    known: Sequence[JudgeVersion]
    """The judges that a derived one may name, oldest first."""
    on_progress: OnProgress
    """Receives the verdicts so far, and in all."""
    repeats: int = 1
    keeper: Keeper = field(default_factory=Keeper)
    needs_every_reply: bool = True
    """Otherwise a call that keeps failing gives an error verdict, unless all of them do."""
    is_remainder: bool = False
    """The items are those that other judges left open. They may be one, so all calls may fail."""
    recorded: Mapping[str, list[Verdict]] = field(default_factory=dict)
    """By `NAME@VERSION`, verdicts from a file, which stand in for asking that input."""
    held_out: Set[str] = frozenset()
    """The ids of the items that no error may quote."""

    def pinned(self, judge: Judge) -> Judge:
        if not isinstance(judge, DerivedJudge):
            return judge
        if stored := default_versions(self.known).get(judge.name):
            judge = judge.recalling(stored.definition or {})
        names = [each.judge for each in inputs_in(judge.definition())]
        return judge.pinned({name: pick_judge(self.known, name).reference for name in names})

    def ask(self, judge: Judge, needed: Collection[str] | None = None) -> list[Verdict]:
        """On the `needed` criteria, or all of its own."""
        judge.check_ready()
        criteria = judge.answerable(self.rubric)
        if needed is not None and not judge.answers_jointly:
            criteria = [criterion for criterion in criteria if criterion.name in needed]
        if isinstance(judge, DerivedJudge):
            names = [criterion.name for criterion in criteria]
            judge.check_learnt(names)
            needs = judge.needs(names)
            judge = judge.reading({name: self.ask_input(name, needs[name]) for name in needs})
        return self.run(judge, criteria)

    def ask_input(self, reference: str, needed: Collection[str]) -> list[Verdict]:
        if reference in self.recorded:
            return self.recorded[reference]
        definition = pick_judge(self.known, reference).definition
        if definition is None:
            raise WorkbenchError(
                f"This judge is worked out from {reference}, which cannot be run from here. "
                "Give its verdicts in a file that names it in a judge column."
            )
        return self.ask(parse_judge(definition), needed)

    def run(self, judge: Judge, criteria: Sequence[Criterion]) -> list[Verdict]:
        """A judge that is ready to answer: a derived one must have read its inputs."""
        plan = self.items, criteria, self.shown_metadata, self.repeats
        total = sum(len(case.items) * len(case.criteria) for case in judge.plan(*plan))
        if not total:
            raise WorkbenchError(f'No item fits the criteria that "{judge.name}" answers.')
        reference = f"{judge.name}@{judge.version(self.rubric, self.shown_metadata)}"
        kept = self.keeper.kept(reference)
        said = self._settled(kept, criteria)
        saved = set(said)
        answered = sum(not verdict.is_unanswered for verdict in said.values())
        paid_before = self.keeper.cost

        def collect(arrived: list[Verdict], progress: RunStatus) -> None:
            nonlocal answered
            paid = progress.usage.cost
            self.keeper.cost = None if paid is None or paid_before is None else paid_before + paid
            new = [verdict for verdict in arrived if verdict.slot not in saved]
            # A derived judge costs nothing, and must follow its inputs.
            if new and not isinstance(judge, DerivedJudge):
                self.keeper.keep(reference, new)
            said.update((verdict.slot, verdict) for verdict in new)
            answered += sum(not verdict.is_unanswered for verdict in new)
            self.on_progress(answered, total)

        cases = _resumed(judge.plan(*plan, saved), kept)
        outcome = run_cases(judge, cases, collect, cancel=self.keeper.cancel)
        errors = ErrorScreen(self.held_out)
        errors.note(said.values())
        if outcome.state is not RunState.FINISHED:
            why = errors.screened(outcome.message) or "It was cancelled."
            raise WorkbenchError(f'"{judge.name}" could not finish. {why}')
        if self.recorded and isinstance(judge, DerivedJudge):
            # What the file lacks is missing here too, and no failed call.
            return [verdict for verdict in said.values() if not verdict.is_unanswered]
        unanswered = [verdict for verdict in said.values() if verdict.is_unanswered]
        if unanswered and (self.needs_every_reply or not (answered or self.is_remainder)):
            shown = min(unanswered, key=lambda verdict: verdict.item_id in self.held_out)
            raise WorkbenchError(
                f'"{judge.name}" could not be reached for {counted(len(unanswered), "verdict")}. '
                + errors.screened(shown.rationale)
            )
        return list(said.values())

    def _settled(self, kept: list[Verdict], criteria: Sequence[Criterion]) -> dict[Slot, Verdict]:
        """What is not asked again. Failures that were retried for ever would stop each attempt."""
        names = {criterion.name for criterion in criteria}
        failures = Counter(verdict.slot for verdict in kept if verdict.is_unanswered)
        may_give_up = not self.needs_every_reply and failures.total() < len(kept)
        tries = 1 if self.keeper.has_finished_before else 2
        return {
            verdict.slot: verdict
            for verdict in kept
            if verdict.criterion in names
            and (not verdict.is_unanswered or (may_give_up and failures[verdict.slot] >= tries))
        }


def _resumed(cases: Iterable[Case], kept: list[Verdict]) -> Iterator[Case]:
    """A verdict of several calls that was cut short goes on from those that it had paid for."""
    paid_for = {v.slot: v.details.get("paid_for", ()) for v in kept if v.is_unanswered}
    for case in cases:
        case.paid_for.extend(paid_for.get(next(case.slots()), ()))
        yield case


def runs_in_file(
    source: Source,
    name: str,
    rubric: Sequence[Criterion],
    items: Sequence[Item],
    unnamed: str,
    choices: Choices | None = None,
) -> list[JudgeRun]:
    """Each judge version's verdicts on these items. A file that names no judge is `unnamed`'s."""
    wanted = {item.id for item in items}
    choices = replace(choices or Choices(), defaults={"judge": unnamed})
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


def runs_by(runs: Sequence[JudgeRun], judges: Iterable[JudgeVersion]) -> dict[str, JudgeRun]:
    """By `NAME@VERSION`, the run in a file that is closest to each judge, where it has one."""
    found = {}
    for judge in judges:
        if own := {run.version: run for run in runs if run.name == judge.name}:
            closest = own.get(judge.version) or own.get(DEFAULT_VERSION)
            found[judge.reference] = closest or next(iter(own.values()))
    return found


def pick_run(runs: Sequence[JudgeRun], reference: str, file_name: str) -> JudgeRun:
    for run in reversed(runs):
        if reference in (run.name, run.reference):
            return run
    known = ", ".join(run.reference for run in runs)
    raise WorkbenchError(f'{file_name} has no verdicts by "{reference}". Name one of: {known}.')
