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
                (
                    "builder",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="drafts",
                        to="corpus.member",
                    ),
                ),
            ],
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
                ("seconds", models.FloatField(default=0)),
                (
                    "member",
                    models.ForeignKey(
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
                    models.Index(fields=["member", "state", "id"], name="assignment_queue")
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("pair", "member"), name="assigned_once"),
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
    ]
