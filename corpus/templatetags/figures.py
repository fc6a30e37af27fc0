"""Numbers on pages, written the same way in every locale."""

from django import template

from corpus.scales import format_figure, format_score

register = template.Library()
register.filter("figure", format_figure)


@register.filter
def score(value: float | None) -> str:
    return "–" if value is None else format_score(value)
