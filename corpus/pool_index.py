"""How alike a text is to each text of its project's pool.

Most texts are in an index on disk, which all processes share. The newest are indexed in memory.
"""

import logging
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from cachetools import LRUCache, cached
from django.db import connection
from django.db.models import Exists, F, OuterRef, QuerySet
from filelock import Timeout
from numpy.typing import NDArray

from corpus.index_files import IndexFiles, facts_of_all
from corpus.models import FREE, Project, Text
from corpus.search import search
from corpus.staged import staged_pairs
from corpus.stored_index import NAMES, WORDS, Basis, Labels, StoredIndex, open_index, write_index
from corpus.text.postings import Index, Postings
from corpus.text.searching import is_indexed
from corpus.text.tags import fits
from corpus.text.types import classify
from corpus.text.words import words

logger = logging.getLogger(__name__)

_PROJECTS_KEPT = 4
_MOST_IN_MEMORY = 2000
_LOOKALIKES = 100
# The page that finds the index behind goes out first.
_SECONDS_BEFORE_UPDATE = 1

# A text's id, type and language.
_Row = tuple[int, str, str]


@dataclass
class Similarities:
    """Arrays with a place for each text of the pool, in the order of their ids."""

    ids: NDArray[np.int64]
    cosines: NDArray[np.float32]
    # Places in `labels`.
    types: NDArray[np.uint16]
    languages: NDArray[np.uint16]
    labels: list[str]

    def fit_language(self, wanted: str) -> NDArray[np.bool_]:
        return np.array([fits(tag, wanted) for tag in self.labels]).take(self.languages)

    def is_type(self, text_type: str) -> NDArray[np.bool_]:
        return np.asarray(self.types == [*self.labels, text_type].index(text_type))

    def places(self, ids: list[int]) -> NDArray[np.intp]:
        """Of those that are here."""
        places = np.searchsorted(self.ids, ids).clip(max=len(self.ids) - 1)
        return places[self.ids[places] == ids]

    def in_order(
        self, ids: NDArray[np.int64], values: NDArray[np.float32], others: NDArray[np.float32]
    ) -> NDArray[np.float32]:
        """Some texts' values, each in its text's place, and `others` for the rest."""
        places = np.searchsorted(self.ids, ids).clip(max=len(self.ids) - 1)
        is_here = self.ids[places] == ids
        found = others.copy()
        found[places[is_here]] = values[is_here]
        return found


@dataclass
class Meanings:
    """A text's cosines with those that an encoder has seen. Empty until it has seen that one."""

    ids: NDArray[np.int64]
    cosines: NDArray[np.float32]
    is_whole: bool


