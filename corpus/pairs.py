"""Add pairs to a project, and mark their texts as used."""

from collections.abc import Iterator, Sequence
from itertools import count
from operator import attrgetter

from django.utils.translation import gettext as _

from accounts.errors import InputError
from corpus.bulk import insert_rows
from corpus.models import Pair, Pairing, Project, Round, Text
from corpus.pool import new_text

_BATCH = 2000


def _free_numbers(project: Project) -> Iterator[str]:
    return (f"p{number}" for number in count(project.pairs.count() + 1))


def join_texts(round_: Round, pairing: Pairing, first: Text, second: Text) -> Pair:
    """Call in a transaction that holds the project's lock."""
    project = pairing.project
    if first == second:
        raise InputError(_("A pair needs two different texts."))
    key = next(k for k in _free_numbers(project) if not project.pairs.filter(key=k).exists())
    pair = project.pairs.create(
        round=round_, pairing=pairing, key=key, text1=first.content, text2=second.content
    )
    for side, text, level in ((1, first, pairing.level1), (2, second, pairing.level2)):
        free = project.texts.filter(pk=text.pk, pair=None, discard_reason="")
        if not free.update(pair=pair, side=side, level=level):
            raise InputError(
                _("“%(text)s” is already used or discarded. Choose another text.")
                % {"text": text.content[:80]}
            )
    return pair


def dissolve(pair: Pair) -> None:
    pair.state = Pair.State.DISSOLVED
    pair.save(update_fields=["state"])
    pair.texts.update(pair=None, side=None)


def add_imported_pairs(project: Project, pairs: Sequence[Pair]) -> None:
    """Save pairs from a file. One that repeats a used text is kept, and flagged.

    Call in a transaction that holds the project's lock.
    """
    _give_keys(project, pairs)
    for start in range(0, len(pairs), _BATCH):
        _add_batch(project, pairs[start : start + _BATCH])


def _give_keys(project: Project, pairs: Sequence[Pair]) -> None:
    taken = set(project.pairs.values_list("key", flat=True))
    for pair in pairs:
        if pair.key in taken:
            pair.key = ""
        taken.add(pair.key)
    numbers = (key for key in _free_numbers(project) if key not in taken)
    for pair in pairs:
        pair.key = pair.key or next(numbers)


def _add_batch(project: Project, pairs: Sequence[Pair]) -> None:
    wanted = []
    for pair in pairs:
        wanted.append((pair, 1, new_text(project, pair.text1, pair.pairing.level1)))
        wanted.append((pair, 2, new_text(project, pair.text2, pair.pairing.level2)))
    marks = [text.fingerprint for _pair, _side, text in wanted]
    known = project.texts.filter(fingerprint__in=marks).only("fingerprint", "project", "side")
    pool = {text.fingerprint: text for text in known}
    claims = []
    for pair, side, text in wanted:
        row = pool.setdefault(text.fingerprint, text)
        if row.side is None:
            row.side, row.level = side, text.level
            claims.append((pair, row))
        else:
            pair.repeats_text = True
    Pair.objects.bulk_create(pairs)
    for pair, row in claims:
        row.pair_id = pair.pk
    Text.objects.bulk_update([row for _pair, row in claims if row.pk], ["pair", "side", "level"])
    columns = ("project_id", "content", "folded", "fingerprint", "level", "pair_id", "side")
    insert_rows(Text, columns, (attrgetter(*columns)(row) for _pair, row in claims if not row.pk))
