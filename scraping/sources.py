"""Create a crawl, and store what it finds."""

from contextlib import closing
from datetime import date
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.errors import InputError
from corpus.access import Access
from corpus.pool import add_report
from corpus.stories import link_stories
from jobs.models import Job
from jobs.running import Run
from scraping.child import crawl_pages
from scraping.crawler.scope import check_start_url
from scraping.models import Crawl

MAX_DELAY = 60
MAX_REPORTS = 100_000


@transaction.atomic
def create_crawl(
    access: Access, *, url: str, delay: float, max_reports: int, allow_private: bool
) -> Crawl:
    access.require_lead()
    check_start_url(url, allow_private=allow_private)
    if not (0 <= delay <= MAX_DELAY and 1 <= max_reports <= MAX_REPORTS):
        raise InputError(
            _("A crawl waits 0 to %(delay)d seconds a page, and takes 1 to %(reports)d reports.")
            % {"delay": MAX_DELAY, "reports": MAX_REPORTS}
        )
    access.record("crawl.started", url=url)
    return access.project.crawls.create(
        job=Job.objects.create(kind="crawl"),
        url=url,
        delay=delay,
        max_reports=max_reports,
        allow_private=allow_private,
    )


def run_crawl(run: Run) -> None:
    crawl = run.job.crawl
    crawl.failed_pages, crawl.last_problem = 0, ""
    options = {
        "url": crawl.url,
        "delay": crawl.delay,
        "max_reports": crawl.max_reports,
        "allow_private": crawl.allow_private,
    }
    visited = 0
    with closing(crawl_pages(options, run.ended)) as pages:
        for visited, page in enumerate(pages, 1):
            if crawl.new_reports >= crawl.max_reports:
                break
            with transaction.atomic():
                run.progress(visited, page["found"])
                _store(crawl, page)
    if visited == crawl.failed_pages:
        problem = (crawl.last_problem or crawl.url).rstrip(".")
        raise InputError(_("Could not crawl %(problem)s.") % {"problem": problem})
    link_stories(crawl.project)


def _store(crawl: Crawl, page: dict[str, Any]) -> None:
    if problem := page.get("problem"):
        crawl.failed_pages += 1
        crawl.last_problem = f"{page['url']}: {_(problem)} {page.get('detail', '')}".strip()
    elif found := page["report"]:
        report = add_report(
            crawl.project,
            url=page["url"],
            headline=found["headline"],
            subhead=found["subhead"] or "",
            intro=found["intro"] or "",
            published=date.fromisoformat(found["published"]) if found["published"] else None,
        )
        crawl.new_reports += report is not None
    crawl.save(update_fields=["new_reports", "failed_pages", "last_problem"])
