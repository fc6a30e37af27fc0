"""Search texts by word, in the database's own full-text index over the folded copy."""

import re
from itertools import islice

from django.db import connection
from django.db.models import BooleanField, QuerySet
from django.db.models.expressions import RawSQL

from corpus.models import Text
from corpus.text.folding import fold, words

# Words that both databases index as we read them: Latin, Greek and Cyrillic letters, and digits.
_INDEXED_WORD = re.compile(r"[0-9a-z\u00df-\u00f6\u00f8-\u024f\u03b1-\u03c9\u0430-\u045f]+")
_SHORT_TERM = 3
_LOOKED_AT_FIRST = 200


def newest(texts: QuerySet[Text], query: str, count: int) -> QuerySet[Text]:
    """The newest matches first: `count` of them, or more.

    A few letters start a word of most texts, and the index would list them all.
    """
    texts, terms = texts.order_by("-pk"), fold(query).split()
    if terms and all(len(t) <= _SHORT_TERM and _INDEXED_WORD.fullmatch(t) for t in terms):
        found = (
            pk
            for pk, folded in texts.values_list("pk", "folded")[:_LOOKED_AT_FIRST]
            if all(any(word.startswith(term) for word in words(folded)) for term in terms)
        )
        if len(ids := list(islice(found, count))) == count:
            return texts.filter(pk__in=ids)
    return search(texts, query)


def search(texts: QuerySet[Text], query: str) -> QuerySet[Text]:
    """Texts that hold every term. A word matches the start of a word; all else is literal."""
    prefixes = []
    for term in fold(query).split():
        if _INDEXED_WORD.fullmatch(term):
            prefixes.append(term)
        else:
            texts = texts.filter(folded__contains=term)
    if not prefixes:
        return texts
    if connection.vendor == "sqlite":
        match = " ".join(f'"{word}"*' for word in prefixes)
        found = "SELECT rowid FROM corpus_text_search WHERE corpus_text_search MATCH %s"
        return texts.filter(pk__in=RawSQL(found, [match]))
    match = " & ".join(f"'{word}':*" for word in prefixes)
    condition = "corpus_text_words(corpus_text.folded) @@ %s::tsquery"
    return texts.filter(RawSQL(condition, [match], output_field=BooleanField()))
