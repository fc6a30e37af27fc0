"""Give pairs to annotators. Call in a transaction that holds the project's lock."""

from collections.abc import Sequence

from annotation.models import Assignment
from corpus.models import Member, Pair, Project


def deal_pairs(project: Project, pairs: Sequence[Pair]) -> None:
    """Give new pairs to every annotator."""
    for member in project.members.filter(annotates=True):
        Assignment.objects.bulk_create(Assignment(pair_id=pair.pk, member=member) for pair in pairs)


def deal_to(member: Member) -> None:
    """Give an annotator every pair that they do not have yet."""
    missing = member.project.pairs.exclude(assignments__member=member)
    Assignment.objects.bulk_create(
        Assignment(pair_id=pair_id, member=member)
        for pair_id in missing.values_list("pk", flat=True)
    )
