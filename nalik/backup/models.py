"""How often the site backs itself up, and the backups that it has made so."""

from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from jobs.models import Job

_INTERVALS = {"hour": timedelta(hours=1), "day": timedelta(days=1), "week": timedelta(weeks=1)}


class Schedule(models.Model):
    """At most one row, for the whole site."""

    class Every(models.TextChoices):
        NEVER = "never", _("Never")
        HOUR = "hour", _("Every hour")
        DAY = "day", _("Every day")
        WEEK = "week", _("Every week")

    every = models.CharField(max_length=10, choices=Every, default=Every.NEVER)
    keep = models.PositiveIntegerField(default=7)
    # When `every` was last changed. No backup was owed before then.
    since = models.DateTimeField(default=timezone.now)

    @classmethod
    def current(cls) -> "Schedule":
        return cls.objects.first() or cls()

    @property
    def interval(self) -> timedelta | None:
        return _INTERVALS.get(self.every)


class Backup(models.Model):
    """One try at a backup. It has a file only once that has been checked."""

    job = models.OneToOneField(Job, models.CASCADE, related_name="backup")
    # Not a path, so that a copy of the data folder never deletes the original's backups.
    name = models.CharField(max_length=100)
    made_at = models.DateTimeField(default=timezone.now)
    checked_at = models.DateTimeField(null=True)
    size = models.PositiveBigIntegerField(default=0)
    sha256 = models.CharField(max_length=64, blank=True)
    missing_files = models.PositiveIntegerField(default=0)

    @property
    def path(self) -> Path:
        return settings.BACKUP_FOLDER / self.name

    @property
    def is_present(self) -> bool:
        """Whether its file is still there, at the size that was checked."""
        return self.path.is_file() and self.path.stat().st_size == self.size