class _Pool:
    """What a process holds of one index."""

    def __init__(self, project: Project, basis: Basis) -> None:
        self.project, self.basis, self.files = project, basis, IndexFiles(project, basis.name)
        self.is_used = False
        self._lock = threading.Lock()
        self._path: Path | None = None
        self._stored: StoredIndex | None = None
        self._newest: tuple[list[int], Index] | None = None
        self._updating: threading.Thread | None = None

    def similarities_to(self, text: Text) -> Similarities:
        with self._lock:
            self.is_used = True
            self._open()
            if (rows := self._newest_rows(text)) is None:
                self.update()
                self._open()
                rows = self._newest_rows(text) or []
            if self._stored:
                self._stored.follow_corrections(self.project)
            return self._compare(text, rows)

    def _open(self) -> None:
        if (path := self.files.latest()) != self._path:
            self._stored = open_index(self.project, self.files, path)
            self._path, self._newest = path, None

    def _after(self, stored: StoredIndex | None) -> QuerySet[Text]:
        return self.project.texts.filter(pk__gt=stored.ids[-1] if stored else 0)

    def _newest_rows(self, text: Text) -> list[_Row] | None:
        """The texts to index in memory, or None if too many of them are free."""
        newer = self._after(self._stored).order_by("pk")
        fields = ("pk", "type", "language")
        if len(rows := list(newer.values_list(*fields)[: _MOST_IN_MEMORY + 1])) <= _MOST_IN_MEMORY:
            return rows
        free = list(newer.filter(FREE).values_list(*fields)[: _MOST_IN_MEMORY + 1])
        if len(free) > _MOST_IN_MEMORY:
            return None
        # The rest are used, as after an import. Those matter only as near duplicates.
        self.update_soon()
        searches = [search(newer, query) for query in _telling_words(text)]
        alike = (row for each in searches for row in each.values_list(*fields)[:_LOOKALIKES])
        return sorted({*rows[:1], *free, *alike})

    def _in_memory(self, ids: list[int]) -> Index:
        if self._newest is None or self._newest[0] != ids:
            rows = Text.objects.filter(pk__in=ids).values_list("pk", *self.basis.fields)
            texts = {pk: self.basis.indexed(*values) for pk, *values in rows}
            part = Postings.of([texts.get(pk, "") for pk in ids], self.basis.features)
            weights = self._stored.index.weights if self._stored else None
            self._newest = ids, Index.of([part], len(ids), weights)
        return self._newest[1]

    def _compare(self, text: Text, rows: list[_Row]) -> Similarities:
        query = self.basis.indexed(*(getattr(text, field) for field in self.basis.fields))
        stored, features = self._stored, self.basis.features
        labels = stored.labels if stored else Labels()
        ids = [pk for pk, _type, _tag in rows]
        columns: list[NDArray[Any]] = [
            np.array(ids, np.int64),
            self._in_memory(ids).cosines(query, features),
            labels.numbers([text_type for _pk, text_type, _tag in rows]),
            labels.numbers([tag for _pk, _type, tag in rows]),
        ]
        if stored:
            cosines = stored.index.cosines(query, features)[: len(stored.ids)]
            older: list[NDArray[Any]] = [stored.ids, cosines, stored.types, stored.languages]
            columns = [
                np.concatenate([old, new]) if rows else old
                for old, new in zip(older, columns, strict=True)
            ]
        return Similarities(columns[0], columns[1], columns[2], columns[3], list(labels))

    def is_due(self) -> bool:
        stored = open_index(self.project, self.files, self.files.latest())
        # The newest texts take the others' weights, which serve while they are a tenth.
        most = min(_MOST_IN_MEMORY, len(stored.ids) // 10) if stored else _MOST_IN_MEMORY
        is_behind = self._after(stored)[most:].exists()
        return is_behind or (stored is not None and stored.is_outdated(self.project))

    def update(self, *, may_wait: bool = True) -> None:
        if self.is_due():
            with suppress(Timeout), self.files.lock().acquire(blocking=may_wait):
                if self.is_due():
                    write_index(self.project, self.basis, self.files)

    def update_soon(self) -> None:
        def update() -> None:
            try:
                # Not during an import, which would make it due again at once.
                if not staged_pairs(self.project).exists():
                    self.update(may_wait=False)
            except OSError as error:
                _warn_unwritten(self.project, error)
            finally:
                connection.close()

        if not (self._updating and self._updating.is_alive()):
            self._updating = threading.Timer(_SECONDS_BEFORE_UPDATE, update)
            self._updating.daemon = True
            self._updating.start()


def _warn_unwritten(project: Project, error: OSError) -> None:
    logger.warning("Could not write the index of %s: %s", project.slug, error)


def _telling_words(text: Text) -> list[str]:
    """Queries of two long words each. A near duplicate has both words of at least one."""
    longest = sorted(sorted(filter(is_indexed, set(words(text.folded)))), key=len, reverse=True)[:6]
    return [" ".join(longest[start : start + 2]) for start in range(0, len(longest), 2)]


@cached(
    LRUCache(2 * _PROJECTS_KEPT),
    key=lambda project, basis: (project.pk, project.created_at, basis.name),
    lock=threading.Lock(),
)
def _pool_of(project: Project, basis: Basis) -> _Pool:
    return _Pool(project, basis)


def similarities_to(project: Project, text: Text) -> Similarities:
    return _pool_of(project, WORDS).similarities_to(text)


def names_shared_with(project: Project, text: Text) -> Similarities:
    return _pool_of(project, NAMES).similarities_to(text)


def warm_up(project: Project) -> None:
    """See to a large pool's index while the annotator is still looking for their first text."""
    pool = _pool_of(project, WORDS)
    if not pool.is_used and project.texts.all()[_MOST_IN_MEMORY:].exists():
        pool.update_soon()


def load_dictionaries() -> None:
    """Those by which the workbench types the texts of large pools. One can take a second."""
    for language in {facts["language"] for facts in facts_of_all(WORDS.name)}:
        classify("some words to look up", language)


def _pools_wanted(project: Project) -> list[_Pool]:
    if not project.texts.filter(FREE).exists():
        return []
    by_words, by_names = _Pool(project, WORDS), _Pool(project, NAMES)
    is_across = project.pairings.exclude(language1=F("language2")).exists()
    return [by_words, by_names] if is_across or by_names.files.latest() else [by_words]


def update_indexes(project: Project) -> None:
    """After many texts have come or gone, so that no page has to wait for it."""
    try:
        for pool in _pools_wanted(project):
            pool.update()
    except OSError as error:
        _warn_unwritten(project, error)


def update_due_indexes() -> None:
    """At each sweep, for the texts of running crawls, and of imports."""
    has_free = Exists(Text.objects.filter(FREE, project=OuterRef("pk")))
    for project in Project.objects.filter(has_free, is_archived=False):
        for pool in _pools_wanted(project):
            if pool.is_due():
                pool.update_soon()
