import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.contrib.postgres.search
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("scans", "0001_initial"),
        ("sources", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "status",
                    models.CharField(
                        choices=[("active", "Active"), ("expired", "Expired"), ("merged", "Merged")], max_length=10
                    ),
                ),
                ("level", models.CharField(max_length=12)),
                ("facts", models.JSONField()),
                (
                    "source_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(),
                        help_text="Exactly the sources whose facts these are.",
                        size=None,
                    ),
                ),
                (
                    "apply_to",
                    models.TextField(blank=True, help_text="The employer's page. Only the apply redirect shows it."),
                ),
                ("first_seen_at", models.DateTimeField()),
                ("backfill", models.BooleanField(help_text="Found by its source's first scan.")),
                ("digest", models.BigIntegerField(help_text="Of everything that a reader can notice.")),
                ("id", models.UUIDField(editable=False, primary_key=True, serialize=False)),
                ("title", models.TextField()),
                ("hidden", models.BooleanField(default=False, help_text="By a reviewer.")),
                (
                    "company",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="sources.company"
                    ),
                ),
                (
                    "description",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="scans.revision",
                    ),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="jobs.job",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("opened", "Opened"),
                            ("updated", "Updated"),
                            ("closed", "Closed"),
                            ("reopened", "Reopened"),
                            ("merged", "Merged"),
                            ("removed", "Removed"),
                        ],
                        max_length=10,
                    ),
                ),
                ("at", models.DateTimeField()),
                ("backfill", models.BooleanField()),
                ("listed_at", models.DateTimeField(null=True)),
                ("due_on", models.DateField(null=True)),
                ("heading", django.contrib.postgres.search.SearchVectorField(null=True)),
                (
                    "job",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="changes",
                        to="jobs.job",
                    ),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="jobs.job",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "occurrence",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="member",
                        serialize=False,
                        to="scans.occurrence",
                    ),
                ),
                ("home", models.UUIDField(help_text="The id of its job when it is the oldest occurrence in it.")),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="members", to="jobs.job"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="OutboxEvent",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "due_at",
                    models.DateTimeField(help_text="Set for a lapse, which happens without any write.", null=True),
                ),
                ("created_at", models.DateTimeField()),
                (
                    "job",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="jobs.job",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="sources.source",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Override",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("field", models.CharField(help_text='A fact, or "hidden".', max_length=20)),
                ("value", models.JSONField(blank=True, null=True)),
                ("withdrawn", models.BooleanField(default=False)),
                ("by", models.CharField(max_length=200)),
                ("note", models.TextField(blank=True)),
                ("at", models.DateTimeField()),
                (
                    "occurrence",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="overrides", to="scans.occurrence"
                    ),
                ),
                (
                    "supersedes",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="superseded_by",
                        to="jobs.override",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SearchDocument",
            fields=[
                (
                    "status",
                    models.CharField(
                        choices=[("active", "Active"), ("expired", "Expired"), ("merged", "Merged")], max_length=10
                    ),
                ),
                ("level", models.CharField(max_length=12)),
                ("facts", models.JSONField()),
                (
                    "source_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(),
                        help_text="Exactly the sources whose facts these are.",
                        size=None,
                    ),
                ),
                (
                    "apply_to",
                    models.TextField(blank=True, help_text="The employer's page. Only the apply redirect shows it."),
                ),
                ("first_seen_at", models.DateTimeField()),
                ("backfill", models.BooleanField(help_text="Found by its source's first scan.")),
                ("digest", models.BigIntegerField(help_text="Of everything that a reader can notice.")),
                (
                    "job",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="document",
                        serialize=False,
                        to="jobs.job",
                    ),
                ),
                ("listed_at", models.DateTimeField(help_text='What "newest first" orders by.')),
                ("due_on", models.DateField(help_text='What "closing soonest" orders by.')),
                (
                    "heading",
                    django.contrib.postgres.search.SearchVectorField(
                        help_text="Title, company, department and places: what relevance orders by."
                    ),
                ),
                ("standing", models.BigIntegerField(help_text="A digest of the three columns that order it.")),
                (
                    "words",
                    django.contrib.postgres.search.SearchVectorField(
                        help_text="The heading, the level, and an early-career job's description."
                    ),
                ),
                (
                    "facets",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(),
                        help_text='What it is counted under, such as "city:Montréal".',
                        size=None,
                    ),
                ),
                (
                    "tags",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(),
                        help_text="Its facets without case or accents, for filters.",
                        size=None,
                    ),
                ),
                ("yearly_pay", models.FloatField(help_text="The top of its range, over a full-time year.", null=True)),
                (
                    "marks",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(),
                        help_text="Its ids and board tokens, which no reader may see.",
                        size=None,
                    ),
                ),
                ("redacted", models.JSONField(help_text="The facts that held a mark, without it.")),
                ("permit", models.BigIntegerField(help_text="A digest of the permissions that it was written under.")),
                (
                    "company",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="sources.company",
                    ),
                ),
                (
                    "description",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="scans.revision",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("status", "active"), _negated=True), fields=["status", "id"], name="job_not_active"
            ),
        ),
        migrations.AddIndex(
            model_name="change",
            index=models.Index(condition=models.Q(("listed_at__isnull", False)), fields=["id"], name="change_moved"),
        ),
        migrations.AddIndex(
            model_name="outboxevent",
            index=models.Index(condition=models.Q(("due_at", None)), fields=["id"], name="outbox_immediate"),
        ),
        migrations.AddConstraint(
            model_name="override",
            constraint=models.UniqueConstraint(
                condition=models.Q(("supersedes", None)), fields=("occurrence", "field"), name="override_first"
            ),
        ),
        migrations.AddIndex(
            model_name="searchdocument",
            index=models.Index(
                condition=models.Q(("status", "active")), fields=["listed_at", "job"], name="document_newest"
            ),
        ),
        migrations.AddIndex(
            model_name="searchdocument",
            index=models.Index(
                condition=models.Q(("status", "active")), fields=["level", "listed_at", "job"], name="document_by_level"
            ),
        ),
        migrations.AddIndex(
            model_name="searchdocument",
            index=models.Index(
                condition=models.Q(("status", "active")), fields=["due_on", "job"], name="document_soonest"
            ),
        ),
        migrations.AddIndex(
            model_name="searchdocument",
            index=models.Index(
                fields=["company"], include=("status", "level", "source_ids"), name="document_by_company"
            ),
        ),
        migrations.AddIndex(
            model_name="searchdocument",
            index=models.Index(
                condition=models.Q(("status", "active"), ("yearly_pay__isnull", False)),
                fields=["yearly_pay"],
                name="document_pay",
            ),
        ),
        migrations.AddIndex(
            model_name="searchdocument",
            index=django.contrib.postgres.indexes.GinIndex(
                condition=models.Q(("status", "active")), fields=["words"], name="document_words"
            ),
        ),
        migrations.AddIndex(
            model_name="searchdocument",
            index=django.contrib.postgres.indexes.GinIndex(
                condition=models.Q(("status", "active")), fields=["heading"], name="document_heading"
            ),
        ),
        migrations.AddIndex(
            model_name="searchdocument",
            index=django.contrib.postgres.indexes.GinIndex(
                condition=models.Q(("status", "active")), fields=["tags"], name="document_tags"
            ),
        ),
    ]
