"""Link the reports of one event, by the likeness of their texts within a few days."""

from django.db import transaction

from corpus.models import Project, Report
from corpus.text.folding import fold

SAME_STORY_COSINE = 0.3
SAME_STORY_DAYS = 3


def link_stories(project: Project) -> None:
    """Give each unlinked report the story of the likest earlier one, or a story of its own."""
    # Late, because scikit-learn takes a second to load and most commands never come here.
    import numpy as np

    from corpus.text.index import TextIndex

    if not project.reports.filter(story=None).exists():
        return
    reports = list(project.reports.order_by("pk"))
    texts = [fold(f"{each.headline} {each.subhead} {each.intro}") for each in reports]
    days = np.array([(each.published or each.created_at.date()).toordinal() for each in reports])
    index = TextIndex(texts)
    linked = []
    for position, report in enumerate(reports):
        if report.story_id is None:
            is_near = abs(days[:position] - days[position]) <= SAME_STORY_DAYS
            cosines = index.cosines(texts[position])[:position] * is_near
            is_known = position and cosines.max() >= SAME_STORY_COSINE
            report.story_id = reports[cosines.argmax()].story_id if is_known else report.pk
            linked.append(report)
    for start in range(0, len(linked), 500):
        with transaction.atomic():
            Report.objects.bulk_update(linked[start : start + 500], ["story"])
