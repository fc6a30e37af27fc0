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
    at: datetime
    last_event: int | None = None
    # Whether newer figures are on their way.
    is_stale: bool = False


_counted: LRUCache[object, Counted[Any]] = LRUCache(200)
_lock = threading.Lock()


def counted(project: Project, name: str, count: Callable[[], Value]) -> Counted[Value]:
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
        known = _counted.get(key)
        is_old = known and (known.last_event != last_event or timezone.now() - known.at > _FRESH)
        if known and is_old and not known.is_stale:
            known.is_stale = True
            threading.Thread(target=in_the_background, args=[known], daemon=True).start()
    return Counted(**vars(known)) if known else recount()
