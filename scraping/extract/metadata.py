"""What a page says about itself in meta tags and JSON-LD."""

import html
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from lxml.html import HtmlElement

from scraping.extract.blocks import tidy
from scraping.extract.links import as_day

_ARTICLE_TYPE = re.compile("Article|BlogPosting")


@dataclass
class Metadata:
    titles: list[str]
    # The headline in the JSON-LD, if any.
    headline: str
    descriptions: list[str]
    site_name: str
    published: str | None
    is_article: bool
    section: str
    canonical_url: str


def read_metadata(root: HtmlElement) -> Metadata:
    tags: dict[str, str] = {}
    for meta in root.iter("meta"):
        name = meta.get("property") or meta.get("name") or meta.get("itemprop") or ""
        tags.setdefault(name.lower(), meta.get("content", ""))
    article = next(_articles(root), {})
    dates = _texts(
        article.get("datePublished"), tags.get("article:published_time"), tags.get("datepublished")
    )
    return Metadata(
        titles=_texts(article.get("headline"), tags.get("og:title"), root.findtext(".//title")),
        headline="".join(_texts(article.get("headline"))),
        descriptions=_texts(
            article.get("description"), tags.get("og:description"), tags.get("description")
        ),
        site_name=tidy(tags.get("og:site_name", "")),
        published=next(filter(None, map(as_day, dates)), None),
        is_article=bool(article) or tags.get("og:type", "").lower() == "article",
        section=" ".join(
            _texts(tags.get("article:section"), *_listed(article.get("articleSection")))
        ),
        canonical_url="".join(root.xpath("(//link[@rel='canonical']/@href)[1]"))
        or tags.get("og:url", ""),
    )


def _texts(*values: Any) -> list[str]:
    texts = (tidy(html.unescape(value)) for value in values if isinstance(value, str))
    return [text for text in texts if text]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _articles(root: HtmlElement) -> Iterator[dict[str, Any]]:
    for script in root.xpath("//script[@type='application/ld+json']"):
        try:
            pending = [json.loads(script.text or "", strict=False)]
        except (ValueError, RecursionError):
            continue
        while pending:
            node = pending.pop(0)
            if isinstance(node, list):
                pending += node
            elif isinstance(node, dict):
                if _ARTICLE_TYPE.search(str(node.get("@type"))):
                    yield node
                pending.append(node.get("@graph"))
