import secrets

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from corpus.models import Member, Pair

# The largest integers that JavaScript holds exactly.
ID_RANGE = 2**53


def random_id() -> int:
    return secrets.randbelow(ID_RANGE - 1) + 1


class Draft(models.Model):
    """How a pair was built. Never shown while scoring."""

    pair = models.OneToOneField(Pair, models.CASCADE, primary_key=True, related_name="draft")
    builder = models.ForeignKey(Member, models.RESTRICT, related_name="drafts")
    initial_score = models.FloatField()

    def __str__(self) -> str:
        return f"pair {self.pair_id} by {self.builder}"


class Assignment(models.Model):
    """One pair given to one member, with their current score. Earlier ones are in the history."""

    class State(models.TextChoices):
        UNSCORED = "unscored", _("Unscored")
        SKIPPED = "skipped", _("Skipped")
        SCORED = "scored", _("Scored")

    # Random, so it is each member's own stable order and tells nothing about the pair.
    id = models.BigIntegerField(primary_key=True, default=random_id)
    pair = models.ForeignKey(Pair, models.CASCADE, db_index=False, related_name="assignments")
    member = models.ForeignKey(Member, models.RESTRICT, related_name="assignments")
    state = models.CharField(max_length=8, choices=State, default=State.UNSCORED)
    value = models.FloatField(null=True)
    # When the key was pressed, which can be long before the answer arrives.
    answered_at = models.DateTimeField(null=True)
    seconds = models.FloatField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["pair", "member"], name="assigned_once"),
            models.CheckConstraint(
                condition=Q(state="scored", value__isnull=False)
                | Q(state__in=["unscored", "skipped"], value=None),
                name="value_only_when_scored",
            ),
        ]
        indexes = [models.Index(fields=["member", "state", "id"], name="assignment_queue")]

    def __str__(self) -> str:
        return f"pair {self.pair_id} for {self.member}"
