"""A project's pairs and scores as a table, for reports, exports and models. Leads only."""

from collections import defaultdict
from dataclasses import dataclass, field
from statistics import median
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery
from django.utils.translation import gettext as _

from accounts.errors import InputError
from annotation.models import Assignment
from corpus.access import Access
from corpus.formats import Row, Table
from corpus.models import Pair, Pairing, Project


@dataclass(frozen=True)
class Scope:
    """Which of the corpus's pairs, and under which names."""

    pairing: Pairing | None = None
    round: int | None = None
    aliases: dict[str, str] = field(default_factory=dict)

    def pairs(self, access: Access) -> QuerySet[Pair]:
        access.require_lead()
        pairs = access.project.pairs.in_corpus()
        pairs = pairs.filter(pairing=self.pairing) if self.pairing else pairs
        return pairs.filter(round__number=self.round) if self.round else pairs

    def scores(self, access: Access) -> QuerySet[Assignment]:
        return Assignment.objects.filter(pair__in=self.pairs(access), state=Assignment.State.SCORED)

    def with_gold(self, access: Access) -> QuerySet[Pair]:
        scores = Assignment.objects.filter(pair=OuterRef("pk"), is_repeat=False).exclude(value=None)
        has_gold = Exists(scores) | Q(given_gold__isnull=False) | Q(adjudicated__isnull=False)
        return self.pairs(access).filter(has_gold)

    def name(self, own: str) -> str:
        return self.aliases.get(own, own)


def score_table(access: Access, scope: Scope | None = None) -> Table:
    project, scope = access.project, scope or Scope()
    pairing_names = {each.pk: each.name for each in project.pairings.all()}
    fields = (
        scope.pairs(access)
        .order_by("pk")
        .values_list("pk", "text1", "text2", "key", "given_gold", "pairing_id", "genre")
    )
    rows = {
        pk: Row(text1, text2, key, given_gold=gold, pairing=pairing_names[pairing_id], genre=genre)
        for pk, text1, text2, key, gold, pairing_id, genre in fields
    }
    annotators = []
    for member in project.members.all():
        name = scope.name(member.name)
        scored = member.assignments.filter(state=Assignment.State.SCORED, is_repeat=False)
        given = scored.values_list("pair_id", "value")
        scores = [(rows[pk], value) for pk, value in given if pk in rows and value is not None]
        for row, value in scores:
            row.scores[name] = value
        if scores:
            annotators.append(name)
    _apply_gold_rule(project, rows)
    return Table(list(rows.values()), annotators, project.newline)


def annotator_table(access: Access, scope: Scope, name: str) -> Table:
    """Every pair, with only one annotator's scores and skips."""
    table = score_table(access, scope)
    member = access.project.members.filter(name=name).first()
    if member is None:
        raise InputError(_("The project has no annotator called “%(name)s”.") % {"name": name})
    skips = member.assignments.filter(state=Assignment.State.SKIPPED, is_repeat=False)
    skipped = set(skips.values_list("pair__key", flat=True))
    for row in table.rows:
        row.scores = {name: row.scores[name]} if name in row.scores else {}
        row.given_gold, row.skipped_by = None, (name,) if row.key in skipped else ()
    return Table(table.rows, [name], table.newline)


def _apply_gold_rule(project: Project, rows: dict[int, Row]) -> None:
    decided = {}
    if project.gold_rule == Project.Gold.ADJUDICATED:
        decided = dict(project.pairs.exclude(adjudicated=None).values_list("pk", "adjudicated"))
    for pk, row in rows.items():
        if pk in decided:
            row.given_gold = decided[pk]
        elif row.scores:
            is_median = project.gold_rule == Project.Gold.MEDIAN
            row.given_gold = median(row.scores.values()) if is_median else None


ScoredTwice = dict[str, list[tuple[float, float]]]


def initial_and_later(access: Access, scope: Scope) -> ScoredTwice:
    """Each builder's initial scores, beside the scores they later gave the same pairs."""
    own = scope.scores(access).filter(is_repeat=False, pair__draft__builder=F("member"))
    return _by_member(scope, own.annotate(earlier=F("pair__draft__initial_score")))


def first_and_repeated(access: Access, scope: Scope) -> ScoredTwice:
    """Each annotator's scores of hidden repeats, after their first scores of the same pairs."""
    first = Assignment.objects.filter(
        pair=OuterRef("pair"), member=OuterRef("member"), is_repeat=False
    )
    repeats = scope.scores(access).filter(is_repeat=True)
    return _by_member(scope, repeats.annotate(earlier=Subquery(first.values("value"))))


def score_times(access: Access, scope: Scope) -> list[tuple[str, str, Any, int]]:
    """Pair id, annotator, time and guideline version. Imported scores are left out."""
    given: QuerySet[Any] = (
        scope.scores(access).filter(is_repeat=False).exclude(guideline_version=None)
    )
    fields = given.values_list("pair__key", "member__name", "answered_at", "guideline_version")
    return [(key, scope.name(name), at, version) for key, name, at, version in fields]


def _by_member(scope: Scope, scores: QuerySet[Any]) -> ScoredTwice:
    found = defaultdict(list)
    ordered = scores.filter(earlier__isnull=False).order_by("member_id", "pair_id")
    for name, earlier, later in ordered.values_list("member__name", "earlier", "value"):
        found[scope.name(name)].append((earlier, later))
    return found
