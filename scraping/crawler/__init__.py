"""The Scrapy side of a crawl, run in a child process. No Django here."""
