"""Experiments, saved models and a pool's vectors: what was asked for, and what came of it."""

import zlib
from typing import Any

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext as _

from corpus.formats import Row
from corpus.models import Pairing, Project, Text
from jobs.models import Job
from modelling.similarity import MODELS, Kind
from modelling.similarity.interface import CROSS_ENCODERS
from releases.models import Release


def checksum(row: Row) -> int:
    """Of a pair's texts, since its id is free for another once its import is undone."""
    return zlib.crc32(f"{row.text1}\0{row.text2}".encode())


class Recipe(models.Model):
    """A model with its settings, and the pairs that it learns from."""

    model = models.CharField(max_length=30)
    settings = models.JSONField(default=dict)
    # Empty for every pairing.
    pairing = models.ForeignKey(Pairing, models.RESTRICT, null=True, related_name="+")
    # Empty for the corpus as it stands when the job runs.
    release = models.ForeignKey(Release, models.RESTRICT, null=True, related_name="+")
    with_other_pairings = models.BooleanField(default=False)
    extra_project = models.ForeignKey(Project, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True
        ordering = ["-pk"]

    def __str__(self) -> str:
        """The model, and the settings that tell it from others of its kind."""
        # In full, the usual cross-encoders' names would fill a row of the leaderboard.
        names = self.settings.get("encoder", "")
        names = names.replace(",".join(CROSS_ENCODERS), f"+{len(CROSS_ENCODERS)}")
        details = [name.rpartition("/")[2] for name in names.split(",")]
        details += [self.settings.get(name, "") for name in ("fusion", "word_similarity")]
        return f"{self.model} ({', '.join(filter(None, details))})".removesuffix(" ()")

    @property
    def kind(self) -> Kind:
        return MODELS[self.model]

    @property
    def extra(self) -> str:
        others = [_("the other pairings")] if self.with_other_pairings else []
        return ", ".join(others + ([self.extra_project.name] if self.extra_project else []))


class ExperimentQuerySet(models.QuerySet["Experiment"]):
    def brief(self) -> "ExperimentQuerySet":
        """For lists: without the fields that grow with the corpus."""
        related = self.select_related("job", "pairing", "release", "extra_project")
        return related.defer("finished_folds", "predictions", "checksums")

    def done(self) -> "ExperimentQuerySet":
        return self.filter(job__state=Job.State.DONE, result__isnull=False)


class Experiment(Recipe):
    project = models.ForeignKey(Project, models.CASCADE, related_name="experiments")
    job = models.OneToOneField(Job, models.PROTECT, related_name="experiment")
    folds = models.PositiveSmallIntegerField()
    seeds = models.PositiveSmallIntegerField()
    by_story = models.BooleanField(default=False)
    with_curve = models.BooleanField(default=False)
    # What a stopped job need not do again.
    finished_folds = models.JSONField(default=dict)
    # What `nalik evaluate --json` prints, with a sample to plot.
    result: Any = models.JSONField(null=True)
    # By pair id: its gold, then its out-of-fold prediction under each seed.
    predictions = models.JSONField(default=dict)
    # By pair id: its `checksum`. Empty for an experiment that the first release ran.
    checksums = models.JSONField(default=dict)

    objects = ExperimentQuerySet.as_manager()

    def has_predicted(self, row: Row) -> bool:
        """Whether this very pair has a prediction, and not one that had its id before."""
        if self.checksums:
            return bool(self.checksums.get(row.key) == checksum(row))
        return row.key in self.predictions

    @property
    def protocol(self) -> str:
        parts = [f"{self.folds} × {self.seeds}"]
        parts += [_("by story")] if self.by_story else []
        if self.release:
            parts.append(_("release %(number)d") % {"number": self.release.number})
        return ", ".join(parts)

    @property
    def title(self) -> str:
        """All that tells it from another experiment on its pairing."""
        parts = [str(self), self.extra, self.settings.get("epochs"), self.protocol]
        return " · ".join(str(part) for part in parts if part)


class OutsideSystem(models.Model):
    """Predictions that were made elsewhere, and uploaded."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="outside_systems")
    name = models.CharField(max_length=150)
    # The names of the files that they came in, and what was noticed as those were read.
    files = models.JSONField(default=list)
    notes = models.JSONField(default=list)
    # By pair id: the prediction, and a checksum of the texts that it is for.
    predictions = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="one_system_a_name")
        ]

    def __str__(self) -> str:
        return self.name


class SavedModel(Recipe):
    project = models.ForeignKey(Project, models.CASCADE, related_name="saved_models")
    job = models.OneToOneField(Job, models.PROTECT, related_name="saved_model")
    # Both are empty until the job is done.
    archive = models.FileField(upload_to="models", blank=True)
    description = models.JSONField(default=dict)
    ranks_suggestions = models.BooleanField(default=False)

    class Meta(Recipe.Meta):
        constraints = [
            models.UniqueConstraint(
                fields=["project"], condition=Q(ranks_suggestions=True), name="one_ranking_model"
            )
        ]


class PoolEncoding(models.Model):
    """A project's choice to have its pool encoded, for suggestions and stories by meaning."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="pool_encoding")
    # One job, which is queued again whenever texts have come.
    job = models.OneToOneField(Job, models.PROTECT, related_name="pool_encoding")
    is_on = models.BooleanField(default=True)
    # The encoder that was asked for, empty for the usual one, and the one that made the vectors.
    wanted = models.TextField(blank=True)
    encoder = models.TextField(blank=True)
    note = models.TextField(blank=True)
    # The last vector by which stories have been linked.
    linked_until = models.BigIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.encoder or self.wanted


class TextVector(models.Model):
    encoding = models.ForeignKey(
        PoolEncoding, models.CASCADE, db_index=False, related_name="vectors"
    )
    text = models.OneToOneField(Text, models.CASCADE, related_name="vector")
    # A signed byte for each dimension.
    values = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["encoding", "id"], name="newer_vectors")]

    def __str__(self) -> str:
        return f"vector of text {self.text_id}"
