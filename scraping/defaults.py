"""What a crawl does unless told otherwise. Apart, so that `nalik --help` loads no Django."""

DEFAULT_MAX_REPORTS = 20_000
