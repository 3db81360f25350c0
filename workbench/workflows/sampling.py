"""Drawing the sample that people are asked to label, and topping it up."""

import pandas as pd
from sqlmodel import Session

from workbench.analysis.evidence import judge_answers
from workbench.analysis.sampling import HARD, OTHER, SampleSummary, after_draw, hard_items
from workbench.domain.errors import ChangedMeanwhileError, WorkbenchError
from workbench.domain.item import as_text
from workbench.domain.phrases import counted
from workbench.domain.sample import Draw, Method, SampleDesign, makes_pilot
from workbench.store import confirmations, criteria, items, sample_changes, samples, verdicts
from workbench.store.pending import apply_pending
from workbench.workflows.access import StudyAccess
from workbench.workflows.long_writes import one_at_a_time


def summarise_sample(access: StudyAccess) -> SampleSummary:
    with access.read() as (session, study, _):
        draws = samples.draws(session, study.id)
        outside = {
            item_id
            for key in criteria.current_criteria(session, study.id)
            for item_id in samples.labelled_outside_sample(session, key)
        }
        return SampleSummary(
            pool=items.count_items(session, study.id),
            size=items.count_items(session, study.id, sample_only=True),
            draws=draws,
            strata=samples.strata_counts(session, study.id),
            labelled_outside=len(outside),
            can_discard=bool(draws) and not _is_binding(session, study.id),
            confirming=confirmations.count_asked(session, study.id),
        )


def draw_sample(access: StudyAccess, design: SampleDesign, seen: int | None = None) -> int:
    """Bring the sample up to the design's size, and return how many items that added.

    Args:
        seen: How many items had been drawn when the user chose that size.
    """
    with one_at_a_time(access):
        with access.read() as (session, study, _):
            pool = samples.pool_frame(session, study.id)
            earlier = samples.draws(session, study.id)
            sampled = int(pool["in_sample"].sum())
            # Whole groups may miss the size, and asking for the same again is still no error.
            if earlier and earlier[-1].design == design and seen != sampled:
                return 0
            _check_unchanged(sampled, seen)
            wanted = _still_wanted(design, pool=len(pool), sampled=sampled)
            if not wanted:
                return 0
            by_group = design.method is Method.GROUPS
            groups = samples.plain_values(session, study.id, "group") if by_group else {}
            pool["group"] = pd.Series(groups, dtype=object)
            strata = _strata(session, study.id, pool, design)
        _check_drawable(pool.assign(stratum=strata)[~pool["in_sample"]], design, wanted)
        pool = after_draw(pool, strata, design, wanted, len(earlier))
        added, changes = int(pool["in_sample"].sum()) - sampled, sample_changes.changes_of(pool)
        draw = Draw(design, added, len(pool), makes_pilot(design.size, len(pool), earlier))
        with access.write() as (session, study, _):
            samples.add_draw(session, study.id, draw)
            sample_changes.record(session, study.id, changes)
        apply_pending(access.caller.database, study.id)
    return added


def discard_sample(access: StudyAccess, seen: int | None = None) -> None:
    """Put every item back in the sample, so that another can be drawn.

    Args:
        seen: The size of the sample that the user meant.
    """
    with one_at_a_time(access):
        with access.read() as (session, study, _):
            if not items.has_draws(session, study.id):
                return
            _check_unchanged(items.count_items(session, study.id, sample_only=True), seen)
            changes = samples.to_discard(session, study.id)
        with access.write() as (session, study, _):
            if _is_binding(session, study.id):
                raise WorkbenchError("People have begun to label this sample. Top it up instead.")
            samples.discard_draws(session, study.id, changes)
        apply_pending(access.caller.database, study.id)


def _is_binding(session: Session, study_id: int) -> bool:
    """Nobody may draw again for better labels. A first draw of every item left nothing to luck."""
    took_all = all(
        draw.design and draw.drawn == draw.pool for draw in samples.draws(session, study_id)
    )
    return not took_all and samples.labelled_since_first_draw(session, study_id)


def _check_unchanged(sampled: int, seen: int | None) -> None:
    if seen not in (None, sampled):
        now = f"now has {counted(sampled, 'item')}" if sampled else "has been discarded"
        raise ChangedMeanwhileError(
            f"The sample was changed elsewhere, and {now}. Nothing was done: look, and try again.",
            sampled,
        )


def _still_wanted(design: SampleDesign, *, pool: int, sampled: int) -> int:
    if not 1 <= design.size <= pool:
        raise WorkbenchError(
            f"A sample of {design.size:,} cannot be drawn from {counted(pool, 'item')}."
        )
    if design.size < sampled:
        raise WorkbenchError(
            f"The sample already has {counted(sampled, 'item')}, and cannot shrink. "
            f"To add {design.size:,} more, ask for a size of {sampled + design.size:,}."
        )
    return design.size - sampled


def _check_drawable(free: pd.DataFrame, design: SampleDesign, wanted: int) -> None:
    if design.method is Method.GROUPS and free["group"].isna().all():
        raise WorkbenchError("The items have no groups. Import them with a group column first.")
    if wanted < (strata := free["stratum"].nunique()):
        raise WorkbenchError(
            f"Each of the {strata:,} strata needs an item, which {wanted:,} cannot give. "
            "Draw more, or stratify by a column with fewer values."
        )


def _strata(session: Session, study_id: int, pool: pd.DataFrame, design: SampleDesign) -> pd.Series:
    """The name of each item's stratum, which is empty where the design has none."""
    if design.method is Method.HARD:
        return pd.Series(OTHER, pool.index).mask(pool.index.isin(_hard(session, study_id)), HARD)
    if design.method is not Method.STRATIFIED:
        return pd.Series("", pool.index)
    values = (
        samples.plain_values(session, study_id, "system")
        if design.column == "system"
        else samples.metadata_values(session, study_id, design.column or "", pool.index)
    )
    texts = [value if isinstance(value, str) else as_text(value) for value in values.values()]
    names = pd.Series(texts, list(values), object)
    names = names.reindex(pool.index, fill_value="")
    if not names.any():
        known = ["system"] * bool(samples.plain_values(session, study_id, "system"))
        known += items.metadata_columns(session, study_id)
        raise WorkbenchError(
            f'No item has a column "{design.column}". The items have: {", ".join(known) or "none"}.'
        )
    return names.mask(names == "", "(empty)")


def _hard(session: Session, study_id: int) -> set[int]:
    """Items that are hard on any criterion, for the newest version of any judge."""
    hard: set[int] = set()
    for key, criterion in criteria.current_criteria(session, study_id).items():
        newest = {judge.name: judge for judge in verdicts.judges_on(session, study_id, key)}
        frames = [verdicts.verdict_frame(session, judge.id, key) for judge in newest.values()]
        if frames:
            answers = pd.concat(judge_answers(frame, criterion)[0] for frame in frames)
            hard |= hard_items(answers, criterion)
    if not hard:
        raise WorkbenchError(
            "No judge is unsure of any item, and no two disagree. "
            "Run a judge that gives probabilities, or two judges, on the pool first."
        )
    return hard
