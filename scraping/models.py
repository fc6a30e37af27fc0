from django.db import models

from corpus.models import Project
from jobs.models import Job


class Crawl(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="crawls")
    job = models.OneToOneField(Job, models.PROTECT, related_name="crawl")
    url = models.URLField(max_length=2000)
    delay = models.FloatField()
    max_reports = models.PositiveIntegerField()
    allow_private = models.BooleanField()
    new_reports = models.PositiveIntegerField(default=0)
    failed_pages = models.PositiveIntegerField(default=0)
    last_problem = models.TextField(blank=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.url
