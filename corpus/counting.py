"""Figures that take a pass over the corpus. A large project shows the last ones, and recounts."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Generic, TypeVar

from cachetools import LRUCache
from django.db import connection
from django.utils import timezone, translation

from corpus.models import Project

LARGE_PROJECT = 5000
# A crawl writes no history, so figures also go stale with time.
_FRESH = timedelta(minutes=1)

Value = TypeVar("Value")


@dataclass
class Counted(Generic[Value]):
    value: Value
    # Empty before the first count.
    at: datetime | None
    last_event: int | None = None
    # Whether newer figures are on their way.
    is_stale: bool = False


_counted: LRUCache[object, Counted[Any]] = LRUCache(200)
_lock = threading.Lock()


def counted(
    project: Project, name: str, count: Callable[[], Value], meanwhile: Value | None = None
) -> Counted[Value]:
    """With a value for `meanwhile`, not even the first count is waited for."""
    if not project.pairs.all()[LARGE_PROJECT:].exists():
        return Counted(count(), timezone.now())
    language = translation.get_language()
    key = project.pk, project.created_at, name, language
    last_event = project.events.values_list("pk", flat=True).last()

    def recount() -> Counted[Value]:
        started = timezone.now()
        with translation.override(language):
            found = Counted(count(), started, last_event)
        with _lock:
            _counted[key] = found
        return found

    def in_the_background(old: Counted[Value]) -> None:
        try:
            recount()
        finally:
            old.is_stale = False
            connection.close()

    with _lock:
        if meanwhile is not None:
            _counted.setdefault(key, Counted(meanwhile, None))
        known = _counted.get(key)
        is_fresh = known and known.at and timezone.now() - known.at < _FRESH
        if known and not known.is_stale and not (is_fresh and known.last_event == last_event):
            known.is_stale = True
            threading.Thread(target=in_the_background, args=[known], daemon=True).start()
    return Counted(**vars(known)) if known else recount()
