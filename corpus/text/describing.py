"""All that is stored beside some texts, worked out in one call that another process can take."""

from collections.abc import Sequence

from corpus.text.detecting import DECLARED, Found, identify
from corpus.text.identity import text_keys

# A text's search key, identity and language.
Description = tuple[str, str, Found]


def describe(
    texts: Sequence[str], declared: Sequence[str], expected: Sequence[str], detects: bool
) -> list[Description]:
    """`declared` has each text's language, or is empty there. `expected` is as for `identify`."""
    undeclared = [text for text, tag in zip(texts, declared, strict=True) if not tag]
    found = iter(identify(undeclared, expected) if detects else ())
    said = {tag: Found(tag, DECLARED if tag else "") for tag in set(declared)}
    return [
        (*text_keys(text), said[tag] if tag or not detects else next(found))
        for text, tag in zip(texts, declared, strict=True)
    ]
