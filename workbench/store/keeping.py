"""Keeping what is slow to read. Labels come by the second, and leave the rest of a study as it was.

Only a lead's read keeps or recalls anything. A write may be half done, or be rolled back.
Callers must not alter what they are given.
"""

from collections.abc import Callable, Hashable
from functools import cache, lru_cache, wraps
from typing import Any, NamedTuple, TypeVar, cast
from weakref import WeakKeyDictionary

from sqlalchemy import bindparam, insert, select, update
from sqlmodel import Session

from workbench.domain.study import Study
from workbench.store.bulk import table_of
from workbench.store.database import Database
from workbench.store.standing import sees_unfinished
from workbench.store.tables.material import MaterialRow

T = TypeVar("T")
Read = TypeVar("Read", bound=Callable[..., Any])
_MATERIAL = table_of(MaterialRow)
_REVISION = select(_MATERIAL.c.revision).filter_by(study_id=bindparam("study"))
_OUTDATE = update(_MATERIAL).filter_by(study_id=bindparam("study"))
_MOST_KEPT = 256


class _Reader(NamedTuple):
    database: Database
    study: Study
    material_revision: Callable[[], int | None]


def allow(session: Session, database: Database, study: Study) -> None:
    """Let a read of this study use what has been kept."""
    revision = cache(lambda: session.scalar(_REVISION, {"study": study.id}))
    session.info[_Reader] = _Reader(database, study, revision)


def outdate(session: Session, study: Study) -> None:
    """For a write that may change more than labels."""
    connection = session.connection()
    if not connection.execute(_OUTDATE, {"study": study.id, "revision": study.revision}).rowcount:
        connection.execute(insert(_MATERIAL), {"study_id": study.id, "revision": study.revision})


def recall(
    session: Session, key: Hashable, read: Callable[[], T], *, has_labels: bool = False
) -> T:
    """What `read` gave for this key, unless the study has since changed in more than its labels."""
    reader: _Reader | None = session.info.get(_Reader)
    if reader is None or sees_unfinished():
        return read()
    revision = reader.study.revision if has_labels else reader.material_revision()
    shelf = _shelf(reader.study.id, key)
    found = shelf.get(reader.database)
    if found is None or found[0] != revision:
        found = shelf[reader.database] = revision, read()
    return cast(T, found[1])


def kept(read: Read) -> Read:
    """For a function of a session and hashable values, whose result no label can change."""
    return _keeping(read, has_labels=False)


def kept_until_labelled(read: Read) -> Read:
    return _keeping(read, has_labels=True)


def _keeping(read: Read, *, has_labels: bool) -> Read:
    @wraps(read)
    def keeping(session: Session, *values: Hashable, **named: Hashable) -> object:
        key = read, values, tuple(named.items())
        return recall(session, key, lambda: read(session, *values, **named), has_labels=has_labels)

    return cast(Read, keeping)


@lru_cache(maxsize=_MOST_KEPT)
def _shelf(*_key: Hashable) -> WeakKeyDictionary[Database, tuple[int | None, object]]:
    """Room for one revision's result, which goes when its database does."""
    return WeakKeyDictionary()
