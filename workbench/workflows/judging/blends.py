"""Giving a blend the stored verdicts that it is made of."""

from collections.abc import Collection, Mapping

from workbench.domain.errors import WorkbenchError
from workbench.domain.judge import pick_judge
from workbench.domain.rubric import Criterion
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
            f"No criterion for single outputs has verdicts from {' and '.join(sources)} as it is "
            "worded now. Run them first."
        )
    pinned = blend.pinned({name: source.reference for name, source in sources.items()})
    return pinned.model_copy(update={"criteria": blend.criteria or shared})


def with_stored_verdicts(
    access: StudyAccess, blend: BlendJudge, criterion_ids: Collection[int], row_ids: Collection[int]
) -> BlendJudge:
    with access.read() as (session, study, _):
        known = verdicts.all_judges(session, study.id)
        stored = {
            source: [
                verdict
                for criterion_id in criterion_ids
                for on_item in verdicts.verdicts_on(
                    session, pick_judge(known, source).id, criterion_id, row_ids
                ).values()
                for verdict in on_item
            ]
            for source in blend.sources
        }
    return blend.reading(stored)
