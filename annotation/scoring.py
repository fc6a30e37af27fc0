"""An annotator's queue, and their answers."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet, Sum
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from annotation.guidelines import version_at
from annotation.models import Assignment
from annotation.practice import must_practise, require_practised
from corpus.access import Access
from corpus.models import Member, Pair

# A pair left open over lunch should not count as an hour's work.
LONGEST_LOOK_SECONDS = 300


def own_assignments(member: Member) -> QuerySet[Assignment]:
    return (
        member.assignments.filter(is_withdrawn=False).select_related("pair__pairing").order_by("pk")
    )


def upcoming(access: Access, limit: int, without: Collection[int] = ()) -> list[Assignment]:
    """The unscored pairs in the member's own order, then the skipped ones, oldest first."""
    if not access.annotates:
        return []
    mine = own_assignments(require_practised(access)).exclude(pk__in=without)
    found = list(mine.filter(state=Assignment.State.UNSCORED)[:limit])
    if len(found) < limit:
        skipped = mine.filter(state=Assignment.State.SKIPPED).order_by("answered_at")
        found += skipped[: limit - len(found)]
    return found


def state_counts(member: Member) -> dict[str, int]:
    # One by one, since grouping takes twice as long over a long list.
    listed = member.assignments.filter(is_withdrawn=False)
    return {state: listed.filter(state=state).count() for state in Assignment.State.values}


def time_spent(member: Member) -> float:
    return float(
        member.assignments.filter(seconds__gt=0).aggregate(seconds=Sum("seconds", default=0))[
            "seconds"
        ]
    )


def access_assignment(user: User, assignment_id: int) -> tuple[Access, Assignment]:
    """Another person's assignment is a 404, even for a lead."""
    mine = Assignment.objects.select_related("member__project").filter(member__user=user)
    assignment = mine.filter(pk=assignment_id).first()
    if assignment is None:
        raise Http404(_("This pair is not among yours."))
    return Access(assignment.member.project, user, assignment.member), assignment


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

    An answer that is older than the current one, or comes after the round was closed, changes
    nothing. It is still written to the history, from which a lead can restore it.
    """
    if value is not None:
        access.project.scale.check(value)
        state = Assignment.State.SCORED
    else:
        state = Assignment.State.SKIPPED if skip else Assignment.State.UNSCORED
    answered_at = _not_in_the_future(answered_at)
    with transaction.atomic():
        current = _locked(access, assignment)
        refusal = _why_refused(access, current)
        is_late = current.answered_at is not None and answered_at <= current.answered_at
        is_change = (current.state, current.value) != (state, value)
        if is_change and (refusal or is_late):
            _keep_unapplied(access, current, value)
        elif not (refusal or is_late):
            current.seconds += min(seconds, LONGEST_LOOK_SECONDS)
            current.answered_at = answered_at
            if is_change:
                set_score(access, current, f"score.{state}", state, value)
            current.save()
    if refusal and is_change:
        raise PermissionDenied(refusal)
    return current


def set_score(
    access: Access, assignment: Assignment, action: str, state: str, value: float | None
) -> None:
    """Change the assignment and write the change to the history. The caller saves it."""
    assert assignment.answered_at
    assignment.guideline_version = version_at(access.project, assignment.answered_at)
    details = _details(assignment, value) | {"previous": assignment.value}
    access.record(action, assignment.pair, guideline=assignment.guideline_version, **details)
    assignment.state, assignment.value = state, value
    if assignment.is_withdrawn and value is not None:
        # It was given to someone else while this answer was on its way; the score still counts.
        pair = assignment.pair
        assignment.is_withdrawn = not (pair.state == Pair.State.ACTIVE and pair.round.is_open)


@transaction.atomic
def leave_note(
    access: Access,
    *,
    assignment: Assignment,
    comment: str,
    is_flagged: bool,
    noted_at: datetime | None = None,
) -> Assignment:
    """A comment, and a flag that puts the pair into the lead's review queue."""
    is_stamped, noted_at = noted_at is not None, _not_in_the_future(noted_at)
    current = _locked(access, assignment)
    is_change = (current.comment, current.is_flagged) != (comment, is_flagged)
    # A repeat with no time of its own must not put a reviewed flag back into the queue.
    if (is_change or is_stamped) and (current.noted_at is None or noted_at > current.noted_at):
        if is_change:
            details = {"member": current.member.name, "comment": comment, "flagged": is_flagged}
            access.record("pair.noted", current.pair, **details)
        current.comment, current.is_flagged, current.noted_at = comment, is_flagged, noted_at
        current.save()
    return current


def _not_in_the_future(moment: datetime | None) -> datetime:
    now = timezone.now()
    return min(moment or now, now)


def _locked(access: Access, assignment: Assignment) -> Assignment:
    if access.member is None or assignment.member_id != access.member.pk:
        raise Http404(_("This pair is not among yours."))
    rows = access.member.assignments.select_related("pair__round").select_for_update(of=["self"])
    return rows.get(pk=assignment.pk)


def _why_refused(access: Access, assignment: Assignment) -> str | None:
    if not assignment.pair.round.is_open:
        return _("The round is closed. A lead can restore your answer from the history.")
    if not access.annotates:
        return _("You no longer annotate here. A lead can restore your answer from the history.")
    if must_practise(access):
        return _("Pass the practice round first.")
    return None


def _details(assignment: Assignment, value: float | None) -> dict[str, Any]:
    return {"member": assignment.member.name, "assignment": assignment.pk, "value": value}


def _keep_unapplied(access: Access, assignment: Assignment, value: float | None) -> None:
    details = _details(assignment, value)
    earlier = assignment.pair.events.filter(action="score.late", user=access.user)
    if details not in earlier.values_list("details", flat=True):
        access.record("score.late", assignment.pair, **details)
