"""Join the rows that speak of the same pair, within a file and across files."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

from accounts.wording import gettext as _
from corpus.formats.table import Row, Table
from corpus.scales import format_score


class Occurrences:
    """Tells a corpus's second copy of a pair from its first, so that both are kept."""

    def __init__(self) -> None:
        self._seen: Counter[tuple[str, str]] = Counter()

    def identify(self, text1: str, text2: str) -> tuple[str, str, int]:
        texts = text1.strip(), text2.strip()
        self._seen[texts] += 1
        return *texts, self._seen[texts]


def merge(tables: Sequence[Table]) -> Table:
    """Pairs are matched by their texts, or by id where a file has no texts."""
    merged: dict[Hashable, Row] = {}
    for table in tables:
        occurrences = Occurrences()
        for row in _joined_by_id(table.rows):
            _add(merged, occurrences.identify(row.text1, row.text2) if row.text1 else row.key, row)
    annotators = list(dict.fromkeys(name for table in tables for name in table.annotators))
    notes = [note for table in tables for note in table.notes]
    return Table(list(merged.values()), annotators, tables[0].newline, notes)


def _joined_by_id(rows: list[Row]) -> Iterable[Row]:
    joined: dict[Hashable, Row] = {}
    for row in rows:
        _add(joined, (row.key, row.text1, row.text2) if row.key else row.line, row)
    return joined.values()


def _add(rows: dict[Hashable, Row], identity: Hashable, row: Row) -> None:
    earlier = rows.get(identity)
    if earlier is None:
        rows[identity] = replace(row, scores=dict(row.scores))
        return
    for name, value in row.scores.items():
        if earlier.scores.setdefault(name, value) != value:
            raise row.error(
                _(
                    "annotator {name} has {value} here but {earlier} for the same pair, "
                    "which first appears in {source}, line {line}."
                ).format(
                    name=name,
                    value=format_score(value),
                    earlier=format_score(earlier.scores[name]),
                    source=earlier.source,
                    line=earlier.line,
                )
            )
    earlier.skipped_by += row.skipped_by
    if earlier.given_gold is None:
        earlier.given_gold = row.given_gold
