"""Extract one page, and tell a report from a listing."""

import warnings
from dataclasses import dataclass
from itertools import pairwise

import lxml.etree
import lxml.html
from w3lib.encoding import html_to_unicode

from scraping.extract.blocks import Block, read_blocks
from scraping.extract.headline import find_headline
from scraping.extract.metadata import Metadata, read_metadata
from scraping.extract.opening import find_opening, is_prose

with warnings.catch_warnings():
    # trafilatura's downloader, which we do not use, asks for a SOCKS library.
    warnings.filterwarnings("ignore", "SOCKS support")
    import trafilatura
    from htmldate import find_date

MAX_PAGE_BYTES = 10 * 1024**2


@dataclass
class Extracted:
    headline: str | None = None
    subhead: str | None = None
    intro: str | None = None
    # The day, as YYYY-MM-DD.
    published: str | None = None


@dataclass
class Page:
    report: Extracted
    is_report: bool


def decode_page(data: bytes) -> str:
    return html_to_unicode(None, data)[1]


def extract_page(html: str, url: str | None = None) -> Page:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True)
    try:
        root = lxml.html.document_fromstring(html.encode(errors="replace"), parser)
    except lxml.etree.ParserError:
        return Page(Extracted(), is_report=False)
    metadata = read_metadata(root)
    blocks = read_blocks(root)
    position, headline = find_headline(blocks, metadata)
    below = blocks[position + 1 :]
    body = trafilatura.extract(root, url=url, fast=True, include_comments=False) or ""
    subhead, intro = find_opening(below, headline or "", body, metadata)
    published = metadata.published or find_date(
        root, url=url, original_date=True, extensive_search=False
    )
    report = Extracted(
        headline, subhead.text if subhead else None, intro.text if intro else None, published
    )
    opening = subhead or intro
    return Page(report, bool(headline and opening and _is_report(below, opening, metadata)))


def _is_report(blocks: list[Block], opening: Block, metadata: Metadata) -> bool:
    """In a listing, each bit of prose is a teaser under a linked heading of its own."""
    outline = [b for b in blocks if is_prose(b) or b is opening or (b.is_heading and b.is_link)]
    is_teaser = [above.is_link for above, block in pairwise(outline) if not block.is_link]
    if (
        len(is_teaser) > 1
        and all(is_teaser[:3])
        and (outline[0].is_link or not metadata.is_article)
    ):
        return False
    if metadata.is_article or any(e.tag == "article" for e in opening.element.iterancestors()):
        return True
    prose = [block.weight for block in outline if not block.is_link]
    links = sum(block.weight for block in blocks if block.is_link)
    return (len(prose) > 1 or sum(prose) > 150) and 2 * sum(prose) > links
