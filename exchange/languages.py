"""The languages of an import's new pairs: as a pairing, option or row says, or else detected."""

from collections import Counter
from collections.abc import Iterable, Sequence

from django.utils.translation import gettext as _

from corpus.formats import Row
from corpus.languages import expected_languages
from corpus.models import Pairing, Project
from corpus.text.detecting import DECLARED, DETECTED, Found, identify
from corpus.text.tags import are_alike, fits
from exchange.outcome import Remarks

Languages = tuple[str, str]

_SAMPLE = 200
# The share of a side that has to be surely in one language before a remark is made on it.
_MOST = 0.7
_ENOUGH = 3


class SideLanguages:
    def __init__(self, project: Project, given: Languages, remarks: Remarks) -> None:
        self.expected, self._given, self._remarks = expected_languages(project), given, remarks
        self._standards: dict[str, str] = {}
        self._checked: set[tuple[str, int]] = set()
        self._overruled = _("the file names another language than its pairing or --languages does")

    def declared(self, rows: Sequence[tuple[Row, Pairing]]) -> list[Languages]:
        """For each row, the languages that are given for its texts. Doubts become remarks."""
        declared = [self._declared(row, pairing) for row, pairing in rows]
        self._check(rows, declared)
        return declared

    def standard(self, found: Found) -> Found:
        """Of such standards as `sr` and `hr`, an import keeps to the first that it detects."""
        if found.source == DECLARED:
            return found
        if (tag := found.language) not in self._standards:
            alike = (each for each in self._standards.values() if are_alike(each, tag))
            self._standards[tag] = tag if tag in self.expected else next(alike, tag)
        return found if self._standards[tag] == tag else Found(self._standards[tag], found.source)

    def _declared(self, row: Row, pairing: Pairing) -> Languages:
        wanted = (pairing.language1, pairing.language2) if pairing.language1 else self._given
        if not (row.language1 or row.language2):
            return wanted
        own = row.language1, row.language2
        if not all(map(fits, own, wanted)):
            self._remarks.add(self._overruled, row)
            return wanted
        return max(own[0], wanted[0], key=len), max(own[1], wanted[1], key=len)

    def _check(self, rows: Sequence[tuple[Row, Pairing]], declared: list[Languages]) -> None:
        """Hold the start of each file's pairing against what its texts look like."""
        for start, (row, pairing) in enumerate(rows):
            if (key := (row.source, pairing.pk)) in self._checked:
                continue
            self._checked.add(key)
            sample = [
                _texts(rows[place][0])
                for place in range(start, min(start + _SAMPLE, len(rows)))
                if (rows[place][0].source, rows[place][1]) == (row.source, pairing)
                and declared[place] == declared[start]
            ]
            seen = [_clear_language(texts[side] for texts in sample) for side in (0, 1)]
            self._remark(row.source, seen, declared[start])

    def _remark(self, file: str, seen: list[str], declared: Languages) -> None:
        facts = {"file": file, "seen": ",".join(each or "?" for each in seen)}
        if any(a and b and not are_alike(a, b) for a, b in zip(seen, declared, strict=True)):
            said = _(
                "The texts in %(file)s are declared to be in %(declared)s, but look like "
                "%(seen)s. If that is a slip, undo the import."
            )
            self._remarks.say(said % (facts | {"declared": ",".join(declared)}))
        elif all(seen) and not are_alike(*seen) and not any(declared):
            said = _(
                "The two sides of %(file)s look like two languages. For a pairing that fixes "
                "them, give the languages in the preview or pass --languages %(seen)s."
            )
            self._remarks.say(said % facts)


def _texts(row: Row) -> tuple[str, str]:
    return row.text1, row.text2


def _clear_language(texts: Iterable[str]) -> str:
    found = identify(texts)
    counts = Counter(each.language for each in found if each.source == DETECTED)
    enough = max(_ENOUGH, _MOST * len(found))
    return next((tag for tag, count in counts.items() if count >= enough), "")
