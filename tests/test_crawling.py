import json
import threading

import pytest

from accounts.errors import InputError
from jobs.actions import cancel, enqueue, run_here
from releases.exporting import export
from scraping.crawler.scope import check_start_url, is_private, site_of
from scraping.crawls import create_crawl
from tests.news import REPORTS, index_page, own_pages, report_page
from tests.servers import wait_until

pytestmark = pytest.mark.django_db(transaction=True)


def start(lead, url, **options):
    return create_crawl(
        lead, url=url, **{"delay": 0, "max_reports": 100, "allow_private": True} | options
    )


def crawl(lead, url, **options):
    started = start(lead, url, **options)
    run_here(started.job, lambda done, total: None)
    started.refresh_from_db()
    return started


def test_a_crawl_fills_the_pool_once(lead, website):
    site = website(own_pages(3))
    assert crawl(lead, site.url).new_reports == 3
    text = lead.project.texts.get(content=REPORTS["bridge2"]["intro"])
    assert (text.slot, text.level, text.report.url) == ("intro", "paragraph", f"{site.url}/bridge2")
    assert crawl(lead, site.url).new_reports == 0
    assert lead.project.texts.count() == 9
    row = json.loads(next(export(lead, format_name="reports").lines))
    assert list(row) == ["url", "headline", "subhead", "intro", "published"]


def test_a_crawl_stays_on_its_site_and_outlives_bad_pages(lead, website):
    elsewhere = website(own_pages(1))
    pages = {
        "/robots.txt": "User-agent: *\nDisallow: /hidden",
        "/hidden": report_page(REPORTS["bees"]),
        "/moved": (302, {"Location": f"{elsewhere.url}/bridge1"}, b""),
        "/broken": (500, {}, b""),
        "/binary": (200, {"Content-Type": "application/octet-stream"}, bytes(range(256))),
        "/huge": (200, {}, b" " * (11 * 1024**2)),
        "/good": report_page(REPORTS["choir"], f'<a href="{elsewhere.url}/">More</a>'),
        "/good?from=front": report_page(REPORTS["choir"]),
    }
    site = website(pages | {"/": index_page(list(pages)[1:])})
    done = crawl(lead, site.url)
    assert (done.new_reports, done.failed_pages) == (1, 5)
    assert elsewhere.requested == [] and "/hidden" not in site.requested


def test_the_byte_order_mark_beats_the_charset_header(lead, website):
    page = report_page(REPORTS["bees"] | {"headline": "Košnice na krovu"}).encode("utf-8-sig")
    crawl(lead, website({"/": (200, {"Content-Type": "text/html; charset=cp1251"}, page)}).url)
    assert lead.project.reports.get().headline == "Košnice na krovu"


def test_the_limit_on_reports(lead, website):
    assert crawl(lead, website(own_pages()).url, max_reports=2).new_reports == 2


def test_a_start_page_that_fails_is_explained(lead, website):
    with pytest.raises(InputError, match="the site answered 404"):
        crawl(lead, website({}).url)


def test_a_name_that_resolves_to_loopback_is_refused(lead, website):
    site = website(own_pages(1))
    with pytest.raises(InputError, match="--allow-private"):
        crawl(lead, f"http://localhost:{site.port}/", allow_private=False)
    assert site.requested == []


def test_a_running_crawl_can_be_cancelled(lead, website):
    release = threading.Event()
    site = website({"/": lambda: (release.wait(60), index_page(["/next"]))[1]})
    started = start(lead, site.url)
    enqueue(started.job)
    wait_until(lambda: "/" in site.requested)
    running = threading.active_count()
    cancel(started.job)
    wait_until(lambda: threading.active_count() < running)
    release.set()
    started.job.refresh_from_db()
    assert started.job.state == "cancelled" and "/next" not in site.requested


@pytest.mark.parametrize(
    "address",
    ["127.0.0.1", "10.1.2.3", "169.254.0.1", "0.0.0.0", "::1", "::ffff:10.0.0.1", "fe80::1"],
)
def test_the_address_rule_without_connecting(address):
    assert is_private(address)
    with pytest.raises(InputError, match="private network"):
        check_start_url(
            f"http://[{address}]/" if ":" in address else f"http://{address}/", allow_private=False
        )


def test_what_counts_as_one_site():
    assert site_of("http://news.example/a") == site_of("https://WWW.news.example:443/b")
    for other in (
        "http://live.news.example/",
        "http://news.example:81/",
        "http://news.example@x.example/",
    ):
        assert site_of(other) != site_of("http://news.example/")
