"""A release's rows, which all have the same fields, as `datasets` wants."""

from dataclasses import dataclass
from typing import Any, Self

from django.db.models import Count, Max, Q, Sum

from annotation.results import Scope
from corpus.access import Access
from corpus.formats import Row
from corpus.formats.compact import SCORED_BY
from corpus.text.tags import UNDETERMINED

# A type as `datasets` names it, a list of one type, or the types of an object's fields.
Kind = str | list[str] | dict[str, str]


@dataclass(frozen=True)
class Layout:
    """What the rows hold besides their texts and gold."""

    # Every number that an annotator has had, so that a place in `scores` keeps its meaning.
    annotators: list[str]
    has_condition: bool
    has_spans: bool
    extra: list[str]
    has_languages: bool
    # In a compact release, the most scores that a pair of each pairing has. Otherwise empty.
    widths: dict[str, int]

    @classmethod
    def of(cls, access: Access, annotators: list[str], compact: bool = False) -> Self:
        pairs = Scope().pairs(access)
        counts = pairs.aggregate(
            pairs=Count("pk"),
            conditions=Count("pk", filter=~Q(condition="")),
            marked=Count("pk", filter=Q(spans__isnull=False)),
            languages=Count("pk", filter=~Q(language1="", language2="")),
        )
        extras = pairs.exclude(extra={}).values_list("extra", flat=True)
        spans = pairs.filter(spans__isnull=False).values_list("spans", flat=True)
        return cls(
            annotators,
            bool(counts["conditions"]),
            bool(counts["marked"]) and any(spans),
            sorted({name for extra in extras.iterator() for name in extra}),
            bool(counts["languages"]),
            _widths(access, counts["pairs"] * len(annotators)) if compact else {},
        )

    @property
    def is_compact(self) -> bool:
        """Whether `scores` has only those that were given, with a list of who gave them."""
        return bool(self.widths)

    @property
    def fields(self) -> dict[str, Kind]:
        """Those of `record`, in its order."""
        fields: dict[str, Kind] = dict.fromkeys(["id", "pairing", "text1", "text2"], "string")
        fields |= {"score": "float64", "scores": ["float64"]}
        if self.is_compact:
            fields[SCORED_BY] = ["string"]
        fields |= {"genre": "string", "standard_error": "float64"}
        if self.has_languages:
            fields |= {"language1": "string", "language2": "string"}
        if self.has_condition:
            fields["condition"] = "string"
        if self.has_spans:
            fields |= {"span1": ["int64"], "span2": ["int64"]}
        if self.extra:
            fields["extra"] = dict.fromkeys(self.extra, "string")
        return fields

    def record(self, row: Row) -> dict[str, Any]:
        record: dict[str, Any] = {
            "id": row.key,
            "pairing": row.pairing,
            "text1": row.text1,
            "text2": row.text2,
            "score": row.gold,
        }
        if self.widths:
            record |= {"scores": list(row.scores.values()), SCORED_BY: list(row.scores)}
        else:
            record["scores"] = list(map(row.scores.get, self.annotators))
        record["genre"] = row.genre
        record["standard_error"] = row.standard_error
        if self.has_languages:
            record["language1"] = row.language1 or UNDETERMINED
            record["language2"] = row.language2 or UNDETERMINED
        if self.has_condition:
            record["condition"] = row.condition
        if self.has_spans:
            record["span1"], record["span2"] = row.spans or (None, None)
        if self.extra:
            record["extra"] = {name: row.extra.get(name) for name in self.extra}
        return record


def _widths(access: Access, places: int) -> dict[str, int]:
    """Empty if every one of the `places` for a score has one, so that there is nothing to pack."""
    widths, given = {}, 0
    for pairing in access.project.pairings.all():
        scores = Scope(pairing).scores(access).filter(is_repeat=False)
        by_pair = scores.values("pair").annotate(n=Count("*"))
        found = by_pair.aggregate(most=Max("n", default=0), total=Sum("n", default=0))
        widths[pairing.name] = found["most"]
        given += found["total"]
    return {} if given == places else widths
