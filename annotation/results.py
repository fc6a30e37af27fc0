"""A project's pairs and scores as a table, for reports, exports and models. Leads only."""

from collections import defaultdict

from django.db.models import F

from annotation.models import Assignment
from corpus.access import Access
from corpus.formats import Row, Table
from corpus.models import Pairing


def score_table(access: Access, pairing: Pairing | None = None) -> Table:
    access.require_lead()
    project = access.project
    pairs = pairing.pairs if pairing else project.pairs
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
        scored = member.assignments.filter(state=Assignment.State.SCORED)
        given = scored.values_list("pair_id", "value")
        scores = [(rows[pk], value) for pk, value in given if pk in rows and value is not None]
        for row, value in scores:
            row.scores[member.name] = value
        if scores:
            annotators.append(member.name)
    return Table(list(rows.values()), annotators, project.newline)


def rescored_by_builders(access: Access, pairing: Pairing) -> dict[str, list[tuple[float, float]]]:
    """Each builder's initial scores, beside the scores they later gave the same pairs."""
    access.require_lead()
    own = Assignment.objects.filter(
        pair__pairing=pairing, pair__draft__builder=F("member"), state=Assignment.State.SCORED
    )
    rescored = defaultdict(list)
    for name, initial, later in own.order_by("member_id", "pair_id").values_list(
        "member__name", "pair__draft__initial_score", "value"
    ):
        if later is not None:
            rescored[name].append((initial, later))
    return rescored
