"""Tables for a crowd: a pair's few scores side by side, and not in a column for each annotator.

Who gave each score is then a list of its own, under `SCORED_BY`.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from corpus.formats.spool import Spool
from corpus.formats.table import Row, Stream, row_fields
from nalik_base.translation import gettext as _

SCORED_BY = "scored_by"
# The formats that otherwise have an empty cell for each score that was not given.
WITH_EMPTY_SCORES = ("wide", "xlsx", "clss")
_COLUMN = "score {}"


def packed(table: Stream, width: int | None = None) -> Stream:
    """With as many columns as a pair has scores, unless that would be no fewer.

    `width` gives that number where the rows are only a part of the file.
    """
    rows = table.rows
    if width is None:
        rows = Spool(rows)
        width = max((len(row.scores) for row in rows), default=0)
    if not 0 < width < len(table.annotators):
        return Stream(rows, table.annotators, table.newline)
    columns = [_COLUMN.format(place + 1) for place in range(width)]

    listed = lru_cache(1000)(lambda *names: json.dumps(names, ensure_ascii=False))

    def pack(row: Row) -> Row:
        scores, twin = table.scores_of(row), Row(*row_fields(row))
        twin.scores = dict(zip(columns, scores.values(), strict=False))
        twin.extra = {SCORED_BY: listed(*scores)} | row.extra
        return twin

    return Stream(map(pack, rows), columns, table.newline)


def unpacked(table: Stream) -> Stream:
    """A packed table with each score under its annotator's name again. Any other stays as it is."""
    rows = iter(table.rows)
    first = list(islice(rows, 1))
    if first and _names(first[0]) is not None:
        return Stream(_unpack(chain(first, rows)), [], table.newline)
    return Stream(chain(first, rows), table.annotators, table.newline)


def _names(row: Row) -> list[str] | None:
    with suppress(KeyError, ValueError, RecursionError):
        names = json.loads(row.extra[SCORED_BY])
        if isinstance(names, list) and all(isinstance(each, str) for each in names):
            return names
    return None


def _unpack(rows: Iterable[Row]) -> Iterator[Row]:
    for row in rows:
        names = _names(row) or []
        if not len(names) == len(set(names)) == len(row.scores):
            problem = _("{column} does not name one annotator for each score.")
            raise row.error(problem.format(column=SCORED_BY))
        row.scores = dict(zip(names, row.scores.values(), strict=True))
        row.extra = {name: each for name, each in row.extra.items() if name != SCORED_BY}
        yield row


def unpacked_record(record: dict[str, Any]) -> dict[str, Any]:
    """The same for a line of JSON, as a compact release writes it."""
    names, scores = record.get(SCORED_BY), record.get("scores")
    if isinstance(names, list) and isinstance(scores, list):
        named = dict(zip(map(str, names), scores, strict=False))
        if len(named) == len(names) == len(scores):
            del record[SCORED_BY]
            record["scores"] = named
    return record
