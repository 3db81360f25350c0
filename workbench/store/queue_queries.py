"""The statements behind `Queue`.

Building one takes several times as long as running it, and an annotator is waiting. So each is
built once for a study's rubric, and what differs between calls is a parameter.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from sqlalchemy import (
    BindParameter,
    ColumnElement,
    Select,
    and_,
    bindparam,
    case,
    exists,
    false,
    func,
    or_,
    select,
    true,
)

from workbench.domain.label import LabelStatus
from workbench.store.bulk import table_of
from workbench.store.confirmations import asked_items
from workbench.store.items import EXCLUDED, ITEM, marked
from workbench.store.standing import LABEL, stands
from workbench.store.systems import items_of
from workbench.store.tables.items import Mark
from workbench.store.tables.labels import ClaimRow
from workbench.store.triages import DECISION

CLAIM = table_of(ClaimRow)
_PERSON: BindParameter[str] = bindparam("person")
_THE_ITEM = ITEM.c.id == bindparam("item")
_IS_KEPT = and_(stands(ITEM), ITEM.c.id.not_in(EXCLUDED))
_RESPONSE = and_(LABEL.c.is_current, ~LABEL.c.final, LABEL.c.status != LabelStatus.WITHDRAWN)
_FILLS_SEAT = and_(_RESPONSE, LABEL.c.status == LabelStatus.ANSWERED, LABEL.c.source != "lead")


@dataclass(frozen=True)
class QueueQueries:
    """Those that depend on who asks take `person`, and `since` for the claims that still hold."""

    study_id: int
    seats: int
    is_pairwise: tuple[tuple[int, bool], ...]
    """Each criterion's id, and whether it is asked of pairs."""
    sample_mark: Mark
    has_draws: bool
    comparing: tuple[tuple[int, tuple[int, ...]], ...] = ()
    """The id of each criterion that has any draws to compare two systems, with theirs."""

    @cached_property
    def open_items(self) -> list[Select[int, int]]:
        """One for each part. They take `start` and `most`."""
        needed = (self._needs(key, self._held()) for key in self._criteria)
        query = (
            select(ITEM.c.id, ITEM.c.shuffle_key)
            .where(ITEM.c.shuffle_key >= bindparam("start"), or_(false(), *needed))
            .order_by(ITEM.c.shuffle_key)
            .limit(bindparam("most"))
        )
        return [query.where(part) for part in self._parts]

    @cached_property
    def open_compared(self) -> list[Select[int, int]]:
        """One for each criterion. They take `most`."""
        query = select(ITEM.c.id, ITEM.c.shuffle_key).order_by(ITEM.c.shuffle_key)
        return [
            query.where(drawn, self._needs(key, self._held())).limit(bindparam("most"))
            for key, drawn in self._compared.items()
        ]

    @cached_property
    def next_reviews(self) -> Select[int]:
        held = exists().where(CLAIM.c.item_id == ITEM.c.id, *self._others_claims())
        query = select(ITEM.c.id).where(*self._open_reviews(), ~held)
        return query.order_by(DECISION.c.queue_rank).limit(2)

    @cached_property
    def open_criteria(self) -> Select[*tuple[int, ...]]:
        """An `item`'s id, and then whether each criterion wants an answer."""
        is_review = ITEM.c.triage_id.is_not(None)
        wanted = (
            (or_(*self._parts_for(key)) & self._needs(key, 0))
            | (is_review & self._needs_review(key))
            for key in self._criteria
        )
        return select(ITEM.c.id, *wanted).where(_THE_ITEM)

    @cached_property
    def lacks_an_answer(self) -> Select[bool]:
        lacking = (self._applies(key) & ~_is_answered(key) for key in self._criteria)
        return select(or_(false(), *lacking)).where(_THE_ITEM)

    @cached_property
    def count_reviews(self) -> Select[int]:
        return select(func.count()).where(*self._open_reviews())

    @cached_property
    def count_open(self) -> list[list[Select[int]]]:
        """For each criterion, one for each part."""
        return [
            [self._count_open(key, part) for part in self._parts_for(key)] for key in self._criteria
        ]

    @cached_property
    def count_others(self) -> Select[int]:
        return select(func.count()).where(*self._others_claims())

    @cached_property
    def _criteria(self) -> dict[int, bool]:
        return dict(self.is_pairwise)

    @cached_property
    def _parts(self) -> list[ColumnElement[bool]]:
        """The sample, and any drawn items. Each has its own index, so they are read apart."""
        sample = and_(*marked(self.study_id, self.sample_mark))
        is_outside = ITEM.c.mark != self.sample_mark
        drawn = and_(ITEM.c.id.in_(asked_items(self.study_id)), is_outside, _IS_KEPT)
        return [sample, drawn] if self.has_draws else [sample]

    @cached_property
    def _compared(self) -> dict[int, ColumnElement[bool]]:
        return {key: ITEM.c.id.in_(items_of(draws)) & _IS_KEPT for key, draws in self.comparing}

    def _parts_for(self, criterion_id: int) -> list[ColumnElement[bool]]:
        """All that a criterion is asked of, with no item in two parts."""
        if criterion_id not in self._compared:
            return self._parts
        return [*self._parts, self._compared[criterion_id] & ~or_(*self._parts)]

    def _held(self) -> ColumnElement[int]:
        others = CLAIM.c.item_id == ITEM.c.id, *self._others_claims()
        return select(func.count()).where(*others).scalar_subquery()

    def _needs(self, criterion_id: int, held: ColumnElement[int] | int) -> ColumnElement[bool]:
        filled = select(func.count()).where(_on(criterion_id), _FILLS_SEAT).scalar_subquery()
        return self._is_new_to_them(criterion_id) & (filled + held < self.seats)

    def _needs_review(self, criterion_id: int) -> ColumnElement[bool]:
        return self._is_new_to_them(criterion_id) & ~_is_answered(criterion_id)

    def _is_new_to_them(self, criterion_id: int) -> ColumnElement[bool]:
        theirs = exists().where(_on(criterion_id), _RESPONSE, LABEL.c.annotator == _PERSON)
        return self._applies(criterion_id) & ~theirs

    def _open_reviews(self) -> list[ColumnElement[bool]]:
        return [
            DECISION.c.study_id == self.study_id,
            DECISION.c.is_open == true(),
            DECISION.c.item_id == ITEM.c.id,
            or_(false(), *map(self._needs_review, self._criteria)),
        ]

    def _count_open(self, criterion_id: int, part: ColumnElement[bool]) -> Select[int]:
        # Counting the closed items reads only the labels, however large the sample is.
        sampled = [part, self._applies(criterion_id)]
        closed = (
            select(LABEL.c.item_id)
            .where(LABEL.c.criterion_id == criterion_id, _RESPONSE)
            .where(exists().where(ITEM.c.id == LABEL.c.item_id, *sampled))
            .group_by(LABEL.c.item_id)
            .having(
                (func.count(case((LABEL.c.annotator == _PERSON, 1))) > 0)
                | (func.count(case((_FILLS_SEAT, 1))) >= self.seats)
            )
        )
        total = select(func.count()).where(*sampled).scalar_subquery()
        return select(total - select(func.count()).select_from(closed.subquery()).scalar_subquery())

    def _applies(self, criterion_id: int) -> ColumnElement[bool]:
        return ITEM.c.is_pair == self._criteria[criterion_id]

    def _others_claims(self) -> list[ColumnElement[bool]]:
        return [
            CLAIM.c.study_id == self.study_id,
            CLAIM.c.annotator != _PERSON,
            CLAIM.c.takes_seat,
            CLAIM.c.claimed_at > bindparam("since"),
        ]


queue_queries = lru_cache(maxsize=32)(QueueQueries)


def _on(criterion_id: int) -> ColumnElement[bool]:
    return and_(LABEL.c.item_id == ITEM.c.id, LABEL.c.criterion_id == criterion_id)


def _is_answered(criterion_id: int) -> ColumnElement[bool]:
    """By an annotator, or by a lead's final label."""
    answered = LABEL.c.is_current, LABEL.c.status == LabelStatus.ANSWERED
    return exists().where(_on(criterion_id), *answered)
