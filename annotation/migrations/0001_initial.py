import django.db.models.deletion
from django.db import migrations, models

import annotation.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpus", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Draft",
            fields=[
                (
                    "pair",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="draft",
                        serialize=False,
                        to="corpus.pair",
                    ),
                ),
                ("initial_score", models.FloatField()),
                ("guideline_version", models.PositiveIntegerField()),
                ("is_hard", models.BooleanField(default=False)),
                (
                    "verdict",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting for review"),
                            ("accepted", "Accepted"),
                            ("rescored", "Rescored"),
                            ("returned", "Returned"),
                        ],
                        default="waiting",
                        max_length=8,
                    ),
                ),
                ("agreed_score", models.FloatField(null=True)),
                ("feedback", models.TextField(blank=True)),
                (
                    "builder",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="drafts",
                        to="corpus.member",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Practice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("items", models.JSONField()),
                ("pass_percent", models.PositiveSmallIntegerField()),
                ("is_gate", models.BooleanField()),
                ("is_open", models.BooleanField(default=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="practices",
                        to="corpus.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Attempt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("answers", models.JSONField(default=list)),
                ("has_passed", models.BooleanField(default=False)),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="attempts",
                        to="corpus.member",
                    ),
                ),
                (
                    "practice",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attempts",
                        to="annotation.practice",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigIntegerField(
                        default=annotation.models.random_id, primary_key=True, serialize=False
                    ),
                ),
                ("is_repeat", models.BooleanField(default=False)),
                ("is_withdrawn", models.BooleanField(default=False)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("unscored", "Unscored"),
                            ("skipped", "Skipped"),
                            ("scored", "Scored"),
                        ],
                        default="unscored",
                        max_length=8,
                    ),
                ),
                ("value", models.FloatField(null=True)),
                ("answered_at", models.DateTimeField(null=True)),
                ("guideline_version", models.PositiveIntegerField(null=True)),
                ("seconds", models.FloatField(default=0)),
                ("comment", models.TextField(blank=True)),
                ("is_flagged", models.BooleanField(default=False)),
                ("noted_at", models.DateTimeField(null=True)),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="assignments",
                        to="corpus.member",
                    ),
                ),
                (
                    "pair",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="corpus.pair",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["member", "state"], name="assignment_states"),
                    models.Index(
                        condition=models.Q(("is_withdrawn", False)),
                        fields=["member", "state", "id"],
                        name="assignment_queue",
                    ),
                    models.Index(
                        condition=models.Q(("is_withdrawn", False)),
                        fields=["member", "id"],
                        name="listed",
                    ),
                    models.Index(
                        condition=models.Q(("seconds__gt", 0)),
                        fields=["member", "seconds"],
                        name="timed",
                    ),
                    models.Index(
                        condition=models.Q(("is_flagged", True)), fields=["pair"], name="flagged"
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("pair", "member", "is_repeat"), name="assigned_once"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("state", "scored"), ("value__isnull", False)),
                            models.Q(("state__in", ["unscored", "skipped"]), ("value", None)),
                            _connector="OR",
                        ),
                        name="value_only_when_scored",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Guideline",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("texts", models.JSONField()),
                ("examples", models.JSONField(default=list)),
                ("change", models.CharField(blank=True, max_length=200)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="guidelines",
                        to="corpus.project",
                    ),
                ),
            ],
            options={
                "ordering": ["version"],
                "constraints": [
                    models.UniqueConstraint(fields=("project", "version"), name="version_once")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="practice",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_open", True)), fields=("project",), name="one_open_practice"
            ),
        ),
    ]
