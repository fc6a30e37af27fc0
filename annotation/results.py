"""A project's pairs and scores as a table, for reports, exports and models. Leads only."""

from collections import defaultdict
from statistics import median
from typing import Any

from django.db.models import F, OuterRef, QuerySet, Subquery

from annotation.models import Assignment
from corpus.access import Access
from corpus.formats import Row, Table
from corpus.models import Pairing, Project


def score_table(access: Access, pairing: Pairing | None = None) -> Table:
    access.require_lead()
    project = access.project
    pairs = (pairing.pairs if pairing else project.pairs).in_corpus()
    pairing_names = {each.pk: each.name for each in project.pairings.all()}
    fields = pairs.order_by("pk").values_list(
        "pk", "text1", "text2", "key", "given_gold", "pairing_id"
    )
    rows = {
        pk: Row(text1, text2, key, given_gold=gold, pairing=pairing_names[pairing_id])
        for pk, text1, text2, key, gold, pairing_id in fields
    }
    annotators = []
    for member in project.members.all():
        scored = member.assignments.filter(state=Assignment.State.SCORED, is_repeat=False)
        given = scored.values_list("pair_id", "value")
        scores = [(rows[pk], value) for pk, value in given if pk in rows and value is not None]
        for row, value in scores:
            row.scores[member.name] = value
        if scores:
            annotators.append(member.name)
    _apply_gold_rule(project, rows)
    return Table(list(rows.values()), annotators, project.newline)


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


def initial_and_later(access: Access, pairing: Pairing) -> ScoredTwice:
    """Each builder's initial scores, beside the scores they later gave the same pairs."""
    own = _scores(access, pairing).filter(is_repeat=False, pair__draft__builder=F("member"))
    return _by_member(own.annotate(earlier=F("pair__draft__initial_score")))


def first_and_repeated(access: Access, pairing: Pairing) -> ScoredTwice:
    """Each annotator's scores of hidden repeats, after their first scores of the same pairs."""
    first = Assignment.objects.filter(
        pair=OuterRef("pair"), member=OuterRef("member"), is_repeat=False
    )
    repeats = _scores(access, pairing).filter(is_repeat=True)
    return _by_member(repeats.annotate(earlier=Subquery(first.values("value"))))


def _scores(access: Access, pairing: Pairing) -> QuerySet[Assignment]:
    access.require_lead()
    return Assignment.objects.filter(
        pair__in=pairing.pairs.in_corpus(), state=Assignment.State.SCORED
    )


def _by_member(scores: QuerySet[Any]) -> ScoredTwice:
    found = defaultdict(list)
    ordered = scores.filter(earlier__isnull=False).order_by("member_id", "pair_id")
    for name, earlier, later in ordered.values_list("member__name", "earlier", "value"):
        found[name].append((earlier, later))
    return found
