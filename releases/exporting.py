"""A project as a file."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.http import Http404
from django.utils.translation import gettext as _

from annotation.results import score_table
from corpus.access import Access
from corpus.formats import FORMATS, jsonl, semeval
from corpus.models import Project
from corpus.projects import find_pairing

EXPORT_FORMATS = (*FORMATS, "semeval-gold", "reports")


@dataclass
class Export:
    filename: str
    lines: Iterator[str]


def export(access: Access, *, format_name: str, pairing: str = "") -> Export:
    access.require_lead()
    project = access.project
    if format_name not in EXPORT_FORMATS:
        raise Http404(_("The formats are: %(names)s.") % {"names": ", ".join(EXPORT_FORMATS)})
    if format_name == "reports":
        return Export(f"{project.slug}.reports.jsonl", _report_lines(project))
    table = score_table(access, find_pairing(project, pairing) if pairing else None)
    stem = ".".join(filter(None, [project.slug, pairing]))
    if format_name == "semeval-gold":
        return Export(f"{stem}.semeval.gs.tsv", semeval.write_gold(table))
    file_format = FORMATS[format_name]
    return Export(f"{stem}.{format_name}{file_format.suffix}", file_format.write(table))


def _report_lines(project: Project) -> Iterator[str]:
    for report in project.reports.order_by("pk").iterator():
        yield jsonl.write_line(
            {
                "url": report.url or None,
                "headline": report.headline,
                "subhead": report.subhead or None,
                "intro": report.intro or None,
                "published": report.published.isoformat() if report.published else None,
                "outlet": report.outlet,
                "story": report.story_id,
            }
        )
