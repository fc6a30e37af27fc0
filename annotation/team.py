"""Bring people into the work, and see how far each has come."""

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from accounts.models import User
from annotation.dealing import deal_to
from annotation.models import Assignment
from corpus.access import Access
from corpus.members import add_member
from corpus.models import Invitation, Member


@transaction.atomic
def enrol(access: Access, *, name: str, role: str, user: User | None = None) -> Member:
    member = add_member(access, name=name, role=role, user=user)
    if role == Member.Role.ANNOTATOR:
        start_annotating(access, member=member)
    return member


@transaction.atomic
def start_annotating(access: Access, *, member: Member) -> None:
    access.require_lead()
    access.project.lock()
    member.annotates = True
    member.save(update_fields=["annotates"])
    deal_to(member)
    access.record("member.annotates", member=member.name)


@transaction.atomic
def take_part(access: Access) -> None:
    """Let a lead build and score too. The site's owner may have no seat yet."""
    assert access.user
    member = access.member or add_member(
        access, name=access.user.username, role=Member.Role.LEAD, user=access.user
    )
    start_annotating(access, member=member)


def team_progress(access: Access) -> QuerySet[Member]:
    access.require_lead()
    return access.project.members.annotate(
        assigned=Count("assignments"),
        scored=Count("assignments", filter=Q(assignments__state=Assignment.State.SCORED)),
        is_invited=Exists(Invitation.objects.filter(member=OuterRef("pk"))),
    ).order_by("pk")
