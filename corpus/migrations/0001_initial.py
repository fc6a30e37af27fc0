import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Project",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(unique=True)),
                ("name", models.CharField(max_length=150)),
                ("language", models.CharField(blank=True, max_length=15)),
                ("scale_low", models.FloatField()),
                ("scale_high", models.FloatField()),
                ("scale_step", models.FloatField()),
                ("score_labels", models.JSONField(default=list)),
                (
                    "gold_rule",
                    models.CharField(
                        choices=[
                            ("mean", "The mean of the scores"),
                            ("median", "The median of the scores"),
                            (
                                "adjudicated",
                                "The adjudicated score where there is one, else the mean",
                            ),
                        ],
                        default="mean",
                        max_length=11,
                    ),
                ),
                ("quota", models.PositiveIntegerField(default=200)),
                ("scale_follows_files", models.BooleanField(default=False)),
                ("pairings_follow_files", models.BooleanField(default=False)),
                ("newline", models.CharField(default="\n", max_length=2)),
                ("licence", models.CharField(blank=True, max_length=200)),
                ("citation", models.TextField(blank=True)),
                ("credit", models.TextField(blank=True)),
                ("is_demo", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=150)),
                (
                    "role",
                    models.CharField(
                        choices=[("annotator", "Annotator"), ("lead", "Lead")],
                        default="annotator",
                        max_length=10,
                    ),
                ),
                ("annotates", models.BooleanField(default=False)),
                ("is_retired", models.BooleanField(default=False)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="corpus.project",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "member",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitation",
                        to="corpus.member",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Pairing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("level1", models.CharField(max_length=40)),
                ("level2", models.CharField(max_length=40)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pairings",
                        to="corpus.project",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Pair",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("active", "In the corpus"),
                            ("excluded", "Excluded"),
                            ("dissolved", "Dissolved"),
                            ("staged", "Being imported"),
                        ],
                        default="active",
                        max_length=9,
                    ),
                ),
                ("key", models.CharField(max_length=150)),
                ("text1", models.TextField()),
                ("text2", models.TextField()),
                ("given_gold", models.FloatField(null=True)),
                ("repeats_text", models.BooleanField(default=False)),
                ("genre", models.CharField(blank=True, max_length=150)),
                ("adjudicated", models.FloatField(null=True)),
                ("reviewed_at", models.DateTimeField(null=True)),
                (
                    "pairing",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="pairs",
                        to="corpus.pairing",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pairs",
                        to="corpus.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("action", models.CharField(max_length=40)),
                ("details", models.JSONField(default=dict)),
                ("at", models.DateTimeField(auto_now_add=True)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "pair",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="events",
                        to="corpus.pair",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="corpus.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("url", models.URLField(blank=True, max_length=2000)),
                ("original_url", models.URLField(blank=True, max_length=2000)),
                ("language", models.CharField(blank=True, max_length=15)),
                ("outlet", models.CharField(max_length=255)),
                ("headline", models.TextField()),
                ("subhead", models.TextField(blank=True)),
                ("intro", models.TextField(blank=True)),
                ("published", models.DateField(null=True)),
                ("fingerprint", models.CharField(max_length=32)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "copy_of",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="reprints",
                        to="corpus.report",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reports",
                        to="corpus.project",
                    ),
                ),
                (
                    "story",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="story_reports",
                        to="corpus.report",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Round",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("calibration", "Calibration"), ("scoring", "Scoring")],
                        max_length=11,
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("is_open", models.BooleanField(default=True)),
                ("annotators_per_pair", models.PositiveSmallIntegerField(null=True)),
                ("repeat_percent", models.PositiveSmallIntegerField(default=0)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rounds",
                        to="corpus.project",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.AddField(
            model_name="pair",
            name="round",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="pairs",
                to="corpus.round",
            ),
        ),
        migrations.CreateModel(
            name="StoryLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("url", models.URLField(max_length=2000)),
                ("other_url", models.URLField(max_length=2000)),
                ("fingerprint", models.CharField(max_length=32)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="story_links",
                        to="corpus.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Text",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "slot",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("headline", "headline"),
                            ("subhead", "subhead"),
                            ("intro", "intro"),
                        ],
                        max_length=10,
                    ),
                ),
                ("content", models.TextField()),
                ("folded", models.TextField()),
                ("fingerprint", models.CharField(max_length=32)),
                ("level", models.CharField(max_length=40)),
                ("side", models.PositiveSmallIntegerField(null=True)),
                ("discard_reason", models.CharField(blank=True, max_length=200)),
                (
                    "pair",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="texts",
                        to="corpus.pair",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="texts",
                        to="corpus.project",
                    ),
                ),
                (
                    "report",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="texts",
                        to="corpus.report",
                    ),
                ),
                (
                    "trimmed_from",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="trims",
                        to="corpus.text",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="pairing",
            constraint=models.UniqueConstraint(
                fields=("project", "level1", "level2"), name="pairing_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="member_name_once"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("project", "user"), name="one_seat_a_user"),
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(fields=["project", "outlet"], name="report_outlets"),
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(fields=["project", "url"], name="report_urls"),
        ),
        migrations.AddConstraint(
            model_name="report",
            constraint=models.UniqueConstraint(
                condition=models.Q(("url", ""), _negated=True),
                fields=("project", "url"),
                name="report_url_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="report",
            constraint=models.UniqueConstraint(
                fields=("project", "fingerprint"), name="report_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="round",
            constraint=models.UniqueConstraint(
                fields=("project", "kind", "number"), name="round_once"
            ),
        ),
        migrations.AddIndex(
            model_name="pair",
            index=models.Index(
                condition=models.Q(("state", "staged")), fields=["project", "state"], name="staged"
            ),
        ),
        migrations.AddIndex(
            model_name="pair",
            index=models.Index(
                condition=models.Q(("state", "excluded")),
                fields=["project", "state"],
                name="excluded",
            ),
        ),
        migrations.AddIndex(
            model_name="pair",
            index=models.Index(
                condition=models.Q(("repeats_text", True)), fields=["project"], name="repeating"
            ),
        ),
        migrations.AddIndex(
            model_name="pair",
            index=models.Index(
                condition=models.Q(("adjudicated__isnull", False)),
                fields=["project"],
                name="adjudicated",
            ),
        ),
        migrations.AddConstraint(
            model_name="pair",
            constraint=models.UniqueConstraint(fields=("project", "key"), name="pair_key_once"),
        ),
        migrations.AddConstraint(
            model_name="storylink",
            constraint=models.UniqueConstraint(
                fields=("project", "fingerprint"), name="story_link_once"
            ),
        ),
        migrations.AddIndex(
            model_name="text",
            index=models.Index(
                condition=models.Q(("discard_reason", ""), ("side", None)),
                fields=["project"],
                name="free_texts",
            ),
        ),
        migrations.AddIndex(
            model_name="text",
            index=models.Index(
                condition=models.Q(("side", None), models.Q(("discard_reason", ""), _negated=True)),
                fields=["project"],
                name="discarded_texts",
            ),
        ),
        migrations.AddConstraint(
            model_name="text",
            constraint=models.UniqueConstraint(fields=("project", "fingerprint"), name="text_once"),
        ),
        migrations.AddConstraint(
            model_name="text",
            constraint=models.UniqueConstraint(fields=("pair", "side"), name="one_text_a_side"),
        ),
        migrations.AddConstraint(
            model_name="text",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("pair", None), ("side", None)),
                    models.Q(
                        ("pair__isnull", False), ("side__in", [1, 2]), ("side__isnull", False)
                    ),
                    _connector="OR",
                ),
                name="paired_text_has_a_side",
            ),
        ),
    ]
