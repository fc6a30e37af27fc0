"""Scrapy components that hold a crawl to its site and to public addresses."""

from collections.abc import Sequence
from typing import Any, Self, cast

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.resolver import CachingThreadedResolver
from scrapy.utils.defer import maybe_deferred_to_future
from scrapy.utils.httpobj import urlparse_cached
from twisted.internet.defer import Deferred

from accounts.wording import gettext_noop
from scraping.crawler.scope import refuse_private, site_of


class StayOnSite:
    """Sees every request, so redirects and robots.txt are held to the site too."""

    def __init__(self, start_url: str) -> None:
        self.site = site_of(start_url)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler.settings["NALIK_START_URL"])

    async def process_request(self, request: Request) -> None:
        from twisted.internet import reactor  # Importing it earlier would install the wrong one.

        if site_of(request.url) != self.site:
            raise IgnoreRequest(gettext_noop("it leads to another site"))
        # Asked here first, because a connection reports any refusal as "name not found".
        await maybe_deferred_to_future(
            cast(Any, reactor).resolve(urlparse_cached(request).hostname)
        )


class PublicResolver(CachingThreadedResolver):
    """Checks the very answer that the connection uses, so a second look-up cannot differ."""

    def getHostByName(self, name: str, timeout: Sequence[int] = ()) -> Deferred[str]:
        def check(address: str) -> str:
            refuse_private(address)
            return address

        return super().getHostByName(name, timeout).addCallback(check)
