"""Giving a blend the stored verdicts that it is made of."""

from collections.abc import Collection, Mapping
from itertools import chain, product

from workbench.domain.errors import WorkbenchError
from workbench.domain.judge import pick_judge
from workbench.domain.phrases import in_words
from workbench.domain.rubric import Criterion
from workbench.domain.verdict import Verdict
from workbench.judges.blend import BlendJudge
from workbench.store import runs, verdicts
from workbench.workflows.access import StudyAccess, Transaction


def pin_sources(
    transaction: Transaction, blend: BlendJudge, rubric: Mapping[int, Criterion]
) -> BlendJudge:
    """Fix each source's version, and default to the criteria that they have all answered."""
    session, study, _ = transaction
    known = verdicts.all_judges(session, study.id)
    sources = {name: pick_judge(known, name) for name in blend.sources}
    answered = [runs.judged_criteria(session, source.id) for source in sources.values()]
    shared = [
        criterion.name
        for key, criterion in rubric.items()
        if criterion.kind in blend.criterion_kinds and all(key in keys for keys in answered)
    ]
    if not shared:
        raise WorkbenchError(
            f"No criterion for single outputs has verdicts from {in_words(sources)} as it is "
            "worded now. Run them first."
        )
    pinned = blend.pinned({name: source.reference for name, source in sources.items()})
    return pinned.model_copy(update={"criteria": blend.criteria or shared})


def scores_to_rescale(access: StudyAccess, source: str) -> tuple[float, float] | None:
    """The judge's lowest and highest score, if a blend must be told its range."""
    with access.read() as (session, study, _):
        judge = pick_judge(verdicts.all_judges(session, study.id), source)
        span = verdicts.score_span(session, judge.id)
    return span if span and (span[0] < 0 or span[1] > 1) else None


def with_stored_verdicts(
    access: StudyAccess, blend: BlendJudge, criterion_ids: Collection[int], row_ids: Collection[int]
) -> BlendJudge:
    with access.read() as (session, study, _):
        known = verdicts.all_judges(session, study.id)
        stored: dict[str, list[Verdict]] = {source: [] for source in blend.sources}
        for source, criterion_id in product(blend.sources, criterion_ids):
            judge_id = pick_judge(known, source).id
            # These items alone may not show that the judge scores on another scale.
            ends = (blend.ranges or {}).get(source, (0, 1))
            beyond = verdicts.item_scored_outside(session, judge_id, criterion_id, ends)
            found = verdicts.verdicts_on(session, judge_id, criterion_id, {*row_ids, *beyond})
            stored[source] += chain.from_iterable(found.values())
    return blend.reading(stored)
