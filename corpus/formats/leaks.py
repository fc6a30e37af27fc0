"""What a test set shares with its training data: whole pairs, and single texts."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from corpus.formats.table import Row
from corpus.text.identity import identity
from nalik_base.translation import gettext as _

Leaks = dict[str, int]


class Twins:
    """Numbers for the rows' texts and pairs, which twins share.

    A pair is its two texts in either order, what is marked in them, and its condition.
    """

    def __init__(self, rows: Iterable[Row], identify: Callable[[str], str] = identity) -> None:
        numbers: dict[Hashable, int] = {}

        def number(key: Hashable) -> int:
            return numbers.setdefault(key, len(numbers))

        of_text = cache(lambda text: number(identify(text)))
        found = []
        for row in rows:
            texts = of_text(row.text1), of_text(row.text2)
            sides: Iterable[Hashable] = texts
            if row.spans and any(row.spans):
                sides = zip(texts, (span and tuple(span) for span in row.spans), strict=True)
            found.append((*texts, number((frozenset(sides), row.condition))))
        table = np.array(found, int).reshape(-1, 3)
        self._texts, self._pairs = table[:, :2], table[:, 2]

    def leaks(self, splits: Iterable[tuple[ArrayLike, ArrayLike]]) -> Leaks:
        """As `count_leaks`, of the places trained and tested on in any of several splits."""
        is_leaked = np.zeros(len(self._pairs), bool)
        is_shared = np.zeros(self._texts.shape, bool)
        for places in splits:
            training, test = (np.asarray(each, int) for each in places)
            is_leaked[test] |= np.isin(self._pairs[test], self._pairs[training])
            is_shared[test] |= np.isin(self._texts[test], self._texts[training])
        return {
            "leaked": int(is_leaked.sum()),
            "shared_texts": len(np.unique(self._texts[is_shared])),
            "sharing_pairs": int(is_shared.any(axis=1).sum()),
        }


def count_leaks(training: Sequence[Row], test: Sequence[Row]) -> Leaks:
    """How many test pairs are `leaked`, how many distinct `shared_texts` both sets have, and how
    many test pairs, the leaked ones among them, are `sharing_pairs` that hold such a text.
    """
    places = np.arange(len(training) + len(test))
    split = places[: len(training)], places[len(training) :]
    return Twins([*training, *test]).leaks([split])


def leak_notes(leaks: Leaks, tested: int) -> list[str]:
    """What a reader of the figures must know, if anything."""
    notes = []
    if leaks["leaked"]:
        note = _(
            "Leaked pairs: {leaked:,} of the {tested:,} test pairs are also among the training "
            "pairs, in either order. A model that learns will look better than it is."
        )
        notes.append(note.format(tested=tested, **leaks))
    if leaks["sharing_pairs"] > leaks["leaked"]:
        note = _(
            "Shared texts: {shared_texts:,} of the test texts are also in training pairs. "
            "They are in {sharing_pairs:,} of the {tested:,} test pairs."
        )
        notes.append(note.format(tested=tested, **leaks))
    return notes
