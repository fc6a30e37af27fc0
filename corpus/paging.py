"""A long list, a page at a time."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

_PAGES_AHEAD = 200


class _Nearsighted(Paginator[Any]):
    """Counts only so far past the page asked for, so that a long list is no slower."""

    has_more = False


def page_of(request: HttpRequest, rows: QuerySet[Any] | list[Any], size: int = 25) -> Page[Any]:
    asked = request.GET.get("page", "")
    number = int(asked) if asked.isdecimal() and len(asked) < 9 else 1
    paginator = _Nearsighted(rows, size)
    if isinstance(rows, QuerySet):
        horizon = (number + _PAGES_AHEAD) * size
        paginator.count = rows.order_by()[:horizon].count()
        paginator.has_more = paginator.count == horizon
    return paginator.get_page(number or 1)
