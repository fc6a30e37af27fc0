"""Find the keys and languages of an import's texts, while the batch before is being written."""

import operator
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from corpus.formats import Row, Table
from corpus.models import Pairing
from corpus.text.describing import Description, describe
from corpus.text.detecting import Found
from exchange.languages import SideLanguages
from nalik_base.second_process import Call, second_process

# Fewer are done before a process has started.
_ROWS_FOR_A_PROCESS = 5000
_BATCHES_AHEAD = 2

Batch = list[tuple[Row, Pairing]]


@dataclass(slots=True)
class Side:
    content: str
    folded: str
    mark: str
    type: str
    number: int
    language: Found


# A row, its pairing and its two sides.
Ready = tuple[Row, Pairing, tuple[Side, Side]]


def caller_for(tables: Sequence[Table]) -> AbstractContextManager[Call]:
    """Where these files' texts are described: here, or for many in a second process."""
    if sum(len(table.rows) for table in tables) < _ROWS_FOR_A_PROCESS:
        return nullcontext(operator.call)
    return second_process(describe.__module__)


def prepared(
    batches: Iterable[Batch], languages: SideLanguages, call: Call, *, is_preview: bool
) -> Iterator[list[Ready]]:
    """Each batch with its sides. A preview remarks on the languages, but detects none."""
    coming: deque[tuple[Batch, list[Future[list[Description]]]]] = deque()

    def finished() -> list[Ready]:
        batch, (firsts, seconds) = coming.popleft()
        sides1 = [
            Side(row.text1, folded, mark, pairing.type1, 1, languages.standard(found))
            for (row, pairing), (folded, mark, found) in zip(batch, firsts.result(), strict=True)
        ]
        sides2 = [
            Side(row.text2, folded, mark, pairing.type2, 2, languages.standard(found))
            for (row, pairing), (folded, mark, found) in zip(batch, seconds.result(), strict=True)
        ]
        return [(*each, (a, b)) for each, a, b in zip(batch, sides1, sides2, strict=True)]

    with ThreadPoolExecutor(1) as beside:
        for batch in batches:
            texts = zip(*((row.text1, row.text2) for row, _pairing in batch), strict=True)
            tags = zip(*languages.declared(batch), strict=True)
            asked = [
                beside.submit(call, describe, *side, languages.expected, not is_preview)
                for side in zip(texts, tags, strict=True)
            ]
            coming.append((batch, asked))
            if len(coming) > _BATCHES_AHEAD:
                yield finished()
        while coming:
            yield finished()
