"""Giving a derived judge what it needs of a study."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from workbench.analysis.fitting.learning import is_outdated, learn, obstacle_to_fit, open_to_fit
from workbench.domain.derived import JudgeInput, inputs_in
from workbench.domain.errors import WorkbenchError
from workbench.domain.fit import Fit
from workbench.domain.item import Item
from workbench.domain.judge import pick_judge
from workbench.domain.phrases import in_words
from workbench.domain.rubric import pick_criterion
from workbench.domain.verdict import Verdict
from workbench.judges.derived import DerivedJudge, InputVerdicts
from workbench.presentation.fitting.obstacles import why_no_input, why_unfitted
from workbench.store import items, runs, verdicts
from workbench.store.bulk import batches
from workbench.store.criteria import all_criteria, current_criteria
from workbench.workflows.access import StudyAccess, Transaction
from workbench.workflows.evidence import read_evidence, read_inputs

_ITEMS_A_READ = 500


@dataclass(frozen=True, slots=True)
class StoredEvidence:
    transaction: Transaction

    def sample(self, criterion: str) -> pd.DataFrame:
        session, study, _ = self.transaction
        picked = pick_criterion(current_criteria(session, study.id), criterion)
        return read_evidence(session, study, *picked).items.query("not held_out")

    def input_verdicts(self, judge: DerivedJudge) -> InputVerdicts:
        """On every item, since a few may not show what scale an input scores on."""
        session, study, _ = self.transaction
        known, current = verdicts.all_judges(session, study.id), current_criteria(session, study.id)
        said: dict[str, list[Verdict]] = {}
        for source, names in judge.needs(judge.criteria or []).items():
            judge_id = pick_judge(known, source).id
            every = verdicts.iter_verdicts(session, judge_id, all_criteria(session, study.id))
            said[source] = [v for key, v in every if key in current and v.criterion in names]
        return said

    def fit(self, criterion: str, inputs: Sequence[JudgeInput], kept: Fit | None) -> Fit:
        session, study, _ = self.transaction
        key, current = pick_criterion(current_criteria(session, study.id), criterion)
        evidence = read_evidence(session, study, key, current)
        judged = read_inputs(session, study, evidence, inputs)
        if kept and not is_outdated(kept, evidence, judged):
            return kept
        if obstacle := obstacle_to_fit(judged, evidence):
            raise WorkbenchError(why_unfitted(obstacle))
        return learn(judged, evidence).knowing(self._items(open_to_fit(evidence.items).index))

    def _items(self, row_ids: Iterable[int]) -> Iterator[Item]:
        session, study, _ = self.transaction
        for batch in batches(row_ids, _ITEMS_A_READ):
            yield from items.get_items(session, study.id, batch).values()


def items_with_inputs(transaction: Transaction, judge: DerivedJudge) -> set[str]:
    """The ids of the items on which every input has some verdict that the judge needs."""
    session, study, _ = transaction
    known, rubric = verdicts.all_judges(session, study.id), current_criteria(session, study.id)
    judged = []
    for source, names in judge.needs(judge.criteria or []).items():
        needed = {key: each.name for key, each in rubric.items() if each.name in names}
        slots = runs.stored_slots(session, pick_judge(known, source).id, needed)
        judged.append({item_id for item_id, *_ in slots})
    return set.intersection(*judged)


def fit_to_study(transaction: Transaction, judge: DerivedJudge) -> DerivedJudge:
    """Fix each input's version, and default to the criteria for which all have answered."""
    session, study, _ = transaction
    known, rubric = verdicts.all_judges(session, study.id), current_criteria(session, study.id)
    sources = {each.judge: pick_judge(known, each.judge) for each in inputs_in(judge.definition())}
    if fitted := [source.name for source in sources.values() if source.is_fitted]:
        raise WorkbenchError(why_no_input(fitted[0]))
    answered = {
        name: {rubric[key].name for key in runs.judged_criteria(session, source.id) & rubric.keys()}
        for name, source in sources.items()
    }
    shared = [
        criterion.name
        for criterion in rubric.values()
        if criterion.kind in judge.criterion_kinds
        and all(names <= answered[name] for name, names in judge.needs([criterion.name]).items())
    ]
    if not shared:
        raise WorkbenchError(
            f'No criterion that "{judge.name}" can answer has verdicts from {in_words(sources)} '
            "as it is worded now. Run them first."
        )
    pinned = judge.pinned({name: source.reference for name, source in sources.items()})
    return pinned.answering(judge.criteria or shared).prepared(StoredEvidence(transaction))


def scores_to_rescale(access: StudyAccess, source: str) -> tuple[float, float] | None:
    """The judge's lowest and highest score, if they are not between 0 and 1."""
    with access.read() as (session, study, _):
        judge = pick_judge(verdicts.all_judges(session, study.id), source)
        span = verdicts.score_span(session, judge.id)
    return span if span and (span[0] < 0 or span[1] > 1) else None
