from django.db import models

from corpus.models import Project


class Release(models.Model):
    """A frozen version of a corpus: a zip in storage, which nothing rewrites."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="releases")
    number = models.PositiveIntegerField()
    # The SHA-256 of its list of checksums, so equal for equal contents.
    digest = models.CharField(max_length=64)
    archive = models.FileField(upload_to="releases")
    pairs = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="release_once")]
