"""Queries that share the sample out among annotators.

An item has `annotators_per_item` seats for each criterion. An annotator's answer fills one, and
an open item holds one for a while. Nothing is assigned in advance, so nothing can be stranded.
The items of a confirmation draw are shuffled in with the sample's, and asked the same questions.
Those drawn to compare two systems come first, for the criterion that they were drawn for.
A triaged output that awaits review has one seat, which anyone can fill.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import Any, NamedTuple

from sqlalchemy import CursorResult, Executable, bindparam, delete, insert, select, update
from sqlmodel import Session

from workbench.domain.rubric import Criterion, Kind
from workbench.domain.study import Study
from workbench.store.confirmations import any_asked
from workbench.store.feed import announce
from workbench.store.items import ITEM, in_sample, sample_mark
from workbench.store.queue_queries import CLAIM, QueueQueries, queue_queries
from workbench.store.standing import stands
from workbench.store.systems import asked_draws
from workbench.store.tables.base import now
from workbench.store.tables.items import Mark
from workbench.store.triages import DECISION

CLAIM_LIFETIME = timedelta(minutes=10)
_MOST_TAKEN_BY_GROUP = 2_000

_THEIRS = CLAIM.c.study_id == bindparam("study"), CLAIM.c.annotator == bindparam("person")
_CLAIMED = select(CLAIM.c.item_id, CLAIM.c.resume_from).where(*_THEIRS)
_HOLD, _RELEASE = insert(CLAIM), delete(CLAIM).where(*_THEIRS)
_RANK = select(DECISION.c.queue_rank).where(DECISION.c.item_id == bindparam("item"))
# Naming every mark lets the queue's index answer this.
_WITH_KEY = select(ITEM.c.id).where(
    ITEM.c.study_id == bindparam("study"),
    ITEM.c.mark.in_(list(Mark)),
    ITEM.c.shuffle_key == bindparam("key"),
    stands(ITEM),
)


class Claim(NamedTuple):
    item_id: int
    resume_from: int


@dataclass(frozen=True)
class Queue:
    """The work that is open to one person."""

    session: Session
    study: Study
    criteria: Mapping[int, Criterion]
    annotator: str
    as_if_finished: int | None = None
    """The row id of an item to leave out, to see what will follow it."""

    def open_items(self, start: int, limit: int) -> list[tuple[int, int]]:
        """The row id and shuffle key of the first items from `start` that have a free seat."""
        return self._first(self._queries.open_items, start=start, most=limit)

    def open_compared(self, limit: int) -> list[tuple[int, int]]:
        """As `open_items`, among those drawn to compare two systems."""
        return self._first(self._queries.open_compared, most=limit)

    def siblings(self, item_id: int) -> list[int]:
        """The outputs for this item's prompt, if the sample is small and its groups of one size.

        With unequal groups, following an item with its group would favour the large ones.
        """
        query = select(ITEM.c.id, ITEM.c.group).where(*in_sample(self.session, self.study.id))
        query = query.order_by(ITEM.c.shuffle_key).limit(_MOST_TAKEN_BY_GROUP + 1)
        groups = {row.id: row.group for row in self.session.connection().execute(query)}
        sizes = Counter(groups.values())
        if len(groups) > _MOST_TAKEN_BY_GROUP or None in sizes or len(set(sizes.values())) > 1:
            return []
        return [key for key, group in groups.items() if group == groups.get(item_id)]

    def next_review(self) -> int | None:
        """The first triaged output that needs an answer, and that nobody else has open."""
        first = self._run(self._queries.next_reviews).scalars().all()
        return next((item_id for item_id in first if item_id != self.as_if_finished), None)

    def open_criteria(self, item_id: int) -> list[int]:
        """The criteria on which one item still wants this person's answer."""
        if item_id == self.as_if_finished:
            return []
        _, *needs = self._run(self._queries.open_criteria, item=item_id).one()
        return [key for key, need in zip(self.criteria, needs, strict=True) if need]

    def update_review(self, item_id: int) -> None:
        """Close a triaged output once it has all its answers, and reopen it after an undo."""
        if self.session.scalar(_RANK, {"item": item_id}) is None:
            return
        is_open = self._run(self._queries.lacks_an_answer, item=item_id).scalar()
        change = update(DECISION).filter_by(item_id=item_id).values(is_open=is_open)
        self.session.connection().execute(change)
        announce(self.session, self.study.id, [item_id])

    def count_open(self) -> int:
        """About how many items are open to this person: exact unless criteria are uneven."""
        counts = (sum(map(self._count, parts)) for parts in self._queries.count_open)
        return self._count(self._queries.count_reviews) + max(counts, default=0)

    def count_others_at_work(self) -> int:
        return self._count(self._queries.count_others)

    def claim(self) -> Claim | None:
        row = self._run(_CLAIMED, study=self.study.id).first()
        return Claim(*row) if row else None

    def hold(self, claim: Claim, *, takes_seat: bool) -> None:
        release(self.session, self.study.id, self.annotator)
        holder = {"study_id": self.study.id, "annotator": self.annotator, "takes_seat": takes_seat}
        self.session.connection().execute(_HOLD, {**holder, **claim._asdict(), "claimed_at": now()})

    @cached_property
    def _queries(self) -> QueueQueries:
        study = self.study
        kinds = tuple((key, each.kind is Kind.PAIRWISE) for key, each in self.criteria.items())
        has_draws = any_asked(self.session, study.id)
        asked = asked_draws(self.session, study.id)
        comparing = tuple(
            (k, tuple(asked[c.name])) for k, c in self.criteria.items() if c.name in asked
        )
        mark = sample_mark(self.session, study.id)
        return queue_queries(study.id, study.annotators_per_item, kinds, mark, has_draws, comparing)

    def _first(
        self, queries: Iterable[Executable], most: int, **given: int
    ) -> list[tuple[int, int]]:
        rows = (row for each in queries for row in self._run(each, most=most + 1, **given).all())
        found = [(item_id, key) for item_id, key in rows if item_id != self.as_if_finished]
        return sorted(found, key=lambda item: item[1])[:most]

    def _run(self, query: Executable, **given: int) -> CursorResult[*tuple[Any, ...]]:
        asker = {"person": self.annotator, "since": now() - CLAIM_LIFETIME}
        return self.session.connection().execute(query, asker | given)

    def _count(self, query: Executable) -> int:
        return int(self._run(query).scalar_one())


def release(session: Session, study_id: int, annotator: str) -> None:
    session.connection().execute(_RELEASE, {"study": study_id, "person": annotator})


def item_with_key(session: Session, study_id: int, shuffle_key: int) -> int | None:
    return session.scalar(_WITH_KEY, {"study": study_id, "key": shuffle_key})
