"""Put reports and their texts into a project's pool."""

from datetime import date
from urllib.parse import urlsplit

from django.db import transaction

from corpus.models import Project, Report, Text
from corpus.text.folding import fingerprint, fold
from corpus.text.levels import suggest_level


def new_text(project: Project, content: str, level: str) -> Text:
    folded = fold(content)
    return Text(
        project_id=project.pk,
        content=content,
        folded=folded,
        fingerprint=fingerprint(folded),
        level=level,
    )


@transaction.atomic
def add_report(
    project: Project, *, url: str, headline: str, subhead: str, intro: str, published: date | None
) -> Report | None:
    """None if the project has the report already. A text it already has is not added again."""
    outlet = (urlsplit(url).hostname or "").removeprefix("www.")
    mark = fingerprint(fold(f"{outlet} {headline} {subhead} {intro}"))
    project.lock()
    if (
        project.reports.filter(url=url).exists()
        or project.reports.filter(fingerprint=mark).exists()
    ):
        return None
    report = project.reports.create(
        url=url,
        outlet=outlet,
        headline=headline,
        subhead=subhead,
        intro=intro,
        published=published,
        fingerprint=mark,
    )
    texts = []
    for slot, content in zip(Text.Slot, (headline, subhead, intro), strict=True):
        if content:
            text = new_text(project, content, suggest_level(content))
            text.report, text.slot = report, slot
            texts.append(text)
    Text.objects.bulk_create(texts, ignore_conflicts=True)
    return report
