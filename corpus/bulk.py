"""Insert many rows quickly. An import holds the write lock, and `bulk_create` is slow."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection, models


def insert_rows(
    model: type[models.Model],
    columns: Sequence[str],
    rows: Iterable[tuple[Any, ...]],
    *,
    shared: dict[str, Any] | None = None,
    update_existing: Sequence[str] = (),
) -> None:
    """`rows` hold plain numbers and strings. Other columns come from `shared`, or are defaults.

    Where a row's id exists already, only the columns in `update_existing` are written.
    """
    others = [
        f for f in model._meta.concrete_fields if f.column not in columns and not f.primary_key
    ]
    values = {field: (shared or {}).get(field.attname, field.get_default()) for field in others}
    constants = tuple(field.get_db_prep_save(value, connection) for field, value in values.items())
    quote = connection.ops.quote_name
    names = [quote(str(name)) for name in (*columns, *(field.column for field in others))]
    slots = ", ".join(["%s"] * len(names))
    sql = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(names)}) VALUES ({slots})"
    if update_existing:
        changes = (f"{name} = excluded.{name}" for name in map(quote, update_existing))
        sql += f" ON CONFLICT (id) DO UPDATE SET {', '.join(changes)}"
    with connection.cursor() as cursor:
        cursor.executemany(sql, [row + constants for row in rows])
