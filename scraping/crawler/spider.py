"""Follows a site's links, and tells of each page through `emit`."""

from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import asdict
from typing import Any

from scrapy import Request, Spider
from scrapy.exceptions import IgnoreRequest
from scrapy.http import HtmlResponse, Response
from scrapy.linkextractors import LinkExtractor
from scrapy.spidermiddlewares.httperror import HttpError
from twisted.python.failure import Failure
from w3lib.url import canonicalize_url

from accounts.errors import InputError
from accounts.wording import gettext_noop
from scraping.crawler.scope import site_of
from scraping.extract import extract_page

# However many links a site makes up, a crawl ends.
PAGES_PER_REPORT = 10
SPARE_PAGES = 1000


class NewsSpider(Spider):
    name = "news"

    def __init__(self, url: str, max_reports: int, emit: Callable[[dict[str, Any]], None]) -> None:
        super().__init__()
        self.url = url
        self.emit = emit
        self.max_pages = max_reports * PAGES_PER_REPORT + SPARE_PAGES
        self.found = {canonicalize_url(url)}
        self.links = LinkExtractor()

    async def start(self) -> AsyncIterator[Request]:
        yield Request(self.url, errback=self.failed)

    def parse(self, response: Response, **kwargs: Any) -> Iterator[Request]:
        if not isinstance(response, HtmlResponse):
            self.tell(response.url, problem=gettext_noop("it is not an HTML page"))
            return
        site = site_of(self.url)
        for link in self.links.extract_links(response):
            if len(self.found) >= self.max_pages or site_of(link.url) != site:
                continue
            if (address := canonicalize_url(link.url)) not in self.found:
                self.found.add(address)
                yield Request(link.url.partition("#")[0], errback=self.failed)
        try:
            page = extract_page(response.text, response.url)
        except Exception as error:  # One bad page must not end a crawl.
            self.tell(response.url, problem=gettext_noop("it could not be read"), detail=str(error))
        else:
            self.tell(response.url, report=asdict(page.report) if page.is_report else None)

    def failed(self, failure: Failure) -> None:
        error = failure.value
        if isinstance(error, HttpError):
            problem, detail = gettext_noop("the site answered"), str(error.response.status)
        elif isinstance(error, IgnoreRequest | InputError):
            problem, detail = str(error), ""
        else:
            problem, detail = gettext_noop("it could not be fetched"), str(error)
        self.tell(failure.request.url, problem=problem, detail=detail)  # type: ignore[attr-defined]

    def tell(self, url: str, **outcome: Any) -> None:
        self.emit({"url": url, "found": len(self.found), **outcome})
