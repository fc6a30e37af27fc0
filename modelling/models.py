from django.db import models

from corpus.models import Pairing, Project
from jobs.models import Job


class Experiment(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="experiments")
    job = models.OneToOneField(Job, models.PROTECT, related_name="experiment")
    pairing = models.ForeignKey(Pairing, models.RESTRICT)
    model = models.CharField(max_length=30)
    folds = models.PositiveSmallIntegerField()
    seeds = models.PositiveSmallIntegerField()
    # What `nalik evaluate --json` prints, once the job is done.
    result = models.JSONField(null=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.model} on {self.pairing}"
