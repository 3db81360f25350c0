"""Reading and writing many rows at once, without building an ORM object for each."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from sqlalchemy import Select, Table
from sqlalchemy.dialects import postgresql, sqlite
from sqlmodel import Session, SQLModel

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")
BATCH_SIZE = 5_000


def batches(values: Iterable[T]) -> Iterator[list[T]]:
    """Lists short enough for one statement's parameters."""
    iterator = iter(values)
    while batch := list(islice(iterator, BATCH_SIZE)):
        yield batch


def table_of(model: type[SQLModel]) -> Table:
    return SQLModel.metadata.tables[str(model.__tablename__)]


def insert_new(session: Session, model: type[SQLModel], rows: Iterable[dict[str, Any]]) -> int:
    """Insert the rows that break no unique constraint, and return how many those were."""
    connection = session.connection()
    dialect = sqlite if connection.dialect.name == "sqlite" else postgresql
    statement = dialect.insert(table_of(model)).on_conflict_do_nothing()
    statement = statement.execution_options(preserve_rowcount=True)
    return sum(connection.execute(statement, batch).rowcount for batch in batches(rows))


def frame(session: Session, query: Select[*tuple[Any, ...]]) -> "pd.DataFrame":
    import pandas as pd

    result = session.connection().execute(query)
    return pd.DataFrame.from_records(result.fetchall(), columns=list(result.keys()))
