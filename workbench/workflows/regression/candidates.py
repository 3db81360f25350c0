"""The verdicts to check against a regression set. None of this needs a database."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from workbench.analysis.regression.check import Check
from workbench.domain.derived import inputs_in
from workbench.domain.errors import WorkbenchError
from workbench.domain.judge import DEFAULT_VERSION, JudgeVersion, split_reference
from workbench.domain.regression_set import JudgeRun, RegressionSet, Tolerances
from workbench.domain.rubric import Criterion
from workbench.formats.paths import read_file
from workbench.formats.reading import Source, named_source
from workbench.formats.records.mapping import Choices
from workbench.formats.regression_file import read_set
from workbench.formats.rubric_file import read_rubric
from workbench.judges.base import Judge
from workbench.judges.derived import DerivedJudge
from workbench.judges.kinds import KINDS, parse_judge
from workbench.judges.kinds.rules.rule import Rule
from workbench.workflows.fresh_verdicts import (
    FreshJudging,
    OnProgress,
    pick_run,
    runs_by,
    runs_in_file,
)
from workbench.workflows.judging.files import load_judge_file
from workbench.workflows.regression.check import check


def check_file(
    file: Path,
    tolerances: Tolerances,
    *,
    judge_file: Path | None,
    verdicts: Path | pd.DataFrame | None,
    judge: str | None,
    rubric_file: Path | None,
    on_progress: OnProgress,
    columns: Mapping[str, str] | None = None,
) -> Check:
    """With what is named on the command line or in a program, where a judge file is trusted."""
    frozen = read_set(file, file.name)
    rubric = read_rubric(read_file(rubric_file), rubric_file.name) if rubric_file else None
    rubric = rubric or frozen.baseline.rubric
    if columns and verdicts is None:
        raise WorkbenchError("--map names the columns of a file of verdicts. Add --verdicts.")
    asked = load_judge_file(judge_file) if judge_file and judge is None else None
    if isinstance(asked, DerivedJudge):
        asked = asked.recalling(frozen.baseline.definition or {})
    if asked and (verdicts is None or isinstance(asked, DerivedJudge)):
        fresh = replace(fresh_judging(frozen, rubric, _inputs(frozen)), on_progress=on_progress)
        asked = _on_frozen_criteria(frozen, fresh.pinned(asked))
        if verdicts is None:
            candidate = ask_judge(fresh, asked)
        else:
            runs = _runs(frozen, *named_source(verdicts, "verdicts"), asked.name, rubric, columns)
            candidate = _derive(fresh, asked, runs)
    elif judge_file is None and verdicts is not None:
        candidate = read_judge(frozen, *named_source(verdicts, "verdicts"), judge, rubric, columns)
    else:
        raise WorkbenchError(
            "Give either a judge file, or verdicts. A judge's name only picks among verdicts."
        )
    return check(frozen, candidate, tolerances)


def fresh_judging(
    frozen: RegressionSet, rubric: Sequence[Criterion], known: Sequence[JudgeVersion]
) -> FreshJudging:
    """The set's items, to be asked about on `rubric` as often as the baseline was."""
    # Criteria that no longer fit the labels are refused before any call is paid for.
    frozen.baseline.require_same_answers(rubric)
    shown, repeats = frozen.shown_metadata, len(frozen.baseline.repeats)
    return FreshJudging(
        frozen.items,
        rubric,
        shown,
        known,
        lambda _done, _total: None,
        repeats,
        held_out=frozen.held_out,
    )


def ask_judge(fresh: FreshJudging, judge: Judge) -> JudgeRun:
    judge = fresh.pinned(judge)
    version = judge.version(fresh.rubric, fresh.shown_metadata)
    return JudgeRun(judge.name, version, judge.definition(), list(fresh.rubric), fresh.ask(judge))


def read_judge(
    frozen: RegressionSet,
    source: Source,
    name: str,
    judge: str | None,
    rubric: Sequence[Criterion] | None,
    columns: Mapping[str, str] | None = None,
) -> JudgeRun:
    """The verdicts of `judge` in a file: by default its only judge, or else the baseline's.

    A derived baseline is worked out from its inputs' verdicts, where the file has those instead.
    """
    baseline = frozen.baseline
    wanted = judge or baseline.name
    rubric = baseline.rubric if rubric is None else rubric
    runs = _runs(frozen, source, name, split_reference(wanted)[0], rubric, columns)
    is_lacking = wanted in (baseline.name, baseline.reference) and all(
        run.name != baseline.name for run in runs
    )
    if is_lacking and baseline.definition and runs_by(runs, _inputs(frozen)):
        # A file of verdicts never makes a check call a model.
        free = [
            each if _is_free(each) else replace(each, definition=None) for each in _inputs(frozen)
        ]
        return _derive(fresh_judging(frozen, rubric, free), parse_judge(baseline.definition), runs)
    return runs[0] if judge is None and len(runs) == 1 else pick_run(runs, wanted, name)


def _runs(
    frozen: RegressionSet,
    source: Source,
    name: str,
    unnamed: str,
    rubric: Sequence[Criterion],
    columns: Mapping[str, str] | None,
) -> list[JudgeRun]:
    # A study numbers a criterion's wordings, but a set holds one and gives it no number.
    columns = {"criterion_version": "", **(columns or {})}
    return runs_in_file(source, name, rubric, frozen.items.outlines, unnamed, Choices(columns))


def _derive(fresh: FreshJudging, judge: Judge, runs: Sequence[JudgeRun]) -> JudgeRun:
    """From the inputs in the file. One that states a new version gives the judge a new one too."""
    found = runs_by(runs, fresh.known)
    now = {
        old: old if run.version == DEFAULT_VERSION else run.reference for old, run in found.items()
    }
    recorded = {name: run.verdicts for old, run in found.items() for name in (old, now[old])}
    newer = [JudgeVersion(0, *split_reference(name), None) for name in now.values()]
    if isinstance(judge, DerivedJudge):
        judge = judge.pinned({old: now.get(old, old) for old, _ in inputs_in(judge.definition())})
    return ask_judge(replace(fresh, known=[*fresh.known, *newer], recorded=recorded), judge)


def _inputs(frozen: RegressionSet) -> list[JudgeVersion]:
    sources = frozen.baseline.sources.items()
    return [JudgeVersion(0, *split_reference(name), settings) for name, settings in sources]


def _is_free(judge: JudgeVersion) -> bool:
    return issubclass(KINDS.get(str(judge.kind), Judge), Rule | DerivedJudge)


def _on_frozen_criteria(frozen: RegressionSet, judge: Judge) -> Judge:
    """A version can cover other criteria than its file names, as when it took some over."""
    baseline = frozen.baseline
    answered = {verdict.criterion for verdict in baseline.verdicts}
    texts = {each.name: each.fingerprint for each in baseline.rubric if each.name in answered}
    is_baseline = judge.version_for(texts, frozen.shown_metadata) == baseline.version
    differs = is_baseline and texts.keys() != {c.name for c in judge.answerable(baseline.rubric)}
    return judge.answering(texts) if differs else judge
