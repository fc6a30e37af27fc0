"""A project's reports as sections of tables and charts: for pages, downloads and one HTML file."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from agreement.paper.charts import Chart, step_plot
from agreement.paper.contents import agreement_contents, overlap_contents, size_sheet
from agreement.paper.sheet import Sheet
from agreement.report import Options, by_genre, pairing_report, pairing_tables
from agreement.stats.description import describe
from agreement.stats.overlaps import unanimous
from corpus.access import Access
from corpus.formats import Row
from corpus.templatetags.figures import pairing_name


@dataclass
class Section:
    pairing: str
    items: list[Sheet | Chart]
    report: dict[str, Any] = field(default_factory=dict)
    unanimous: list[dict[str, Any]] = field(default_factory=list)


def agreement_sections(access: Access, options: Options, only: str = "") -> list[Section]:
    sections = []
    for pairing, scope, table in pairing_tables(access, options):
        if only in ("", pairing.name):
            between = options.between or next(combinations(table.annotators, 2), None)
            report = pairing_report(access, scope, table, replace(options, between=between))
            sections.append(Section(pairing.name, agreement_contents(report), report))
    return sections


def corpus_sections(
    access: Access, beside: Sequence[Access] = (), genres: Sequence[str] = (), seed: int = 0
) -> list[Section]:
    """Each pairing's size and scores, beside those of other projects and of chosen genres."""
    corpora: dict[str, dict[str, Sequence[Row]]] = {}
    own: dict[str, Sequence[Row]] = {}
    for each in (access, *beside):
        for pairing, _scope, table in pairing_tables(each, Options()):
            found = corpora.setdefault(pairing.name, {})
            name = each.project.slug if each.project.name in found else each.project.name
            found[name] = table.rows
            found |= {
                f"{name} ({genre})": rows
                for genre, rows in by_genre(table).items()
                if genre in genres
            }
            if each is access:
                own[pairing.name] = table.rows
    sections = []
    for name, found in corpora.items():
        items: list[Sheet | Chart] = [
            size_sheet({label: describe(rows) for label, rows in found.items()})
        ]
        gold = {
            label: [g for row in rows if (g := row.gold) is not None]
            for label, rows in found.items()
        }
        if series := {label: scores for label, scores in gold.items() if scores}:
            items.append(step_plot("steps", f"{_('Gold scores')}: {pairing_name(name)}", series))
        groups = unanimous(own.get(name, ()), seed)
        sections.append(Section(name, items + overlap_contents(groups), unanimous=groups[::-1]))
    return sections


def report_as_html(access: Access, agreement: list[Section]) -> str:
    """One file that needs no other, and no network."""
    context = {
        "project": access.project,
        "agreement": agreement,
        "corpus": corpus_sections(access),
        "style": Path(str(finders.find("nalik/style.css"))).read_text(encoding="utf-8"),
        "language": get_language(),
    }
    return render_to_string("agreement/document.html", context)
