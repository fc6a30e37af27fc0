"""Open a project for a command, loading Django only then."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from corpus.scales import Design

if TYPE_CHECKING:
    from corpus.access import Access


def existing(slug: str) -> "Access":
    from nalik.startup import open_database

    open_database()
    from corpus.projects import open_project

    return open_project(slug)


@contextmanager
def new_or_existing(slug: str, design: Design | None = None) -> Iterator["Access"]:
    """In one transaction, so that refused input leaves no empty project behind."""
    from nalik.startup import open_database

    open_database()
    from django.db import transaction

    from corpus.projects import open_or_create_project

    with transaction.atomic():
        yield open_or_create_project(slug, design)
