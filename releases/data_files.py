"""Write every file that holds a release's pairs, in one pass over them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from tempfile import SpooledTemporaryFile
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from agreement.pairings import rows_by
from corpus.formats import Row, Stream, clss, jsonl, semeval
from corpus.formats.compact import packed
from releases.configurations import SENTENCES, Configuration
from releases.records import Kind, Layout
from releases.splits import Splits

# Smaller files stay in memory, so that many pairings do not use up the files that may be open.
_IN_MEMORY_BYTES = 1024**2

# Some rows, and the writer of the file that they go to.
_Part = tuple[pq.ParquetWriter, pa.Table]


class DataFiles(ExitStack):
    """Temporary files, by their paths in the release. They have no names, so none is left over."""

    def __init__(
        self, layout: Layout, splits: Splits, configurations: Sequence[Configuration], newline: str
    ) -> None:
        super().__init__()
        self._layout, self._splits, self._newline = layout, splits, newline
        self._configurations = configurations
        self._default, *others = configurations
        self._by_pairing = {each.pairing: each for each in others}
        self._schema = pa.schema({name: _arrow(kind) for name, kind in layout.fields.items()})
        self._files: dict[str, IO[bytes]] = {}
        self._writers: dict[str, pq.ParquetWriter] = {}

    def write(self, rows: list[Row]) -> None:
        by_split = defaultdict(list)
        for row in rows:
            by_split[self._splits.side(row.key)].append(self._layout.record(row))
        parts = [part for each in by_split.items() for part in self._parquet_parts(*each)]
        # Arrow compresses them without the interpreter.
        with ThreadPoolExecutor(1) as beside:
            compressing = beside.submit(_write_tables, parts)
            self._write_lines(rows, by_split)
            compressing.result()

    def _write_lines(self, rows: list[Row], by_split: dict[str, list[dict[str, Any]]]) -> None:
        for split, records in by_split.items():
            self._append(f"data/{split}.jsonl", map(jsonl.write_line, records))
        for pairing, own in rows_by(rows, "pairing").items():
            stem = self._by_pairing[pairing].stem
            stream = Stream(own, self._layout.annotators, self._newline)
            width = self._layout.widths.get(pairing, 0)
            self._append(f"clss/{stem}.txt", clss.write(packed(stream, width)))
            self._append(f"semeval/{stem}.input.tsv", semeval.write(stream))
            self._append(f"semeval/{stem}.gs.tsv", semeval.write_gold(stream))

    def finished(self) -> list[tuple[str, IO[bytes]]]:
        for writer in self._writers.values():
            writer.close()
        for each in self._configurations:
            each.sizes = {
                name: each.sizes[name] for name in self._splits.sizes if name in each.sizes
            }
        return sorted(self._files.items())

    def _file(self, path: str) -> IO[bytes]:
        if path not in self._files:
            self._files[path] = self.enter_context(SpooledTemporaryFile(_IN_MEMORY_BYTES))  # noqa: SIM115
        return self._files[path]

    def _append(self, path: str, lines: Iterable[str]) -> None:
        self._file(path).write(b"".join(map(str.encode, lines)))

    def _parquet_parts(self, split: str, records: list[dict[str, Any]]) -> Iterator[_Part]:
        table = pa.Table.from_pylist(records, self._schema)
        for name, source in SENTENCES.items():
            table = table.append_column(name, table[source])
        yield from self._part(self._default, split, table)
        has_gold = table["score"].is_valid()
        for pairing in table["pairing"].unique().to_pylist():
            own = self._by_pairing[pairing]
            is_own = pc.and_(has_gold, pc.equal(table["pairing"], pairing))
            yield from self._part(own, split, table.select(list(own.fields)).filter(is_own))

    def _part(self, configuration: Configuration, split: str, table: pa.Table) -> Iterator[_Part]:
        # `datasets` refuses an empty split.
        if not len(table):
            return
        if (path := configuration.path(split)) not in self._writers:
            writer = pq.ParquetWriter(
                self._file(path), table.schema, compression="zstd", use_dictionary=False
            )
            self._writers[path] = self.enter_context(writer)
        configuration.sizes[split] = configuration.sizes.get(split, 0) + len(table)
        yield self._writers[path], table


def _write_tables(parts: list[_Part]) -> None:
    for writer, table in parts:
        writer.write_table(table)


def _arrow(kind: Kind) -> pa.DataType:
    if isinstance(kind, list):
        return pa.list_(_arrow(kind[0]))
    if isinstance(kind, dict):
        return pa.struct({name: _arrow(each) for name, each in kind.items()})
    return pa.type_for_alias(kind)
