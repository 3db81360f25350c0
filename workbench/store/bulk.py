"""Reading and writing many rows at once, without building an ORM object for each."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, partial
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from pydantic_core import PydanticSerializationError, to_json
from sqlalchemy import (
    JSON,
    ColumnElement,
    DateTime,
    Dialect,
    Insert,
    Integer,
    Row,
    Select,
    Table,
    cast,
    exists,
    func,
    literal,
    select,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlmodel import Session, SQLModel

from workbench.domain.item import encodable

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")
_Converter: TypeAlias = Callable[[Any], Any]
BATCH_SIZE = 5_000
_ROWS_HELD = 500
_ROWS_PACKED = 2_000
_DENSE = 1.5
_LARGE_CACHE_KIB = 131_072


def batches(values: Iterable[T], size: int = BATCH_SIZE) -> Iterator[list[T]]:
    """Lists short enough for one statement's parameters."""
    iterator = iter(values)
    while batch := list(islice(iterator, size)):
        yield batch


def table_of(model: type[SQLModel]) -> Table:
    return SQLModel.metadata.tables[str(model.__tablename__)]


def insert_new(session: Session, model: type[SQLModel], rows: Iterable[dict[str, Any]]) -> int:
    """Insert the rows that break no unique constraint, and return how many those were."""
    connection = session.connection()
    statement = _insert_new(model, connection.dialect.name)
    return sum(connection.execute(statement, batch).rowcount for batch in batches(rows))


@cache
def _insert_new(model: type[SQLModel], dialect: str) -> Insert:
    statement = insert_into(table_of(model), dialect)
    return statement.on_conflict_do_nothing().execution_options(preserve_rowcount=True)


def insert_into(table: Table, dialect: str) -> sqlite.Insert | postgresql.Insert:
    """An insert that can say what to do on a conflict."""
    return sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)


def insert_columns(
    session: Session, model: type[SQLModel], columns: Mapping[str, list[Any]]
) -> int:
    """`insert_new` for values that need no conversion, at a fraction of its cost for each row."""
    connection = session.connection()
    # The driver binds None far more slowly than a text or a number.
    filled = {name: values for name, values in columns.items() if values.count(None) < len(values)}
    names = ", ".join(map(connection.dialect.identifier_preparer.quote, filled))
    marks = ", ".join(["?" if connection.dialect.name == "sqlite" else "%s"] * len(filled))
    insert = f"INSERT INTO {model.__tablename__} ({names}) VALUES ({marks}) ON CONFLICT DO NOTHING"
    return connection.exec_driver_sql(insert, list(zip(*filled.values(), strict=True))).rowcount


def json_text(value: object) -> str:
    """A JSON column's value, for `insert_columns`."""
    try:
        return to_json(value, inf_nan_mode="null").decode()
    except PydanticSerializationError:
        # The fast encoder refuses half of a surrogate pair.
        return encodable(json.dumps(value, ensure_ascii=False))


def listed(session: Session, numbers: str) -> Select[int]:
    """The whole numbers of a JSON list, at far less cost than a parameter for each."""
    if session.connection().dialect.name == "sqlite":
        return select(func.json_each(numbers).table_valued("value").c.value)
    return select(cast(func.json_array_elements_text(cast(literal(numbers), JSON)), Integer))


@contextmanager
def large_write(session: Session) -> Iterator[None]:
    """Let SQLite keep a growing index in memory, where it would spill it to disk every 2 MB."""
    connection = session.connection()
    if connection.dialect.name != "sqlite":
        yield
        return
    usual = connection.exec_driver_sql("PRAGMA cache_size").scalar()
    connection.exec_driver_sql(f"PRAGMA cache_size=-{_LARGE_CACHE_KIB}")
    try:
        yield
    finally:
        connection.exec_driver_sql(f"PRAGMA cache_size={usual}")


def any_row(session: Session, *conditions: ColumnElement[bool]) -> bool:
    return bool(session.scalar(select(exists().where(*conditions))))


def count_rows(session: Session, *conditions: ColumnElement[bool]) -> int:
    return session.scalar(select(func.count()).where(*conditions)) or 0


def stream(session: Session, query: Select[*tuple[Any, ...]]) -> Iterator[Row[*tuple[Any, ...]]]:
    """The rows of a query, without holding them all."""
    yield from session.connection().execute(query.execution_options(yield_per=_ROWS_HELD))


def frame(
    session: Session, query: Select[*tuple[Any, ...]], types: Mapping[str, Any] | None = None
) -> "pd.DataFrame":
    """`types` are for the columns that may have no value from which to tell theirs."""
    import pandas as pd

    connection, types = session.connection(), types or {}
    with connection.execute(query) as result:
        names, cursor = list(result.keys()), result.cursor
        converters = {
            name: convert
            for name, column, (_, code, *_) in zip(
                names, query.selected_columns, cursor.description, strict=True
            )
            if (convert := _converter(column, connection.dialect, code))
        }
        # The driver's own rows are read twice as fast, and few columns need converting.
        found = _columns(iter(partial(cursor.fetchmany, _ROWS_PACKED), []), names, converters)
    return pd.DataFrame({n: found[n].astype(types[n]) if n in types else found[n] for n in names})


def _converter(column: ColumnElement[Any], dialect: Dialect, code: Any) -> _Converter | None:
    """None where the driver gives a plain text or number, just as it is wanted."""
    convert = column.type.dialect_impl(dialect).result_processor(dialect, code)
    return convert or ((lambda value: value) if isinstance(column.type, JSON | DateTime) else None)


def _columns(
    parts: Iterable[Sequence[Any]], names: list[str], converters: Mapping[str, _Converter]
) -> "dict[str, pd.Series]":
    """Each part is packed as it comes: holding an object for every cell is what takes the time."""
    import pandas as pd
    import pyarrow as pa

    converted: dict[str, list[Any]] = {name: [] for name in converters}
    tables = []
    for rows in parts:
        columns = dict(zip(names, zip(*rows, strict=True), strict=True))
        for name, values in converted.items():
            values.extend(map(converters[name], columns.pop(name)))
        tables.append(pa.table(columns))
    if not tables:
        return dict.fromkeys(names, pd.Series(dtype=object))
    plain = pa.concat_tables(tables, promote_options="permissive").combine_chunks()
    return {n: pd.Series(converted[n]) if n in converted else plain[n].to_pandas() for n in names}


def span_if_dense(session: Session, ids: Select[int]) -> Select[int] | range:
    """The range from the least to the greatest, if they fill most of it. It is quicker to read."""
    (each,) = ids.subquery().c
    ends = select(func.min(each), func.max(each), func.count())
    least, greatest, count = session.connection().execute(ends).one()
    return range(least, greatest + 1) if count and greatest - least < _DENSE * count else ids
