"""An annotator's queue, and their answers."""

from collections.abc import Collection
from datetime import datetime

from django.db import transaction
from django.db.models import Count, QuerySet
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from annotation.models import Assignment
from corpus.access import Access
from corpus.models import Member

# A pair left open over lunch should not count as an hour's work.
LONGEST_LOOK_SECONDS = 300


def own_assignments(member: Member) -> QuerySet[Assignment]:
    return member.assignments.select_related("pair__pairing").order_by("pk")


def upcoming(access: Access, limit: int, without: Collection[int] = ()) -> list[Assignment]:
    """The unscored pairs in the member's own order, then the skipped ones, oldest first."""
    if not access.annotates:
        return []
    mine = own_assignments(access.require_annotator()).exclude(pk__in=without)
    found = list(mine.filter(state=Assignment.State.UNSCORED)[:limit])
    if len(found) < limit:
        skipped = mine.filter(state=Assignment.State.SKIPPED).order_by("answered_at")
        found += skipped[: limit - len(found)]
    return found


def state_counts(member: Member) -> dict[str, int]:
    counted = dict(member.assignments.values_list("state").annotate(Count("pk")))
    return {state: counted.get(state, 0) for state in Assignment.State.values}


def access_assignment(user: User, assignment_id: int) -> tuple[Access, Assignment]:
    """Another person's assignment is a 404, even for a lead."""
    mine = Assignment.objects.select_related("member__project").filter(member__user=user)
    assignment = mine.filter(pk=assignment_id).first()
    if assignment is None:
        raise Http404(_("This pair is not among yours."))
    return Access(assignment.member.project, user, assignment.member), assignment


@transaction.atomic
def answer(
    access: Access,
    *,
    assignment: Assignment,
    value: float | None,
    skip: bool = False,
    answered_at: datetime | None = None,
    seconds: float = 0,
) -> Assignment:
    """Score a pair or, with no value, erase its score or skip it. Safe to repeat.

    An answer older than the current one changes nothing, but is kept in the history.
    """
    member = access.require_annotator()
    if value is not None:
        access.project.scale.check(value)
        state = Assignment.State.SCORED
    else:
        state = Assignment.State.SKIPPED if skip else Assignment.State.UNSCORED
    now = timezone.now()
    answered_at = min(answered_at or now, now)
    current = member.assignments.select_for_update().get(pk=assignment.pk)
    is_change = (current.state, current.value) != (state, value)
    details = {"member": member.name, "assignment": current.pk, "value": value}
    if current.answered_at and answered_at <= current.answered_at:
        if is_change:
            access.record("score.late", current.pair, **details)
        return current
    if is_change:
        access.record(f"score.{state}", current.pair, previous=current.value, **details)
    current.state, current.value, current.answered_at = state, value, answered_at
    current.seconds += min(seconds, LONGEST_LOOK_SECONDS)
    current.save(update_fields=["state", "value", "answered_at", "seconds"])
    return current
