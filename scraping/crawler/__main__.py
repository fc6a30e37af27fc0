"""One crawl: its options on the first line of standard input, then a JSON line out per page.

It is a process of its own because Twisted's reactor cannot restart.
"""

import json
import os
import sys
import threading
from typing import Any

from scrapy.crawler import CrawlerProcess

from scraping.crawler.guards import PublicResolver, StayOnSite
from scraping.crawler.spider import NewsSpider
from scraping.extract.page import MAX_PAGE_BYTES


def scrapy_settings(url: str, delay: float, allow_private: bool) -> dict[str, Any]:
    settings = {
        "NALIK_START_URL": url,
        "USER_AGENT": "Nalik (corpus research crawler)",
        "ROBOTSTXT_OBEY": True,
        "DOWNLOAD_DELAY": delay,
        "CONCURRENT_REQUESTS_PER_DOMAIN": 4,
        "DOWNLOAD_TIMEOUT": 30,
        "DOWNLOAD_MAXSIZE": MAX_PAGE_BYTES,
        "DOWNLOAD_VERIFY_CERTIFICATES": True,
        "DOWNLOAD_HANDLERS": dict.fromkeys(["file", "data", "ftp", "s3"]),
        "DOWNLOADER_MIDDLEWARES": {StayOnSite: 10},
        # A proxy would look names up itself, out of the address rule's sight.
        "HTTPPROXY_ENABLED": False,
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
        # Breadth first: what the given page links to comes before the rest of the site.
        "DEPTH_PRIORITY": 1,
        "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
        "LOG_LEVEL": "CRITICAL",
    }
    if not allow_private:
        settings["TWISTED_DNS_RESOLVER"] = PublicResolver
    return settings


def _emit(event: dict[str, Any]) -> None:
    sys.stdout.write(json.dumps(event) + "\n")
    sys.stdout.flush()


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main() -> None:
    options = json.loads(sys.stdin.readline())
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    url = options["url"]
    process = CrawlerProcess(scrapy_settings(url, options["delay"], options["allow_private"]))
    process.crawl(NewsSpider, url=url, max_reports=options["max_reports"], emit=_emit)
    process.start(install_signal_handlers=False)


if __name__ == "__main__":
    main()
